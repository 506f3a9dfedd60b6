"""The report, the chart as an image, and its data."""

from collections.abc import Callable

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
    targets, options = view.targets, view.options
    files: dict[str, tuple[str, Callable[[], str | bytes]]] = {
        "Report": ("report.html", lambda: workspace.services.reports.report_html(targets, **options)),
        "Timeline as CSV": (
            "timeline.csv",
            lambda: workspace.services.reports.timeline_csv(targets, **options),
        ),
        "Events as CSV": ("events.csv", lambda: workspace.services.reports.effects_csv(targets, **options)),
    }
    st.caption(
        "All follow the choices above. The report is one HTML file with the figures, the model's quality, "
        "the counts and a methods paragraph; it holds no post and names no author."
    )
    with st.container(horizontal=True):
        for label, (name, content) in files.items():
            download(label, name, content)
        for kind in ("svg", "png"):
            st.button(f"Chart as {kind.upper()}", key=f"save-{kind}", icon=":material/image:")
    st.html(_SAVE_IMAGE, unsafe_allow_javascript=True)
