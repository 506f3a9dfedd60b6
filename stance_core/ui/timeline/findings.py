"""The findings, and the evidence for each."""

import streamlit as st

from stance_core.api.arguments import TimelineOptions
from stance_core.api.opinions import checked
from stance_core.charts.tables import shares_table
from stance_core.opinion.dates import Stretch
from stance_core.opinion.results import Finding
from stance_core.ui.context import cached
from stance_core.ui.failures import friendly_errors
from stance_core.ui.tables import show_text_table
from stance_core.ui.text import plain
from stance_core.ui.timeline.compare import show_comparison
from stance_core.ui.timeline.controls import View
from stance_core.ui.timeline.trend import show_trend
from stance_core.workspace import Workspace


def show_findings(workspace: Workspace, view: View) -> None:
    """Of the first target."""
    found = cached(workspace.findings, view.targets[0], **view.unpooled)
    if not found:
        return
    with st.container(border=True, gap="xsmall", key="findings"):
        for number, finding in enumerate(found, 1):
            sentence, link = st.columns([8, 1], gap="xsmall", vertical_alignment="center")
            sentence.markdown(f"**{number}.** {plain(finding['text'])}")
            with link:
                if finding["kind"] == "advice":
                    _link_to_advice(workspace, view)
                elif st.button(":violet[Evidence]", f"evidence {number}", type="tertiary"):
                    _show_evidence(workspace, view, finding)
        if scope := checked(view.options).scope:
            st.caption(plain(scope))


def _link_to_advice(workspace: Workspace, view: View) -> None:
    basis = cached(workspace.timeline_basis, view.targets[0], **view.unsplit)
    if basis.unscored > basis.model_only:
        st.page_link("pages/models.py", label=":violet[Models]")
    else:
        st.page_link("pages/label.py", label=":violet[Add labels]", query_params={"ask": "Random only"})


@st.dialog("Evidence", width="large")
@friendly_errors()
def _show_evidence(workspace: Workspace, view: View, finding: Finding) -> None:
    from stance_core.charts.opinion import shade_stretches

    target, periods, split = view.targets[0], finding["periods"], finding["split"]
    if split:
        options: TimelineOptions = view.unpooled | {"split": split, "groups": ()}
        show_comparison(workspace, cached(workspace.compare, target, *finding["groups"], **options), split)
        st.plotly_chart(
            cached(workspace.timeline_chart, target, **options | {"period": "all"}), key="evidence"
        )
        return
    if finding["kind"] == "level":
        start, end = periods[0].split("..")
        latest = view.unsplit | {"period": "all", "start": start, "end": end}
        st.markdown(f"{Stretch.of(periods[0]).in_words()}, with any 90% intervals in brackets.")
        show_text_table(shares_table(cached(workspace.timeline, target, **latest)))
    elif finding["kind"] == "trend":
        show_trend(workspace, View([target], view.measure, view.unsplit))
    else:
        show_comparison(workspace, cached(workspace.compare, target, *periods, **view.unsplit), None)
    drawn = view.options if view.options["period"] != "all" else view.unpooled
    chart = cached(workspace.timeline_chart, target, key=False, **drawn | {"split": None, "groups": ()})
    st.plotly_chart(chart if finding["kind"] == "trend" else shade_stretches(chart, periods), key="evidence")
