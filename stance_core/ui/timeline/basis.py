"""What the timeline rests on, and the next step when something is missing."""

import streamlit as st

from stance_core.opinion.options import BY_FILE
from stance_core.opinion.sample import ELSEWHERE, UNLIKE
from stance_core.ui.context import cached, next_step
from stance_core.ui.jobs import start_job
from stance_core.ui.models.training import LARGE_RUN
from stance_core.ui.text import plain
from stance_core.ui.timeline.controls import View
from stance_core.vocabulary import Target
from stance_core.workspace import Workspace


def require_stances(workspace: Workspace, target: Target) -> None:
    """Offer to score what is not scored, and end the page if there is nothing to draw yet."""
    basis, name = cached(workspace.timeline_basis, target.name), plain(target.name)
    if not basis.posts:
        lack = (
            f"None of the {basis.undated:,} posts of {name} has a date"
            if basis.undated
            else f"{name} has no posts"
        )
        next_step(f"{lack}. Import posts with a date column.", "data")
        st.stop()
    if basis.unscored:
        with st.container(horizontal=True, vertical_alignment="center"):
            if basis.unscored == basis.posts:
                st.info(f"No post of {name} is scored yet. A model needs no labels to start.")
            else:
                st.warning(f"Partial: {basis.unscored:,} of {basis.posts:,} posts are not scored yet.")
            _offer_scoring(workspace, target, basis.unscored)
    if basis.unscored == basis.posts:
        st.stop()


def _offer_scoring(workspace: Workspace, target: Target, unscored: int) -> None:
    if any(job.state == "running" for job in workspace.jobs.all() if job.title):
        st.button("Refresh", help="Posts are scored in random order, so the timeline is usable early.")
    elif cached(workspace.model_card, target.name):
        if st.button("Score them", type="primary"):
            start_job(workspace, f"Scoring {target.name}", "predict", target=target.name)
    elif unscored > LARGE_RUN:
        st.page_link("pages/models.py", label="Choose a model", icon=":material/arrow_forward:")
    elif st.button("Train and score", type="primary", help="With `auto`. The Models page has other recipes."):
        start_job(
            workspace, f"Training auto and scoring {target.name}", "train_and_predict", target=target.name
        )


def show_basis(workspace: Workspace, view: View) -> None:
    bases = {name: cached(workspace.timeline_basis, name, **view.options) for name in view.targets}
    for number, (name, basis) in enumerate(bases.items()):
        # The page's top has already said how much of the first target is scored.
        cautions = [caution for caution in basis.cautions if number or not caution.startswith("Partial")]
        hint = f" Click a {view.options['period']} to read its posts." * (name == view.targets[-1])
        st.caption(
            f"**{plain(name)}.** " * (len(bases) > 1) + plain(" ".join([basis.summary, *cautions])) + hint
        )
    mixed = any(basis.set_aside.keys() & {ELSEWHERE, UNLIKE} for basis in bases.values())
    apart = view.options["files"] or view.options.get("split") == BY_FILE
    if mixed and not apart and len(cached(workspace.timeline_files, view.targets)) > 1:
        st.info(
            "This chart joins files that seem to be different collections. To see one alone, choose it under "
            "**Posts from** in the sidebar, or split by file."
        )
    if any(basis.labels_needed for basis in bases.values()):
        st.page_link(
            "pages/label.py", label="Label posts to get an interval", icon=":material/arrow_forward:"
        )
