from stance_core.ui.context import choose_target, require_posts
from stance_core.ui.frame import open_page, show_tabs
from stance_core.ui.timeline.basis import offer_training, require_stances, show_basis
from stance_core.ui.timeline.chart import show_chart
from stance_core.ui.timeline.controls import choose_view
from stance_core.ui.timeline.demo import offer_demo, offer_upgrade
from stance_core.ui.timeline.downloads import offer_downloads
from stance_core.ui.timeline.events import edit_events, show_effects
from stance_core.ui.timeline.posts import choose_day

workspace = open_page(
    "Timeline",
    "Did opinion change after a policy date, among whom, and how sure is that?",
    follows_scoring=True,
)
offer_demo(workspace)
target = choose_target(workspace)
require_posts(workspace, target)
require_stances(workspace, target)
offer_training(workspace, target)
offer_upgrade(workspace, target)
view = choose_view(workspace, target)
show_basis(workspace, view)
show_chart(workspace, view)
views = {
    "Before and after": show_effects,
    "Read posts": choose_day,
    "Edit events": lambda workspace, _: edit_events(workspace),
    "Download": offer_downloads,
}
show_tabs(views, workspace, view)
