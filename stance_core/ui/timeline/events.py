"""Opinion before and after each event. The table is also the key to the chart's flags."""

import streamlit as st

from stance_core.api.opinions import checked
from stance_core.charts.tables import events_table
from stance_core.opinion.wording import effects_caption, events_summary
from stance_core.ui.context import cached
from stance_core.ui.tables import show_markdown_table, unbroken
from stance_core.ui.text import aside, plain
from stance_core.ui.timeline.controls import View
from stance_core.workspace import Workspace


def show_effects(workspace: Workspace, view: View) -> None:
    effects = cached(workspace.event_effects, view.targets, **view.unpooled)
    if effects.empty:
        st.info("There are no events in these dates. Add some under Policy, or import a file of them.")
        return
    if "series" in effects:
        name = workspace.services.charts.group_namer(view.options["split"])
        series = st.selectbox("Series", effects["series"].unique(), format_func=name, width=420)
        effects = effects[effects["series"] == series].drop(columns="series")
    st.markdown(events_summary(effects))
    table = events_table(effects).map(unbroken)
    table["Event"] += effects["note"].where(effects["change"].notna(), "").map(plain).map(aside)
    table["Measured"] = table["Measured"].str.replace(r"^(.*after)$", r"**\1**", regex=True)
    show_markdown_table(table)
    bases = [cached(workspace.timeline_basis, name, **view.unpooled) for name in view.targets]
    st.caption(effects_caption(checked(view.options), all(basis.method != "counted" for basis in bases)))
