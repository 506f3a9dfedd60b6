"""The chart, and the posts behind a click on it."""

import datetime as dt
from functools import partial

import streamlit as st

from stance_core.ui.context import cached
from stance_core.ui.failures import friendly_errors
from stance_core.ui.timeline.controls import View
from stance_core.ui.timeline.posts import show_day
from stance_core.workspace import Workspace

KEY = "timeline-chart"


def show_chart(workspace: Workspace, view: View) -> None:
    figure = cached(workspace.timeline_chart, view.targets, view.measure, **view.options)
    # A new key forgets the selection, so that the same day can be clicked again.
    visits = st.session_state.setdefault("days visited", 0)
    with st.container(key=KEY):
        clicked = st.plotly_chart(
            figure, key=f"timeline {visits}", on_select="rerun", selection_mode="points"
        )
    if points := clicked["selection"]["points"]:
        date = dt.date.fromisoformat(points[0]["x"][:10])
        title = f"{date:%A} {date.day} {date:%B %Y}"
        title = f"The week of {title}" if view.options["period"] == "week" else title
        forget = partial(st.session_state.update, {"days visited": visits + 1})
        dialog = st.dialog(title, width="large", on_dismiss=forget)(friendly_errors()(show_day))
        dialog(workspace, view, date, key="clicked")
