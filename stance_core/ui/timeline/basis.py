"""What the timeline rests on, and the next step when something is missing."""

import streamlit as st

from stance_core.opinion.options import BY_FILE
from stance_core.opinion.randomness import ELSEWHERE, UNLIKE
from stance_core.ui.context import cached
from stance_core.ui.jobs import running
from stance_core.ui.links import go_to, next_step
from stance_core.ui.models.training import is_large, score_button, train_button
from stance_core.ui.text import plain
from stance_core.ui.timeline.controls import View
from stance_core.ui.widgets import row
from stance_core.vocabulary import Target
from stance_core.wording import outdated
from stance_core.workspace import Workspace


def require_stances(workspace: Workspace, target: Target) -> None:
    """Offer to score what is not scored, and end the page if there is nothing to draw yet."""
    basis, name = cached(workspace.timeline_basis, target.name), plain(target.name)
    if not basis.posts:
        next_step(f"No post of {name} has a date, so there is no timeline. Import posts with dates.", "data")
        go_to("models", "Or go on without: models, experiments and the network need no dates")
        st.stop()

    if basis.unscored:
        _offer_scoring(workspace, target, basis.partial if basis.unscored < basis.posts else None)
    if basis.unscored == basis.posts:
        st.stop()


def _offer_scoring(workspace: Workspace, target: Target, partial: str | None) -> None:
    busy = running(workspace, target=target.name) or running(workspace, "load_demo")
    with row():
        if partial:
            st.warning(partial)
        elif busy:
            st.info("The timeline appears here as soon as the first posts are scored.")
        else:
            st.info(
                f"No post of {plain(target.name)} is scored yet. A first reading needs no labels. "
                "The first time, it downloads a language model of 400 to 550 MB."
            )
        if busy:
            st.button("Refresh", help="Posts are scored in random order, so the timeline is usable early.")
        elif cached(workspace.model_card, target.name):
            score_button(workspace, target, "Score them")
        elif is_large(workspace, target):
            go_to("models", "Choose a model")
        else:
            train_button(workspace, target, "Train and score", "auto")


def offer_training(workspace: Workspace, target: Target) -> None:
    card = cached(workspace.model_card, target.name)
    if card and card["new_labels"] and not running(workspace, target=target.name):
        with row():
            st.info(outdated(card))
            if card["recipe"] in ("auto", "lexical") and not is_large(workspace, target):
                train_button(workspace, target, "Train again", **card["options"])
            else:
                go_to("models", "Train again")


def show_basis(workspace: Workspace, view: View) -> None:
    bases = {name: cached(workspace.timeline_basis, name, **view.unpooled) for name in view.targets}
    for number, (name, basis) in enumerate(bases.items()):
        # The page's top has already said how much of the first target is scored.
        cautions = [caution for caution in basis.cautions if number or caution != basis.partial]
        heading = f"**{plain(name)}.** " if len(bases) > 1 else ""
        st.caption(heading + plain(" ".join([basis.summary, *cautions])))
    mixed = any(basis.set_aside.keys() & {ELSEWHERE, UNLIKE} for basis in bases.values())
    apart = view.options["files"] or view.options.get("split") == BY_FILE
    if mixed and not apart and len(cached(workspace.services.opinions.timeline_files, view.targets)) > 1:
        st.info(
            "This chart joins files that seem to be different collections. To see one alone, choose it under "
            "**Options** in the sidebar, or split by file."
        )
