"""Noticing that an upload is a new version of an import, and asking whether it replaces that one."""

import pandas as pd
import streamlit as st

from stance_core.api.imports import Plans
from stance_core.ingest.report import ImportReport
from stance_core.ui.context import cached
from stance_core.ui.tables import shortened, show_table
from stance_core.ui.text import plain
from stance_core.workspace import Workspace

_TRIAL_BYTES = 20_000_000  # A larger upload is tried out only if it bears the name of an import.


def ask_about_versions(workspace: Workspace, batch: str, plans: Plans, size: int) -> Plans | None:
    """The plans, with the imports that they replace. `None` while that question is open."""
    imports = cached(workspace.imports)
    alike = imports[imports["kind"].isin([kind for kind, _ in plans.values()])]
    if alike.empty or (size > _TRIAL_BYTES and not alike["name"].isin(list(plans)).any()):
        return plans
    with st.spinner("Comparing with what is already imported"):
        reports = cached(workspace.services.imports.import_upload, batch, plans, dry_run=True)
    names, answered = dict(zip(alike["id"], alike["name"], strict=True)), dict(plans)
    for report in (report for report in reports if report.resembles in names):
        if (replaces := _ask(report, names[report.resembles], batch)) is None:
            return None
        if replaces:
            kind, options = plans[report.name]
            answered[report.name] = kind, options | {"replace": report.resembles}
    return answered


def _ask(report: ImportReport, earlier: str, batch: str) -> bool | None:
    with st.container(border=True):
        st.markdown(
            f"**{plain(report.name)}** looks like a new version of **{plain(earlier)}** "
            f"(import {report.resembles}): {report.changes}."
        )
        show_table(
            pd.DataFrame(report.differences),
            change=("Row", "{}"),
            earlier=("Imported before", lambda row: plain(shortened(row))),
            later=("In this file", lambda row: plain(shortened(row))),
        )
        return st.radio(
            "Does it replace that import?",
            [True, False],
            None,
            lambda replaces: "Replace it" if replaces else "Keep both",
            captions=["Labels given in the app stay on their posts.", "It is another file."],
            key=f"replace {batch} {report.name} {report.resembles}",
            horizontal=True,
        )
