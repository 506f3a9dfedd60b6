"""GEXF and GraphML, written line by line: a library would hold the whole XML tree in memory."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np
import pandas as pd

from stance_core import progress
from stance_core.atomic import replacing
from stance_core.errors import check_ending
from stance_core.network.ties import numbers

Writer = Callable[[pd.DataFrame, pd.DataFrame], Iterator[str]]

_BATCH = 100_000
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_ENTITIES = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}


def writer_for(out: Path) -> Writer:
    return _WRITERS[check_ending(out, _WRITERS)]


def write_graph(out: Path, accounts: pd.DataFrame, nodes: pd.DataFrame, edges: pd.DataFrame) -> None:
    """`nodes` has a row for each of `accounts`: id, label and any attributes.

    Those without an edge are dropped. Rows are put in order of id, so that their order says nothing
    about the names behind pseudonyms.
    """
    order = nodes["id"].argsort().to_numpy()
    accounts, nodes = accounts.iloc[order], nodes.iloc[order].astype("str").fillna("")
    edges = edges.assign(**{end: numbers(accounts, edges[end]) for end in ("source", "target")})
    edges = edges.sort_values(["source", "target", "relation"])
    nodes = nodes.reset_index(drop=True).loc[np.union1d(edges["source"], edges["target"])]
    nodes = nodes.map(_escaped).rename(columns=_escaped)
    with replacing(out) as draft, draft.open("w", encoding="utf-8") as file:
        file.write('<?xml version="1.0" encoding="UTF-8"?>\n')
        file.writelines(f"{line}\n" for line in writer_for(out)(nodes, edges))


def _gexf(nodes: pd.DataFrame, edges: pd.DataFrame) -> Iterator[str]:
    yield '<gexf xmlns="http://gexf.net/1.3" version="1.3"><graph defaultedgetype="directed">'
    yield '<attributes class="node">'
    for key, title in enumerate(nodes.columns[2:]):
        yield f'<attribute id="a{key}" title="{title}" type="string"/>'
    yield "</attributes>"
    yield '<attributes class="edge"><attribute id="r" title="relation" type="string"/></attributes><nodes>'
    for node, label, *values in nodes.itertuples(index=False, name=None):
        known = "".join(
            f'<attvalue for="a{key}" value="{value}"/>' for key, value in enumerate(values) if value
        )
        yield f'<node id="{node}" label="{label}"><attvalues>{known}</attvalues></node>'
    yield "</nodes><edges>"
    for number, (source, target, relation, weight) in enumerate(_edge_rows(nodes, edges)):
        yield (
            f'<edge id="{number}" source="{source}" target="{target}" kind="{relation}" '
            f'weight="{weight:.7g}"><attvalues><attvalue for="r" value="{relation}"/></attvalues></edge>'
        )
    yield "</edges></graph></gexf>"


def _graphml(nodes: pd.DataFrame, edges: pd.DataFrame) -> Iterator[str]:
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">'
    for key, title in enumerate(nodes.columns[1:]):
        yield f'<key id="a{key}" for="node" attr.name="{title}" attr.type="string"/>'
    yield '<key id="r" for="edge" attr.name="relation" attr.type="string"/>'
    yield '<key id="w" for="edge" attr.name="weight" attr.type="double"/>'
    yield '<graph edgedefault="directed">'
    for node, *values in nodes.itertuples(index=False, name=None):
        known = "".join(f'<data key="a{key}">{value}</data>' for key, value in enumerate(values) if value)
        yield f'<node id="{node}">{known}</node>'
    for source, target, relation, weight in _edge_rows(nodes, edges):
        yield (
            f'<edge source="{source}" target="{target}">'
            f'<data key="r">{relation}</data><data key="w">{weight:.7g}</data></edge>'
        )
    yield "</graph></graphml>"


def _edge_rows(nodes: pd.DataFrame, edges: pd.DataFrame) -> Iterator[tuple[str, str, str, float]]:
    for start in range(0, len(edges), _BATCH):
        progress.report("Writing edges", start, len(edges))
        batch = edges.iloc[start : start + _BATCH]
        sources, targets = (nodes["id"].loc[batch[end]].tolist() for end in ("source", "target"))
        yield from zip(sources, targets, batch["relation"].tolist(), batch["weight"].tolist(), strict=True)


def _escaped(text: str) -> str:
    """XML cannot hold control characters, so they are spelt out."""
    return escape(_NOT_XML.sub(lambda found: ascii(found[0])[1:-1], text), _ENTITIES)


_WRITERS: dict[str, Writer] = {".gexf": _gexf, ".graphml": _graphml}
