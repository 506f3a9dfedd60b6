"""How good the current model is."""

import pandas as pd
import streamlit as st

from stance_core.charts.confusion import confusion_chart
from stance_core.evaluation.advice import on_quality
from stance_core.results import ModelCard
from stance_core.ui.context import cached
from stance_core.ui.jobs import running
from stance_core.ui.links import next_step
from stance_core.ui.tables import show_table
from stance_core.ui.text import marked, plain
from stance_core.vocabulary import Target
from stance_core.wording import counted
from stance_core.workspace import Workspace


def show_quality(workspace: Workspace, target: Target) -> None:
    if card := cached(workspace.model_card, target.name):
        _show_card(card)
    elif running(workspace, target=target.name):
        st.info("The model's quality appears here once it is trained.")
    else:
        st.info("There is no model for this target yet. Train one above: `auto` needs no labels to start.")


def _show_card(card: ModelCard) -> None:
    borrowed = f", borrowing from {plain(', '.join(card['sources']))}" if card["sources"] else ""
    st.write(
        f"The current model is `{card['recipe']}`, trained on {counted(card['labels'], 'label')}{borrowed}."
    )
    if distilled := card["distilled"]:
        st.caption(f"Distilled, with {counted(distilled['automatic_labels'], 'automatic label')} besides.")
    if not (quality := card["quality"]):
        if card["new_labels"]:
            st.info("Its quality is unknown. Train again to measure it on the new labels.")
        elif card["cross_validates"]:
            next_step("Its quality is unknown until there are 10 imported or randomly drawn labels.", "label")
        else:
            next_step(
                "This recipe is too slow to cross-validate. Measure it in an experiment.", "experiments"
            )
        return

    scores, matrix = st.columns([3, 2], gap="large")
    with scores:
        with st.container(horizontal=True):
            st.metric(
                "Macro-F1", f"{quality['macro_f1']:.2f}", help="The mean of the classes' F1. 1 is perfect."
            )
            st.metric("90% interval", f"{quality['macro_f1_low']:.2f}–{quality['macro_f1_high']:.2f}")
            st.metric("Accuracy", f"{quality['accuracy']:.0%}")
        st.write(on_quality(quality))
        st.caption(
            f"Cross-validated on {quality['n']:,} labels: each post is judged by a model that saw neither "
            "its author nor its text. Posts picked for being hard are left out."
        )
        show_table(
            pd.DataFrame.from_dict(quality["per_class"], orient="index").reset_index(names="stance"),
            stance=("Stance", marked),
            precision=("Precision", "{:.2f}"),
            recall=("Recall", "{:.2f}"),
            f1=("F1", "{:.2f}"),
            n=("Labels", "{:,}"),
        )
    matrix.plotly_chart(
        confusion_chart(quality["confusion"], quality["classes"]), config={"displayModeBar": False}
    )

    st.subheader("What each channel adds", anchor=False)
    channels = pd.DataFrame.from_dict(quality["channels"], orient="index")
    channels["weight"] = pd.Series(card["channels"])
    show_table(
        channels.reset_index(names="channel"),
        channel=("Channel", "{}"),
        weight=("Weight", "{:.2f}"),
        macro_f1=("Macro-F1 alone", "{:.2f}"),
        n=("Labels it covers", "{:,}"),
    )
    if "machine" in card["channels"]:
        st.caption(
            "These weights are for posts with a machine label. They apply after people's labels have scaled "
            "each channel to how reliable it is, so a weak channel says little whatever its weight."
        )
    else:
        st.caption("A channel that does not improve the held-out predictions gets no weight.")
