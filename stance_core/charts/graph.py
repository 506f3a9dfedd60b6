"""The graph as a pyvis page: self-contained, with every position fixed beforehand."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, FileSystemLoader
from pyvis.network import Network

from stance_core.charts.groups import group_colours
from stance_core.charts.style import GREY, translucent
from stance_core.network.drawing import Drawing
from stance_core.network.names import UNKNOWN

HEIGHT = 620
SCALE = 450  # about the pixels that one unit of the layout takes, so that sizes below are about pixels

_OPTIONS = {
    "physics": {"enabled": False},
    "layout": {"improvedLayout": False},
    "nodes": {"borderWidth": 1, "borderWidthSelected": 3},
    "edges": {"smooth": False, "width": 0.6, "selectionWidth": 0.8, "hoverWidth": 0},
    "interaction": {"dragNodes": False, "hideEdgesOnDrag": True, "hideEdgesOnZoom": True, "tooltipDelay": 80},
}


def graph_page(drawing: Drawing, names: Mapping[str, str] | None = None) -> str:
    """`names` says what to call each community."""
    accounts, colours = drawing.accounts, group_colours(drawing.accounts["group"])
    accounts = accounts.assign(community=accounts["community"].astype("str").replace(names or {}))
    # As an undirected graph, pyvis would compare each new edge with all those before it.
    graph = Network(directed=True)
    for number, (account, size) in enumerate(zip(accounts.itertuples(), _sizes(accounts), strict=True)):
        graph.add_node(number, size=size, **_node(account, colours[account.group]))
    for source, target in drawing.lines.to_numpy().tolist():
        graph.add_edge(source, target, arrows="")
    graph.options = _OPTIONS

    # pyvis's own template loads files from other hosts, and writes titles as HTML if one holds "href".
    graph.templateEnv = Environment(loader=FileSystemLoader(Path(__file__).parent), autoescape=True)
    graph.path = "graph.html"
    authors = accounts["group"][accounts["is_author"]].value_counts()
    legend = [(name, colour, name == UNKNOWN, authors[name]) for name, colour in colours.items()]
    graph.templateEnv.globals |= {
        "library": Path(graph.template_dir, "lib/vis-9.1.2/vis-network.min.js").read_text(encoding="utf-8"),
        "legend": [entry for entry in legend if entry[-1]],
        "line_colour": translucent(GREY, float(np.clip(400 / max(len(drawing.lines), 1), 0.16, 0.6))),
    }
    return graph.generate_html()


def _node(account: Any, colour: str) -> dict[str, object]:
    facts = [account.name, account.group if account.is_author else "no posts", account.community]
    fill = translucent(colour, 0.1 if account.group == UNKNOWN else 0.9)
    return {
        "name": account.name,
        "label": " ",
        "title": "\n".join([*dict.fromkeys(facts), f"tied to {account.ties:,}"]),
        "shape": "dot" if account.is_author else "square",
        "color": {"background": fill, "border": colour},
        "x": round(account.x * SCALE),
        "y": round(account.y * SCALE),
        "ties": account.ties,
    }


def _sizes(accounts: pd.DataFrame) -> list[float]:
    """Larger for more ties, and smaller the more crowded the graph."""
    usual = np.clip(130 / np.sqrt(max(len(accounts), 1)), 4, 12)
    return (usual * (accounts["ties"] / accounts["ties"].median()).pow(0.3).clip(0.6, 2.2)).round(1).tolist()
