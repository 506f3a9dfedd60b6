"""GraphML and GEXF files as tables of edges."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import partial
from xml.etree import ElementTree

from stance_core.errors import InputError
from stance_core.ingest import limits
from stance_core.ingest.columns import EDGES, HANDLES, Kind, find
from stance_core.ingest.files import File
from stance_core.ingest.grid import Row, grid_table
from stance_core.ingest.table import Broken, Hints, NothingToReadError, Opener, Table

_DIRECTED = {"true": "directed", "false": "undirected"}
_OWN_ATTRIBUTES = ("weight", "kind", "label")
# Formats of graph that would pass for a list of edges, by their first words.
_NOT_READ = {
    "GML": r"(?m)^\s*graph\s*\[\s+\w+\s",
    "Pajek": r"(?im)^\*vertices\s+\d",
    "DOT": r"\A\s*(?:strict\s+)?(?:di)?graph\s*(?:\w+|\".*\")?\s*\{",
    "GDF": r"\Anodedef>",
}


def recognises(file: File) -> bool:
    is_xml = file.start.lstrip().startswith("<") and re.search("<(graphml|gexf)", file.start)
    return bool(is_xml or _unread_format(file))


def tables(file: File, kind: Kind, hints: Hints) -> list[Opener]:
    return [partial(_table, file)]


def _unread_format(file: File) -> str | None:
    return next((name for name, start in _NOT_READ.items() if re.search(start, file.start[:1_000])), None)


def _table(file: File) -> Table:
    if unread := _unread_format(file):
        raise NothingToReadError(
            f"{file.name}: a {unread} graph is not read. Save it as GraphML or GEXF, or its edges as CSV."
        )
    too_large = "over the limit of {MB} for an XML graph. Save its edges as CSV."
    limits.check(file.name, file.path.stat().st_size, limits.WHOLE_FILE_BYTES, too_large)
    if "<!ENTITY" in file.start:
        raise InputError(f"{file.name}: XML entity declarations are not read. Save its edges as CSV.")
    form = "GEXF" if "<gexf" in file.start else "GraphML"
    return grid_table(file.name, form, partial(_rows, file), EDGES, Hints())


def _rows(file: File, _: list[Broken]) -> Iterator[Row]:
    yield ["source", "target", "relation", "weight", "type", "source_handle", "target_handle"]
    attributes = {"node": _Attributes(), "edge": _Attributes()}
    declaring = "edge"  # whose attributes a GEXF file is listing
    labels: dict[str, str] = {}
    accounts = None
    direction = "undirected" if "<gexf" in file.start else "directed"
    for tag, element in _elements(file):
        if tag == "graph":
            direction = element.get("edgedefault") or element.get("defaultedgetype") or direction
        elif tag == "attributes":
            declaring = element.get("class", "edge")
        elif tag in ("key", "attribute"):
            owner = element.get("for", "all") if tag == "key" else declaring
            for name in attributes.keys() & ({"node", "edge"} if owner == "all" else {owner}):
                attributes[name].declare(element)
        elif tag == "node":
            values = attributes["node"].of(element)
            labels[element.get("id", "")] = values.get(
                find(values, f"{HANDLES} name label") or "", ""
            ).strip()
        elif tag == "edge":
            accounts = accounts or _accounts(labels)
            values = attributes["edge"].of(element)
            ends = [element.get("source", ""), element.get("target", "")]
            (source, source_handle), (target, target_handle) = (accounts.get(end, (end, "")) for end in ends)
            relation = values.get(find(values, f"{EDGES.roles['relation']} type") or "", "")
            weight = values.get(find(values, EDGES.roles["weight"]) or "", "")
            own = _DIRECTED.get(element.get("directed", ""), element.get("type"))
            yield [source, target, relation, weight, own or direction, source_handle, target_handle]


def _accounts(labels: dict[str, str]) -> dict[str, tuple[str, str]]:
    """Each node's account and handle. Nodes that are only numbered, as 0, 1 or n0, n1, go by their labels.

    A label that several nodes share names none of them.
    """
    uses = Counter(labels.values())
    own = {node: label for node, label in labels.items() if label and uses[label] == 1}
    is_numbered = all(re.fullmatch(r"n?\d+", node) for node in labels) and any(
        re.fullmatch(r"[01]|n\d+", node) for node in labels
    )
    return {node: (own.get(node, node), "") if is_numbered else (node, own.get(node, "")) for node in labels}


class _Attributes:
    """The attributes that a file declares for its nodes, or for its edges."""

    def __init__(self) -> None:
        self._titles: dict[str, str] = {}  # by id
        self._defaults: dict[str, str] = {}  # by title

    def declare(self, element: ElementTree.Element) -> None:
        key = element.get("id", "")
        self._titles[key] = title = element.get("attr.name") or element.get("title") or key
        if default := element.findtext("{*}default"):
            self._defaults[title] = default

    def of(self, element: ElementTree.Element) -> dict[str, str]:
        values = self._defaults | {name: value for name, value in element.items() if name in _OWN_ATTRIBUTES}
        for inner in element.iter():
            if key := inner.get("key") or inner.get("for"):
                values[self._titles.get(key, key)] = inner.get("value") or inner.text or ""
        return values


def _elements(file: File) -> Iterator[tuple[str, ElementTree.Element]]:
    """A graph or list of attributes as it opens, and others as they close. Nodes and edges are then freed."""
    open_elements: list[ElementTree.Element] = []
    with file.parsing_as("XML", ElementTree.ParseError, LookupError):
        for event, element in ElementTree.iterparse(file.path, ("start", "end")):
            tag = element.tag.rpartition("}")[2]
            if (event == "start") == (tag in ("graph", "attributes")):
                yield tag, element
            if event == "start":
                open_elements.append(element)
                limits.check(file.name, len(open_elements), limits.NESTING, "XML nested over {n} deep.")
            else:
                open_elements.pop()
                if tag in ("node", "edge") and open_elements:
                    open_elements[-1].remove(element)
