"""Messages that report the result of a change or an import."""

from typing import NoReturn

import streamlit as st

from stance_core.ingest.report import ImportReport
from stance_core.ingest.spreadsheet import safe_csv
from stance_core.ui.downloads import download
from stance_core.ui.text import plain
from stance_core.workspace import Workspace


def finish(message: object) -> NoReturn:
    """Redraw the page after a change, and say what was done."""
    st.session_state["data outcome"] = str(message)
    st.rerun()


def show_outcome() -> None:
    """As a toast, which is in view wherever the page is scrolled to."""
    if message := st.session_state.pop("data outcome", None):
        st.toast(plain(message), icon=":material/check:", duration="long")


def show_report(workspace: Workspace, report: ImportReport, key: str) -> None:
    st.markdown(f"**{plain(report.name)}**: {plain(report.summary)}")
    if report.remarks:
        st.caption(plain("\n".join(report.remarks)))
    if report.skipped or report.incomplete:
        download(
            "Skipped and incomplete rows, with reasons",
            "skipped-rows.csv",
            lambda: safe_csv(workspace.skipped_rows(report.id)),
            key,
        )
