"""The tabs beneath the chart. Only the open one is computed."""

import streamlit as st

from stance_core.ui.frame import friendly_errors
from stance_core.ui.timeline.controls import View
from stance_core.ui.timeline.downloads import offer_downloads
from stance_core.ui.timeline.events import edit_events, show_effects
from stance_core.ui.timeline.posts import choose_day
from stance_core.workspace import Workspace


def show_details(workspace: Workspace, view: View) -> None:
    tabs = {
        "Before and after": lambda: show_effects(workspace, view),
        "Read posts": lambda: choose_day(workspace, view),
        "Edit events": lambda: edit_events(workspace),
        "Download": lambda: offer_downloads(workspace, view),
    }
    for tab, show in zip(st.tabs(list(tabs), on_change="rerun", key="details"), tabs.values(), strict=True):
        if tab.open:
            with tab, friendly_errors():
                show()
