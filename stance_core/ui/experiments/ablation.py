"""Ticking channels on and off. Everything here is worked out from what the runs stored."""

from functools import partial

import streamlit as st

from stance_core.charts.gains import gains_chart
from stance_core.evaluation.bootstrap import channel_gains, describe_gains
from stance_core.evaluation.outcome import FUSIONS
from stance_core.evaluation.results import Results
from stance_core.evaluation.tables import Table
from stance_core.ui.experiments.confusion import side_by_side
from stance_core.ui.experiments.controls import at_shots, choose, for_pair, select, show_scores_table
from stance_core.ui.links import next_step
from stance_core.workspace import Workspace

_FUSION_HELP = """
- **vote**: each channel has one vote; a tie goes to the larger summed probability.
- **mean**: the mean of the channels' probabilities.
- **concatenation**: one classifier on the channels' vectors, laid end to end.
- **learned**: weights fitted on the shots, out of fold. A fine-tuned text channel keeps weight 1.
"""


def show_ablation(workspace: Workspace, results: Results) -> None:
    models = [model for model in results.models if len(results.where(model).channels) > 1]
    if not models:
        next_step(
            "These runs read the text alone, so there is nothing to take away. Import edges between the "
            "authors, then run auto, lexical or ct-tn.",
            "data",
        )
        return
    with st.container(horizontal=True):
        model = select("Model", models)
        runs = for_pair(at_shots(results.where(model)))
    fusion = choose("Fusion", FUSIONS, runs.fusion, scope=model, help=_FUSION_HELP)
    if gains := channel_gains(runs, fusion):
        st.subheader("What each network adds to the text", anchor=False)
        st.write(describe_gains(gains))
        st.plotly_chart(gains_chart(gains), config={"displayModeBar": False})
    st.subheader("Any choice of channels", anchor=False)
    with st.container(horizontal=True):
        tick = partial(st.checkbox, value=True, persist_state="page")
        channels = [name for name in runs.channels if tick(name, key=f"channel {name}")]
    if channels:
        side_by_side(workspace, "ablation", {"Your choice": runs.ablate(channels, fusion), "As run": runs})
    else:
        st.info("Tick at least one channel.")
    st.subheader(f"Ablation table ({fusion})", anchor=False)
    table = Table.of(runs.ablations(fusion), synthetic=workspace.services.data.is_synthetic())
    show_scores_table(table, "ablation")
    st.caption("A post on which every ticked channel abstains gets the commonest class of the shots.")
