import streamlit as st

from stance_core.ui.context import choose_target
from stance_core.ui.frame import open_page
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
    "Graph": lambda: show_graph(workspace, target),
    "Communities": lambda: show_communities(workspace, target),
    "Ties and stance": lambda: show_homophily(workspace, target),
    "Map of authors": lambda: show_map(workspace, target),
    "Look up an account": lambda: look_up_account(workspace, target),
    "Export": lambda: export_graph(workspace),
}
for tab, show in zip(st.tabs(list(views), on_change="rerun"), views.values(), strict=True):
    if tab.open:
        with tab:
            show()
