"""The trend, and the turning points."""

import streamlit as st

from stance_core.charts.tables import trends_table, turning_points_table
from stance_core.ui.context import cached
from stance_core.ui.tables import show_text_table
from stance_core.ui.timeline.controls import View
from stance_core.workspace import Workspace


def show_trend(workspace: Workspace, view: View) -> None:
    trends, points = (
        workspace.services.charts.with_names(
            cached(verb, view.targets, **view.unpooled), view.options["split"]
        )
        for verb in (workspace.trend, workspace.change_points)
    )
    show_text_table(trends_table(trends))
    st.caption("The straight line that best fits net opinion. For another range, set Dates under Options.")
    if points.empty:
        st.markdown("No turning point was found.")
        return
    show_text_table(turning_points_table(points))
    st.caption(
        "Dates at which net opinion moved to a new level, found without the events. Before and After are the "
        "whole stretches on each side. The chart marks them with diamonds."
    )
