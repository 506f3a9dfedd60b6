"""The graph and the map of authors, with the controls that they share."""

import streamlit as st

from stance_core.charts.author_map import author_map_chart
from stance_core.charts.graph import HEIGHT
from stance_core.network.names import ALL_RELATIONS, UNKNOWN
from stance_core.ui.context import cached, next_step
from stance_core.ui.text import plain
from stance_core.wording import SAME_NAMES
from stance_core.workspace import Workspace

_COLOURINGS = {"stance": "Stance", "community": "Community", "support": "Target supported"}


def show_graph(workspace: Workspace, target: str | None) -> None:
    view = _choose_view(workspace, target)
    with st.spinner("Laying out the graph"):
        drawing = cached(workspace.drawing, *view)
    if drawing.accounts.empty:
        _nobody()
        return
    if (drawing.accounts["group"] == UNKNOWN).all():
        next_step(
            f"None of these accounts has a label or a prediction. Train a model. {SAME_NAMES}", "models"
        )
    st.iframe(cached(workspace.network_html, *view), height=HEIGHT, alt="Graph of accounts and their ties")
    st.caption(f"{drawing.note()} Scroll to zoom; click an account to mark its ties. {_colours(*view[1:])}")


def show_map(workspace: Workspace, target: str | None) -> None:
    view = _choose_view(workspace, target)
    with st.spinner("Embedding the authors"):
        authors = cached(workspace.author_map, *view)
    if authors.empty:
        _nobody()
        return
    st.plotly_chart(author_map_chart(authors))
    st.caption(
        f"{len(authors):,} authors (a random sample, in a large graph) as the network channels see them: "
        "their spectral embeddings, flattened to the two directions in which they differ most. "
        + _colours(*view[1:])
    )


def choose_relation(workspace: Workspace) -> str:
    relations = list(cached(workspace.relations))
    options = [ALL_RELATIONS, *relations] if len(relations) > 1 else relations
    chosen = st.segmented_control(
        "Ties",
        options,
        default=options[0],
        required=True,
        format_func=str.capitalize,
        key="network ties",
        persist_state="page",
    )
    return chosen if len(relations) > 1 else ALL_RELATIONS


def _choose_view(workspace: Workspace, target: str | None) -> tuple[str, str, str | None]:
    """The relation, the colouring and, if that needs it, the target."""
    colourings = list(_COLOURINGS) if target else ["community"]
    with st.container(horizontal=True, gap="medium"):
        relation = choose_relation(workspace)
        colour = st.segmented_control(
            "Colour by",
            colourings,
            default=colourings[0],
            required=True,
            format_func=_COLOURINGS.__getitem__,
            key="network colour",
            persist_state="page",
        )
    return relation, colour, target if colour == "stance" else None


def _colours(colour: str, target: str | None) -> str:
    if colour == "community":
        return "Communities are found over all relations."
    about = f"on {plain(target)}" if target else "on each target"
    return (
        f"An author's stance {about} is the side that more of their posts take, by label or else by "
        "prediction. Predictions can draw on these same ties; the test under “Ties and stance” does not."
    )


def _nobody() -> None:
    next_step(f"No author of a post has a tie of this kind. {SAME_NAMES}", "data")
