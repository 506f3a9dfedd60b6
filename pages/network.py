from stance_core.ui.context import choose_target
from stance_core.ui.frame import open_page, show_tabs
from stance_core.ui.network.communities import show_communities
from stance_core.ui.network.drawings import show_graph, show_map
from stance_core.ui.network.export import export_graph
from stance_core.ui.network.homophily import show_homophily
from stance_core.ui.network.lookup import look_up_account
from stance_core.ui.network.waiting import require_edges, wait_for_network

workspace = open_page(
    "Network", "See who is tied to whom, which communities they form, and whether ties follow stance."
)
require_edges(workspace)
target = choose_target(workspace).name if workspace.targets() else None
wait_for_network(workspace)

views = {
    "Graph": show_graph,
    "Communities": show_communities,
    "Ties and stance": show_homophily,
    "Map of authors": show_map,
    "Look up an account": look_up_account,
    "Export": lambda workspace, _: export_graph(workspace),
}
show_tabs(views, workspace, target)
