"""The tabs beneath the chart."""

from stance_core.ui.frame import show_tabs
from stance_core.ui.timeline.controls import View
from stance_core.ui.timeline.downloads import offer_downloads
from stance_core.ui.timeline.events import edit_events, show_effects
from stance_core.ui.timeline.posts import choose_day
from stance_core.workspace import Workspace


def show_details(workspace: Workspace, view: View) -> None:
    views = {
        "Before and after": show_effects,
        "Read posts": choose_day,
        "Edit events": lambda workspace, view: edit_events(workspace),
        "Download": offer_downloads,
    }
    show_tabs(views, workspace, view, key="details")
