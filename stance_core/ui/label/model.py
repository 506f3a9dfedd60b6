"""The queue's model: its state, and whether more labels would help it."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from stance_core.charts.learning_curve import learning_curve_chart
from stance_core.evaluation.advice import on_more_labels
from stance_core.models.queue import BATCH
from stance_core.ui.failures import friendly_errors
from stance_core.ui.links import next_step
from stance_core.ui.text import plain
from stance_core.vocabulary import Target
from stance_core.workspace import Workspace


def model_status(workspace: Workspace, target: Target) -> bool:
    """Also starts a refit when one is due. Returns whether one is running."""
    state = workspace.services.queue.keep_queue_fresh(target.name)
    if fit := state["fit"]:
        line = f"The queue's model (`{fit['recipe']}`) has learned from the text of {fit['labels']:,} posts."
        line += f" {plain(fit['problem'])}" if "problem" in fit else ""
    else:
        line = f"Posts are drawn at random until a model has learned from {BATCH} labels."
    st.caption(f"{line} Refitting in the background." if state["running"] else line)
    if state["failure"]:
        st.warning(f"The model could not refit; labelling still works. {plain(state['failure'])}")
        if st.button("Refit again"):
            workspace.services.queue.keep_queue_fresh(target.name, retry=True)
            st.rerun()
    return state["running"]


def follow_refit(workspace: Workspace, target: Target) -> None:
    """The model's state, for a view that is drawn again once a refit ends."""
    running = workspace.services.queue.keep_queue_fresh(target.name)["running"]

    @st.fragment(run_every=1 if running else None)
    @friendly_errors()
    def follow() -> None:
        if model_status(workspace, target) != running:
            st.rerun()

    follow()


def show_progress(workspace: Workspace, target: Target) -> None:
    follow_refit(workspace, target)
    if curve := workspace.services.labels.learning_curve(target.name):
        show_curve(curve)
        next_step("The timeline takes in new labels once you train and score the target's model.", "models")
    else:
        st.info(
            f"This will show whether more labels help. It needs {BATCH} random or imported ones: "
            "label some in the Posts tab."
        )


def show_curve(curve: Mapping[str, Any]) -> None:
    gain = curve["gain"]
    st.write(
        f"**{on_more_labels(gain)}** The last doubling of the labels changed macro-F1 by "
        f"{gain['macro_f1']:+.2f} (90% interval {gain['low']:+.2f} to {gain['high']:+.2f})."
    )
    st.plotly_chart(learning_curve_chart(curve["points"]))
    st.caption(
        f"Cross-validated on the {curve['n']:,} labels that were drawn at random or imported; the band is "
        "a 90% interval. A fifth of the labels is held out at a time, so the curve ends at four fifths."
    )
