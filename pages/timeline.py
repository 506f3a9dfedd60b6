import streamlit as st

from stance_core.ui.context import choose_target, require_posts
from stance_core.ui.failures import friendly_errors
from stance_core.ui.frame import open_page, show_tabs
from stance_core.ui.timeline.basis import offer_training, require_stances, show_basis
from stance_core.ui.timeline.chart import show_chart
from stance_core.ui.timeline.compare import compare
from stance_core.ui.timeline.controls import choose_view
from stance_core.ui.timeline.demo import offer_demo, offer_upgrade
from stance_core.ui.timeline.downloads import offer_downloads
from stance_core.ui.timeline.events import show_effects
from stance_core.ui.timeline.findings import show_findings
from stance_core.ui.timeline.policy import edit_policy
from stance_core.ui.timeline.posts import choose_day
from stance_core.ui.timeline.robustness import show_robustness
from stance_core.ui.timeline.trend import show_trend

workspace = open_page("Timeline", "Did opinion change, by how much, and for whom?", follows_scoring=True)
offer_demo(workspace)
target = choose_target(workspace)
require_posts(workspace, target)
require_stances(workspace, target)
offer_training(workspace, target)
top = st.container()
view = choose_view(workspace, target)
with top, friendly_errors():
    show_findings(workspace, view)
show_chart(workspace, view)
views = {
    "Events": show_effects,
    "Compare": compare,
    "Trend": show_trend,
    "Robustness": show_robustness,
    "Read posts": choose_day,
    "Policy": lambda workspace, _: edit_policy(workspace),
    "Download": offer_downloads,
}
show_tabs(views, workspace, view)
show_basis(workspace, view)
offer_upgrade(workspace, target)
