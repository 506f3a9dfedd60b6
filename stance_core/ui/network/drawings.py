"""The graph and the map of authors, with the controls that they share."""

from typing import NamedTuple

import streamlit as st

from stance_core.charts.author_map import author_map_chart
from stance_core.charts.graph import HEIGHT
from stance_core.network.names import ALL_RELATIONS, UNKNOWN
from stance_core.ui.context import cached
from stance_core.ui.links import next_step
from stance_core.ui.text import plain
from stance_core.ui.widgets import input_row, kept, pick
from stance_core.wording import SAME_NAMES, counted
from stance_core.workspace import Workspace

_NOBODY = f"No author of a post has an edge of this relation. {SAME_NAMES}"
_MOSTLY = 0.7  # if a smaller share of the authors post on the target, only they are drawn by default
_COLOURINGS = {"stance": "Stance", "community": "Community", "support": "Target supported"}


class View(NamedTuple):
    """The arguments of `Workspace.drawing`."""

    relation: str
    colour: str
    target: str | None
    about: str | None


def show_graph(workspace: Workspace, target: str | None) -> None:
    view = _choose_view(workspace, target)
    with st.spinner("Laying out the graph"):
        drawing = cached(workspace.drawing, *view)
    if drawing.accounts.empty:
        next_step(_NOBODY, "data")
        return
    if (drawing.accounts["group"] == UNKNOWN).all():
        next_step(
            f"None of these accounts has a label or a prediction. Train a model. {SAME_NAMES}", "models"
        )
    st.iframe(cached(workspace.network_html, *view), height=HEIGHT, alt="Graph of accounts and their ties")
    st.caption(f"{drawing.note()} Scroll to zoom; click an account to mark its ties.")
    st.caption(_explain(view))


def show_map(workspace: Workspace, target: str | None) -> None:
    view = _choose_view(workspace, target)
    with st.spinner("Embedding the authors"):
        authors = cached(workspace.author_map, *view)
    if authors.empty:
        next_step(_NOBODY, "data")
        return
    st.plotly_chart(author_map_chart(authors))
    st.caption(
        f"{counted(len(authors), 'author')} (a random sample, in a large graph) as the network channels see "
        "them: their spectral embeddings, flattened to the two directions in which they differ most."
    )
    st.caption(_explain(view))


def choose_relation(workspace: Workspace) -> str:
    relations = list(cached(workspace.services.network.relations))
    options = [ALL_RELATIONS, *relations] if len(relations) > 1 else relations
    chosen = pick("Relation", options, format_func=str.capitalize, **kept("network ties"))
    return chosen if len(relations) > 1 else ALL_RELATIONS


def _choose_view(workspace: Workspace, target: str | None) -> View:
    colourings = list(_COLOURINGS) if target else ["community"]
    with input_row():
        relation = choose_relation(workspace)
        colour = pick("Colour by", colourings, format_func=_COLOURINGS.get, **kept("network colour"))
        share = cached(workspace.services.network.share_posting, target) if target else 1
        hint = "Leave out the authors who have no post on it."
        narrowed = 0 < share < 1 and st.toggle(
            "This target only", share < _MOSTLY, help=hint, **kept(f"narrowed {target}")
        )
    return View(relation, colour, target if colour == "stance" else None, target if narrowed else None)


def _explain(view: View) -> str:
    posts = f"Only posts on {plain(view.about)} count as posts here. " if view.about else ""
    if view.colour == "community":
        return f"{posts}Communities are found over all relations."
    about = f"on {plain(view.target)}" if view.target else "on each target"
    return posts + (
        f"An author's stance {about} is the side that more of their posts take, by label or else by "
        "prediction. Predictions can draw on these same ties; the test under “Ties and stance” does not."
    )
