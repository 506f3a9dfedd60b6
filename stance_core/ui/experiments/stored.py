"""Choosing among the stored experiments, and their runs one by one."""

import streamlit as st

from stance_core.evaluation.results import Results
from stance_core.ingest.spreadsheet import safe_csv
from stance_core.ui.context import cached
from stance_core.ui.downloads import download
from stance_core.ui.failures import guarded
from stance_core.ui.jobs import running, start_job
from stance_core.ui.widgets import input_row, row
from stance_core.wording import SYNTHETIC
from stance_core.workspace import Workspace


def choose_results(workspace: Workspace) -> Results:
    """The newest experiment, unless others are chosen. With no run to show, says why and ends the page."""
    stored = cached(workspace.experiments).set_index("id").to_dict("index")
    if not stored:
        if running(workspace, "experiment"):
            st.info("The results will appear here. The experiment goes on if you use another page.")
        st.stop()
    with input_row():
        chosen = st.multiselect(
            "Results of",
            list(stored),
            list(stored)[:1],
            format_func=lambda number: f"#{number} {stored[number]['title']}",
            key=f"experiments {list(stored)}",
            help="Choose several experiments to compare their models.",
        )
        with st.popover("Delete", disabled=not chosen):
            st.write(f"Delete {', '.join(f'#{number}' for number in chosen)} and every run in it?")
            st.button("Delete for good", on_click=guarded(_delete), args=[workspace, chosen])

    for number in chosen:
        if (about := stored[number])["runs"] < about["planned"]:
            with row():
                st.caption(f"Experiment #{number} has {about['runs']:,} of its {about['planned']:,} runs.")
                if running(workspace, "experiment"):
                    st.button("Refresh", key=f"refresh {number}")
                elif st.button("Continue", key=f"continue {number}"):
                    grid = workspace.services.experiments.experiment_grid(number)
                    start_job(workspace, f"Experiment #{number}", "experiment", **grid)
    results = cached(workspace.results, *sorted(chosen))
    if not results.runs:
        st.info("There is no finished run to show." if chosen else "Choose an experiment to see its results.")
        st.stop()
    return results


def show_runs(workspace: Workspace, results: Results) -> None:
    st.caption("Every run, with its settings. `n` is its number of test posts.")
    runs = results.scores.round(4)
    st.dataframe(runs, hide_index=True, column_config={"seed": st.column_config.NumberColumn(format="%d")})
    marked = runs.assign(note=SYNTHETIC) if workspace.services.data.is_synthetic() else runs
    download("CSV", "runs.csv", lambda: safe_csv(marked))


def _delete(workspace: Workspace, chosen: list[int]) -> None:
    for number in set(chosen) & set(workspace.experiments()["id"]):
        workspace.delete_experiment(number)
