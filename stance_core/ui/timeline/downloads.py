"""The report, the chart as an image, and its data."""

from functools import partial

import streamlit as st

from stance_core.ui.downloads import download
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
        "All follow the choices above. The report is one HTML file with the figures, the model's quality, "
        "the counts and a methods paragraph; it holds no post and names no author."
    )
    with st.container(horizontal=True):
        download("Report", "report.html", partial(reports.report_html, targets, **options))
        download("Timeline as CSV", "timeline.csv", partial(reports.timeline_csv, targets, **options))
        download("Events as CSV", "events.csv", partial(reports.effects_csv, targets, **options))
        for kind in ("svg", "png"):
            st.button(f"Chart as {kind.upper()}", key=f"save-{kind}", icon=":material/image:")
    st.html(_SAVE_IMAGE, unsafe_allow_javascript=True)
