"""The chart. A click shows the posts behind a point; beside the Compare tab, a drag picks a period."""

from functools import partial

import pandas as pd
import streamlit as st

from stance_core.charts.tables import dates
from stance_core.ui.context import cached
from stance_core.ui.failures import friendly_errors
from stance_core.ui.text import plain
from stance_core.ui.timeline.compare import open_tab, pick_period, picked_periods, picks_periods
from stance_core.ui.timeline.controls import View
from stance_core.ui.timeline.posts import show_posts_of
from stance_core.workspace import Workspace

KEY = "timeline-chart"


def show_chart(workspace: Workspace, view: View) -> None:
    from stance_core.charts.opinion import shade_stretches

    # The Events tab is the key to the flags. A downloaded image needs its own.
    figure = cached(
        workspace.timeline_chart, view.targets, view.measure, open_tab() == "Download", **view.options
    )
    # A new key forgets the selection, so that the same point can be clicked again.
    key = f"timeline {st.session_state.setdefault('chart selections', 0)}"
    with st.container(key=KEY):
        if picks_periods() and view.options["period"] != "all":
            figure = shade_stretches(figure, picked_periods()).update_layout(dragmode="select")
            key = f"{key} periods"
            st.plotly_chart(figure, key=key, on_select=partial(_dragged, key), selection_mode="box")
            return
        clicked = st.plotly_chart(figure, key=key, on_select="rerun", selection_mode="points")
    for point in clicked["selection"]["points"][:1]:
        _open_posts(workspace, view, point.get("customdata"))


def _forget_selection() -> None:
    st.session_state["chart selections"] += 1


def _dragged(key: str) -> None:
    for box in st.session_state[key]["selection"]["box"][:1]:
        pick_period(*sorted(pd.Timestamp(end).round("D").date() for end in box["x"]))
    _forget_selection()


def _open_posts(workspace: Workspace, view: View, point: list[str | int] | None) -> None:
    """`point` is a period's first date and a series' number. Flags and bars have none."""
    if not point:
        _forget_selection()
        return
    rows = cached(workspace.timeline, view.targets, **view.options)
    series = rows["series"].unique()[point[1]] if "series" in rows else ""
    period = rows[(rows["date"] == point[0]) & (rows.get("series", "") == series)].iloc[0]
    title = dates(period["date"], period.get("last_date", period["date"]))
    if series:
        title = f"{plain(workspace.services.charts.group_namer(view.options['split'])(series))}, {title}"
    dialog = st.dialog(title, width="large", on_dismiss=_forget_selection)(friendly_errors()(show_posts_of))
    dialog(workspace, view, series, period["date"].date())
