"""Two models compared: their confusion matrices, and the posts that only one gets right."""

from functools import partial

import streamlit as st

from stance_core.charts.confusion import confusion_chart
from stance_core.evaluation.bootstrap import difference
from stance_core.evaluation.results import Results
from stance_core.ui.experiments.controls import at_shots, for_pair, list_posts, select
from stance_core.ui.failures import friendly_errors
from stance_core.ui.text import plain
from stance_core.wording import counted
from stance_core.workspace import Workspace

_EVERY_OTHER = "Every other model"


def show_confusion(workspace: Workspace, results: Results) -> None:
    with st.container(horizontal=True):
        results = for_pair(at_shots(results))
        models = [select("Model", results.models)]
        if others := [model for model in results.models if model != models[0]]:
            models.append(select("Beside", others))
    side_by_side(workspace, "confusion", {model: results.where(model) for model in models})


def show_only_right(workspace: Workspace, results: Results) -> None:
    with st.container(horizontal=True):
        results = for_pair(at_shots(results))
        model = select("Model", results.models)
        others = [other for other in results.models if other != model]
        rival = select("Beside", [_EVERY_OTHER, *others] if len(others) > 1 else others)
    if not others:
        st.info("This takes two models. Run a second recipe, or add another experiment above.")
        return
    compared = results if rival == _EVERY_OTHER else results.where(model) + results.where(rival)
    beaten = rival.lower() if rival == _EVERY_OTHER else rival
    list_posts(workspace, compared.only_right(model), f"that {model} gets right and {beaten} gets wrong")


def side_by_side(workspace: Workspace, view: str, sides: dict[str, Results]) -> None:
    """One or two matrices by title, whether they differ, and the posts in the cell that was clicked last."""
    if len(sides) == 2:
        with friendly_errors():
            first, second = map(plain, sides)
            st.write(f"**{first}** minus **{second}**, in macro-F1: {difference(*sides.values())}.")
    # A click gives the other matrix a new key, which clears its selection.
    clicks = st.session_state.setdefault("matrix clicks", [0, 0])
    cell = None
    for side, (column, (title, results)) in enumerate(zip(st.columns(2), sides.items(), strict=False)):
        scores = results.scores
        column.write(f"**{plain(title)}**: macro-F1 {scores['macro_f1'].mean():.3f}")
        event = column.plotly_chart(
            confusion_chart(results.confusion(), results.classes),
            key=f"matrix {view} {side} {clicks[1 - side]}",
            on_select=partial(_count_click, clicks, side),
            selection_mode="points",
            config={"displayModeBar": False},
        )
        column.caption(f"Summed over {counted(len(scores), 'run')}: {counted(scores['n'].sum(), 'answer')}.")
        for point in event.selection.points[:1]:
            label, predicted = point["y"], point["x"]
            cell = results.in_cell(label, predicted), f"labelled {label} and predicted {predicted} ({title})"
    if cell:
        list_posts(workspace, *cell)
    else:
        st.caption("Click a number to read the posts behind it.")


def _count_click(clicks: list[int], side: int) -> None:
    clicks[side] += 1
