"""Downloading the graph."""

import streamlit as st

from stance_core.network.names import ALL_RELATIONS
from stance_core.ui.context import cached
from stance_core.ui.downloads import download_file
from stance_core.ui.network.drawings import choose_relation
from stance_core.wording import EDGES_IDENTIFY
from stance_core.workspace import Workspace

# A download is held in memory, at about 170 bytes an edge.
MOST_EDGES = 1_000_000


def export_graph(workspace: Workspace) -> None:
    st.caption("Every edge, with each account's community and stances, for Gephi, igraph or NetworkX.")
    relation, counts = choose_relation(workspace), cached(workspace.services.network.relations)
    if (sum(counts.values()) if relation == ALL_RELATIONS else counts[relation]) > MOST_EDGES:
        st.info(
            f"A download holds at most {MOST_EDGES:,} edges. "
            f"Write the file with `stance export graph --relation {relation} --out graph.gexf`."
        )
        return
    real = st.checkbox("Name the real accounts", key=f"real accounts {workspace.path}")
    st.caption("The file will say which stance each named account takes." if real else EDGES_IDENTIFY)
    with st.container(horizontal=True):
        for form in ("GEXF", "GraphML"):
            name = f"network-{relation}.{form.lower()}"
            download_file(
                workspace, f"Download {form}", name, lambda out: workspace.export_graph(out, relation, real)
            )
