from stance_core.ui.context import choose_target
from stance_core.ui.frame import open_page
from stance_core.ui.timeline.basis import require_stances, show_basis
from stance_core.ui.timeline.chart import show_chart
from stance_core.ui.timeline.controls import choose_view
from stance_core.ui.timeline.demo import offer_demo, offer_upgrade
from stance_core.ui.timeline.details import show_details

workspace = open_page("Timeline", "Did opinion change after a policy date, among whom, and how sure is that?")
offer_demo(workspace)
target = choose_target(workspace)
require_stances(workspace, target)
offer_upgrade(workspace, target)

view = choose_view(workspace, target)
show_basis(workspace, view)
show_chart(workspace, view)
show_details(workspace, view)
