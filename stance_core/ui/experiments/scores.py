"""F1 by pair, and against shots."""

import streamlit as st

from stance_core.charts.scores_by_pair import scores_by_pair_chart
from stance_core.charts.scores_by_shots import scores_by_shots_chart
from stance_core.evaluation.results import Results
from stance_core.evaluation.tables import AVERAGE, Table, measure_name, measures
from stance_core.ui.experiments.controls import at_shots, choose, select, show_scores_table
from stance_core.workspace import Workspace


def show_scores(workspace: Workspace, results: Results) -> None:
    with st.container(horizontal=True):
        table = _table(workspace, at_shots(results))
    st.plotly_chart(scores_by_pair_chart(table))
    show_scores_table(table, "scores")


def show_shots(workspace: Workspace, results: Results) -> None:
    with st.container(horizontal=True):
        pair = select("Pair", [AVERAGE, *results.pairs] if len(results.pairs) > 1 else results.pairs)
        ablatable = [model for model in results.models if len(results.where(model).channels) > 1]
        if ablatable and (model := select("Add the ablations of", ["No model", *ablatable])) in ablatable:
            runs = results.where(model)
            results += runs.ablations(runs.fusion)
        table = _table(workspace, results)
    st.plotly_chart(scores_by_shots_chart(table, pair))
    show_scores_table(table, "shots")


def _table(workspace: Workspace, results: Results) -> Table:
    measure = choose("Score", measures(results), format_func=measure_name)
    return Table.of(results, measure, workspace.services.data.is_synthetic())
