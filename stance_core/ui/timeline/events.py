"""Before and after each event, and editing the events."""

import pandas as pd
import streamlit as st

from stance_core.api.opinions import checked
from stance_core.opinion.options import LONGEST_WINDOW
from stance_core.ui.context import cached
from stance_core.ui.tables import show_markdown_table
from stance_core.ui.text import aside, plain
from stance_core.ui.timeline.controls import View
from stance_core.wording import counted
from stance_core.workspace import Workspace

_KINDS = ("restriction", "easing", "other")


def show_effects(workspace: Workspace, view: View) -> None:
    from stance_core.opinion.wording import effects_caption, events_summary

    effects = cached(workspace.event_effects, view.targets, **view.options)
    with st.container(horizontal=True):
        st.number_input(
            "Days on each side",
            2,
            LONGEST_WINDOW,
            view.options["window"],
            key="window box",
            on_change=lambda: st.session_state.update(window=st.session_state["window box"]),
            width=160,
        )
        if "series" in effects and len(effects):
            series = st.selectbox("Series", effects["series"].unique(), width=320)
            effects = effects[effects["series"] == series].drop(columns="series")
    if effects.empty:
        st.info("There are no events in these dates. Add some under Edit events, or import a file of them.")
    else:
        st.markdown(f"**{events_summary(effects)}**")
        bases = [cached(workspace.timeline_basis, name, **view.options) for name in view.targets]
        st.caption(effects_caption(checked(view.options), all(basis.method != "counted" for basis in bases)))
        _show_table(effects.dropna(subset="change"))
        if len(untested := effects[effects["change"].isna()]):
            with st.expander(f"{counted(len(untested), 'event')} with too little data"):
                _show_table(untested, ["Event", "Date"])
    changes = cached(workspace.change_points, view.targets, **view.options)
    st.subheader("Change points", anchor=False)
    st.caption(
        "Dates that pass the same test when every day is tried, whether or not an event falls there. "
        + ("None was found." if changes.empty else "The chart marks them with diamonds.")
    )
    _show_table(changes)


def _show_table(effects: pd.DataFrame, columns: list[str] | None = None) -> None:
    from stance_core.opinion.wording import readable_effects

    if effects.empty:
        return
    table = readable_effects(effects).map(plain)
    # Word joiners and hard spaces keep a date, or an interval, on one line.
    table["Date"] = table["Date"].str.replace("-", "-\u2060")
    table["Interval"] = table["Interval"].str.replace(" ", "\u00a0")
    if "Finding" in table:
        table["Finding"] = table["Finding"].str.replace(r"^(.* after)$", r"**\1**", regex=True)
        table["Finding"] = table["Finding"].str.replace(" ", "\u00a0")
        table["Event"] += table.pop("Note").map(aside)
    show_markdown_table(table[columns or table.columns])


def edit_events(workspace: Workspace) -> None:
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
                "title": st.column_config.TextColumn("Title", width="large"),
                "kind": st.column_config.SelectboxColumn(
                    "Kind", options=list(dict.fromkeys([*_KINDS, *events["kind"]])), width=120
                ),
            },
        )
        if st.form_submit_button("Save events", type="primary"):
            workspace.set_events(edited)
            st.rerun()
