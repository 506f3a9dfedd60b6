"""GraphML and GEXF files as tables of edges."""

import re
from collections.abc import Iterator
from functools import partial
from xml.etree import ElementTree

from stance_core.errors import InputError
from stance_core.ingest import limits
from stance_core.ingest.columns import EDGES, Kind, find
from stance_core.ingest.files import File
from stance_core.ingest.grid import Row, grid_table
from stance_core.ingest.table import Broken, Hints, Opener, Table

_DIRECTED = {"true": "directed", "false": "undirected"}


def recognises(file: File) -> bool:
    return file.start.lstrip().startswith("<") and bool(re.search("<(graphml|gexf)", file.start))


def tables(file: File, kind: Kind, hints: Hints) -> list[Opener]:
    return [partial(_table, file)]


def _table(file: File) -> Table:
    too_large = "over the limit of {MB} for an XML graph. Save its edges as CSV."
    limits.check(file.name, file.path.stat().st_size, limits.WHOLE_FILE_BYTES, too_large)
    if "<!ENTITY" in file.start:
        raise InputError(f"{file.name}: XML entity declarations are not read. Save its edges as CSV.")
    form = "GEXF" if "<gexf" in file.start else "GraphML"
    return grid_table(file.name, form, partial(_rows, file), EDGES, Hints())


def _rows(file: File, _: list[Broken]) -> Iterator[Row]:
    yield ["source", "target", "relation", "weight", "type"]
    titles: dict[str, str] = {}  # of attributes, by their id
    names: dict[str, str] = {}
    direction = "directed"
    for tag, element in _elements(file):
        if tag == "graph":
            direction = element.get("edgedefault") or element.get("defaultedgetype") or direction
        elif tag in ("key", "attribute"):
            titles[element.get("id", "")] = element.get("attr.name") or element.get("title", "")
        elif tag == "node" and re.fullmatch(r"n\d+", node := element.get("id", "")):
            names[node] = _values(element, titles).get("name") or node  # igraph numbers its nodes
        elif tag == "edge":
            values = _values(element, titles)
            own = _DIRECTED.get(element.get("directed", ""), element.get("type"))
            yield [
                *(names.get(end, end) for end in (element.get("source", ""), element.get("target", ""))),
                values.get(find(values, f"{EDGES.roles['relation']} type") or "", ""),
                values.get(find(values, EDGES.roles["weight"]) or "", ""),
                own or direction,
            ]


def _values(element: ElementTree.Element, titles: dict[str, str]) -> dict[str, str]:
    values = {name: value for name, value in element.items() if name in ("weight", "kind")}
    for inner in element.iter():
        if key := inner.get("key") or inner.get("for"):
            values[titles.get(key, key)] = inner.get("value") or inner.text or ""
    return values


def _elements(file: File) -> Iterator[tuple[str, ElementTree.Element]]:
    """The graph as it opens, and every other element as it closes. Nodes and edges are then freed."""
    open_elements: list[ElementTree.Element] = []
    with file.parsing_as("XML", ElementTree.ParseError, LookupError):
        for event, element in ElementTree.iterparse(file.path, ("start", "end")):
            tag = element.tag.rpartition("}")[2]
            if (event == "start") == (tag == "graph"):
                yield tag, element
            if event == "start":
                open_elements.append(element)
                limits.check(file.name, len(open_elements), limits.NESTING, "XML nested over {n} deep.")
            else:
                open_elements.pop()
                if tag in ("node", "edge") and open_elements:
                    open_elements[-1].remove(element)
