"""The distillation panel of the Models page."""

from collections.abc import Mapping
from typing import Any

import pandas as pd
import streamlit as st

from stance_core.api.distillation import DISTILLABLE
from stance_core.charts.iterations import iterations_chart
from stance_core.ui.context import cached
from stance_core.ui.label.model import show_curve
from stance_core.ui.models.training import is_large, job_button, source_targets
from stance_core.ui.tables import show_table
from stance_core.ui.widgets import row
from stance_core.vocabulary import Target
from stance_core.workspace import Workspace

_TEACHERS = {"self": "Your own labels", "stance": "The stance sets", "sentiment": "The sentiment set"}


def distillation_panel(workspace: Workspace, target: Target) -> None:
    st.write(
        "A teacher model labels 500 unlabelled posts, a student learns from these and your labels, and the "
        "student becomes the teacher, for as long as that helps. Automatic labels are never stored as labels."
    )
    _form(workspace, target)
    if report := cached(workspace.services.distillation.distillation_report, target.name):
        _show_report(report)


def _form(workspace: Workspace, target: Target) -> None:
    card = cached(workspace.model_card, target.name)
    current = DISTILLABLE.index(card["recipe"]) if card and card["recipe"] in DISTILLABLE else 0
    recipe = st.radio(
        "Recipe to distill",
        DISTILLABLE,
        current,
        horizontal=True,
        help="frozen-bert is the published method, for comparison. auto is usually far more accurate.",
    )
    options = _first_teachers(workspace, target) if recipe == "frozen-bert" else {}
    large = is_large(workspace, target)
    label, verb = ("Distill", "distill") if large else ("Distill and score", "distill_and_predict")
    with row():
        title = f"Distilling {recipe} for {target.name}"
        job_button(workspace, target, label, title, verb, recipe=recipe, **options)
        if card:
            st.caption("The result replaces the target's model and its predictions.")


def _first_teachers(workspace: Workspace, target: Target) -> dict[str, object]:
    others = [other.name for other in workspace.targets() if other.id != target.id]
    left, middle, right = st.columns(3)
    sources = left.multiselect(
        "Stance sets",
        source_targets(workspace, target),
        placeholder="None",
        help="Other targets with labels, such as those of SemEval-2016.",
    )
    sentiment = middle.selectbox(
        "Sentiment set",
        others,
        None,
        placeholder="None",
        help="A target whose posts have a sentiment column, such as Sentiment140.",
    )
    labelled = cached(workspace.counts, target.name)["labelled"]
    available = {"self": labelled, "stance": sources, "sentiment": sentiment}
    teacher = right.selectbox(
        "Keep the model first taught by",
        [name for name in _TEACHERS if available[name]],
        format_func=_TEACHERS.__getitem__,
        help="All of them are run and compared.",
    )
    return {"sources": sources, "sentiment": sentiment, "teacher": teacher}


def _show_report(report: Mapping[str, Any]) -> None:
    st.subheader(f"Last distillation: {report['recipe']}", anchor=False)
    st.write(report["verdict"])
    if not report["current"]:
        st.caption("The target's model has been replaced since.")
    if not report["table"]:
        return
    table = pd.DataFrame(report["table"])
    table["interval"] = [f"{score.f1_low:.3f} to {score.f1_high:.3f}" for score in table.itertuples()]
    scores = {name: (name.title(), "{:.3f}") for name in ("accuracy", "precision", "recall", "f1")}
    show_table(
        table, model=("Model", "{}"), **scores, interval=("90% interval of F1", "{}"), n=("Labels", "{:,}")
    )
    st.caption(
        "Macro averages, cross-validated on random and imported labels. A fold's iteration was chosen on "
        "the other folds, so these scores are fair, and may be lower than the best on validation."
    )
    left, right = st.columns(2, gap="medium")
    with left:
        st.write("**Score per iteration.** The star marks the model that each run kept.")
        st.plotly_chart(iterations_chart(report["iterations"]))
    if report["curve"]:
        with right:
            show_curve(report["curve"])
