"""The report, the chart as an image, and its data."""

from functools import partial

import streamlit as st

from stance_core.api.arguments import TimelineOptions
from stance_core.ui.downloads import download, download_file
from stance_core.ui.timeline.chart import KEY
from stance_core.ui.timeline.controls import View
from stance_core.workspace import Workspace

# Plotly draws the image in the browser, from the chart as it stands.
_SAVE_IMAGE = """<script>
if (!window.savesTimeline) document.addEventListener("click", window.savesTimeline = event => {
    const format = ["svg", "png"].find(name => event.target.closest(`.st-key-save-${name} button`));
    const chart = document.querySelector(".st-key-CHART .js-plotly-plot");
    const scale = format == "png" ? 3 : 1;
    if (format && chart) Plotly.downloadImage(chart, {format, scale, filename: "timeline"});
});
</script>""".replace("CHART", KEY)


def offer_downloads(workspace: Workspace, view: View) -> None:
    reports, targets, options = workspace.services.reports, view.targets, view.options
    st.caption(
        "All follow the choices above. The report is one HTML file that prints well: findings, charts, "
        "events and methods. The study is for a paper's readers: pseudonymous rows, draws of the daily net "
        "and a script that recomputes the findings; it trains the model again, so it can take minutes. "
        "Neither holds a post or names an author."
    )
    with st.container(horizontal=True):
        download("Report", "report.html", partial(reports.report_html, targets, **options))
        download("Timeline as CSV", "timeline.csv", partial(reports.timeline_csv, targets, **options))
        download("Events as CSV", "events.csv", partial(reports.effects_csv, targets, **options))
        study: TimelineOptions = options | {"voice": "post"}
        download_file(workspace, "Study", "study.zip", partial(workspace.export_study, targets[0], **study))
        for kind in ("svg", "png"):
            st.button(f"Chart as {kind.upper()}", key=f"save-{kind}", icon=":material/image:")
    st.html(_SAVE_IMAGE, unsafe_allow_javascript=True)
