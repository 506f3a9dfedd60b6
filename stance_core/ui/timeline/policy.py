"""Editing the events, and importing policy levels."""

import streamlit as st

from stance_core.ui.context import cached
from stance_core.ui.links import go_to
from stance_core.ui.text import plain
from stance_core.workspace import Workspace

_KINDS = ("restriction", "easing", "other")


def edit_policy(workspace: Workspace) -> None:
    events, levels = st.columns([2, 1], gap="large")
    with events:
        _edit_events(workspace)
    with levels:
        _show_levels(workspace)
        _import_levels(workspace)


def _edit_events(workspace: Workspace) -> None:
    st.markdown("**Events**")
    events = cached(workspace.events)
    st.caption(
        "Change a cell, add a row at the end, or select rows to delete them. All targets share the events."
    )
    with st.form("events", border=False):
        edited = st.data_editor(
            events.reset_index(drop=True).astype({"title": "str", "kind": "str"}),
            num_rows="dynamic",
            hide_index=True,
            column_config={
                "date": st.column_config.DateColumn("Date", format="YYYY-MM-DD", width=110),
                "title": st.column_config.TextColumn("Title", width=300),
                "kind": st.column_config.SelectboxColumn(
                    "Kind", options=list(dict.fromkeys([*_KINDS, *events["kind"]])), width=100
                ),
            },
        )
        if st.form_submit_button("Save events", type="primary"):
            workspace.set_events(edited)
            st.rerun()


def _show_levels(workspace: Workspace) -> None:
    st.markdown("**Policy levels**")
    held = cached(workspace.levels).groupby("region")["indicator"].unique()
    for region, indicators in held.items():
        st.markdown(f"{plain(region)}: {plain(', '.join(indicators))}")
    if len(held):
        go_to("data", "Remove an import", tab="Imported")


def _import_levels(workspace: Workspace) -> None:
    round_ = st.session_state.setdefault("levels imported", 0)
    if message := st.session_state.pop("levels outcome", None):
        st.success(plain(message))
    label = "A workbook or CSV file of the Oxford COVID-19 Government Response Tracker (OxCGRT)"
    if not (file := st.file_uploader(label, key=f"levels file {round_}")):
        return
    service = workspace.services.levels
    if (key := f"levels in {file.file_id}") not in st.session_state:
        with st.spinner("Reading the file"), service.on_disk(file.name, file) as path:
            st.session_state[key] = service.level_choices(path)
    regions, known = st.session_state[key]
    region = st.selectbox("Region", regions, 0 if len(regions) == 1 else None, placeholder="Choose one")
    indicators = st.multiselect("Indicators", known, known[:1])
    events = st.checkbox("Make an event of each step", True)
    if st.button("Import levels", type="primary", disabled=not (region and indicators)):
        with st.spinner("Importing"), service.on_disk(file.name, file) as path:
            (report,) = workspace.import_levels(path, region, indicators, events)
        st.session_state.update({"levels imported": round_ + 1, "levels outcome": str(report)})
        st.rerun()
