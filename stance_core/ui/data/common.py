"""What the tabs of the Data page share."""

from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

import streamlit as st

from stance_core.ingest.report import ImportReport
from stance_core.ingest.spreadsheet import safe_csv
from stance_core.store.scratch import scratch
from stance_core.ui.text import plain
from stance_core.workspace import Workspace


def finish(message: object) -> NoReturn:
    """Redraw the page after a change, and say what was done."""
    st.session_state["data outcome"] = str(message)
    st.rerun()


def show_outcome() -> None:
    with st.container():
        if message := st.session_state.pop("data outcome", None):
            st.success(plain(message))


def download(workspace: Workspace, label: str, name: str, write: Callable[[Path], object]) -> None:
    """A button whose file is written only when it is clicked."""

    def content() -> bytes:
        with scratch(workspace.path) as folder:
            write(folder / name)
            return (folder / name).read_bytes()

    st.download_button(label, content, name, icon=":material/download:", on_click="ignore")


def show_report(workspace: Workspace, report: ImportReport, key: str) -> None:
    st.markdown(f"**{plain(report.name)}**: {plain(report.summary)}")
    for line in [
        *(f"Skipped {count:,}: {reason}." for reason, count in report.skipped.items()),
        *report.notes,
    ]:
        st.caption(plain(line))
    if report.skipped:
        st.download_button(
            "Skipped rows, with reasons",
            lambda: safe_csv(workspace.skipped_rows(report.id)),
            "skipped-rows.csv",
            icon=":material/download:",
            on_click="ignore",
            key=f"skipped {key}",
        )
