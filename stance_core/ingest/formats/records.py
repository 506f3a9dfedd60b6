"""JSON as a table: a row for each record, read by the platform that wrote it or else flattened."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import islice
from types import NoneType
from typing import Any

import pandas as pd
import pyarrow as pa

from stance_core.ingest import limits
from stance_core.ingest.columns import EDGES, Kind
from stance_core.ingest.files import File
from stance_core.ingest.formats import json_values, nesting, platforms
from stance_core.ingest.formats.nesting import SAMPLE, Path
from stance_core.ingest.formats.platforms.platform import (
    ENCLOSING,
    Deleted,
    Edge,
    Item,
    Name,
    Platform,
    Record,
    flatten,
)
from stance_core.ingest.table import Batch, Broken, Hints, NothingToReadError, Opener, Table
from stance_core.ingest.typed import as_text

_BATCH_ITEMS = 10_000
_TOO_WIDE = "over the limit of {n} columns. Save one record per post."


def recognises(file: File) -> bool:
    return bool(json_values.START.match(file.start))


def tables(file: File, kind: Kind, hints: Hints) -> list[Opener]:
    return [partial(_table, file, kind, hints)]


def _table(file: File, kind: Kind, hints: Hints) -> Table:
    if is_large := json_values.is_large_object(file):
        top = [nesting.start_of_large_object(file)]
    else:
        top = [value for _, value in islice(json_values.values(file), SAMPLE) if isinstance(value, dict)]
    if not top:
        raise NothingToReadError(f"{file.name}: no complete JSON record in it.")
    paths, platform = _locate(file, top, kind, hints, must_descend=is_large)
    source = _Source(file, paths, platforms.with_own_fields(platform, hints.columns), is_large)

    # A stream of events is a table of its edges if it is imported as edges, or if it holds no post.
    as_edges = platform.has_edges and kind is EDGES
    sample = [] if as_edges else source.sample(as_edges=False)
    if platform.has_edges and not sample:
        as_edges, sample = True, source.sample(as_edges=True)
    if not sample:
        raise NothingToReadError(f"{file.name}: read as {platform.name}, its records hold no {kind.name}.")
    notes = file.notes
    if paths and platform is platforms.GENERIC:
        notes += (f"Read the records under {', '.join('.'.join(path) for path in paths)}.",)
    columns = list(dict.fromkeys(name for row in sample for name in row))
    batches = partial(source.batches, as_edges)
    is_plain_text = platform.is_plain_text and hints.columns.get("text", "text") == "text"
    return Table(file.name, platform.name, columns, batches, notes, is_plain_text=is_plain_text)


def _locate(
    file: File, top: list[Record], kind: Kind, hints: Hints, must_descend: bool
) -> tuple[list[Path], Platform]:
    """Where the records are, and who wrote them. `top` is the file's first values."""
    if not must_descend:
        if platform := platforms.recognise(file, top):
            return [], platform
        if _are_records(top, kind, hints):
            return [], platforms.GENERIC
    lists = nesting.record_lists(top)
    for path, records in lists.items():
        if platform := platforms.recognise(file, records):
            return _with_siblings(path, lists, partial(_is_from, platform)), platform

    def score(path: Path) -> tuple[bool, int, int]:
        records = lists.get(path, top)
        columns = _scalar_columns(records)
        is_complete = kind.is_complete(columns, hints.columns)
        # Many values are more likely records than pages, unless a list in them has the columns.
        size = len(records) if is_complete or len(top) == 1 else int(not path)
        return is_complete, kind.count_known(columns, hints.columns) if is_complete else 0, size

    best = max([*lists, ()] if len(top) == 1 else [(), *lists], key=score)
    if must_descend and not best:
        limits.check(file.name, file.path.stat().st_size, limits.LINE_BYTES, json_values.TOO_LONG)
    if not best:
        return [], platforms.GENERIC

    def has_same_columns(other: list[Record]) -> bool:
        """A test set may lack the labels."""
        ours, theirs = set(_scalar_columns(lists[best])), set(_scalar_columns(other))
        return kind.is_complete(list(theirs), hints.columns) and (theirs <= ours or ours <= theirs)

    return _with_siblings(best, lists, has_same_columns), platforms.GENERIC


def _with_siblings(
    path: Path, lists: dict[Path, list[Record]], is_alike: Callable[[list[Record]], bool]
) -> list[Path]:
    """A file may split its records, as into `train` and `test`, or `ancestors` and `descendants`."""
    return [other for other in lists if other == path or (len(other) == len(path) and is_alike(lists[other]))]


def _is_from(platform: Platform, records: list[Record]) -> bool:
    return any(map(platform.matches, records))


def _are_records(top: list[Record], kind: Kind, hints: Hints) -> bool:
    """Not if they only seem so, as pages do that all say `"message": "ok"`."""
    roles = kind.recognise(_scalar_columns(top), hints.columns)
    if not set(kind.required) <= roles.keys():
        return False
    name = roles[kind.required[0]]
    is_varied = len({as_text(flatten(record).get(name)) for record in top}) > 1
    return is_varied or name in ("text", "full_text", *hints.columns.values())


def _scalar_columns(records: list[Record]) -> list[str]:
    fields = (field for record in records for field in flatten(record).items())
    return list(dict.fromkeys(name for name, value in fields if not isinstance(value, list | dict)))


@dataclass
class _Source:
    file: File
    paths: list[Path]
    platform: Platform
    is_large: bool

    def sample(self, as_edges: bool) -> list[Record]:
        return list(islice((item for _, item in self._items(as_edges) if isinstance(item, dict)), SAMPLE))

    def batches(self, as_edges: bool) -> Iterator[Batch]:
        items = self._items(as_edges)
        with json_values.checking_depth(self.file):
            while chunk := list(islice(items, _BATCH_ITEMS)):
                yield self._batch(chunk)

    def _batch(self, chunk: list[tuple[int, Item | Broken]]) -> Batch:
        rows = [item for _, item in chunk if isinstance(item, dict)]
        numbers = [number for number, item in chunk if isinstance(item, dict)]
        others = [item for _, item in chunk if not isinstance(item, dict)]
        names = dict.fromkeys(name for shape in dict.fromkeys(map(tuple, rows)) for name in shape)
        limits.check(self.file.name, len(names), limits.COLUMNS, _TOO_WIDE)
        cells = {name: _text_column(rows, name) for name in names}
        tables = {
            table: pd.DataFrame(
                [list(map(as_text, item)) for item in found], columns=form._fields, dtype="str"
            )
            for table, form in (("edges", Edge), ("deleted", Deleted), ("names", Name))
            if (found := [item for item in others if isinstance(item, form)])
        }
        broken = [item for item in others if isinstance(item, Broken)]
        return Batch(pd.DataFrame(cells, index=pd.Index(numbers, dtype="int64")), broken, tables)

    def _items(self, as_edges: bool) -> Iterator[tuple[int, Item | Broken]]:
        """With `as_edges` the edges are the rows, and posts are left out."""
        recent_edges: dict[str, None] = {}
        for number, record in self._records():
            for item in self._read(number, record):
                if type(item) is dict:
                    if not as_edges:
                        yield number, item
                elif isinstance(item, Edge):
                    if item.id and (item.id in recent_edges or item.id in self._deleted_edges):
                        continue  # a stream repeats some events after reconnecting
                    recent_edges[item.id] = None
                    if len(recent_edges) > 2 * _BATCH_ITEMS:
                        recent_edges = dict.fromkeys(list(recent_edges)[_BATCH_ITEMS:])
                    ends = {"source": item.source, "target": item.target, "relation": item.relation}
                    yield number, ends if as_edges else item
                elif isinstance(item, Deleted):
                    if item.is_post and not as_edges:
                        yield number, item
                else:
                    yield number, item

    @cached_property
    def _deleted_edges(self) -> set[str]:
        items = (item for number, record in self._records("delete") for item in self._read(number, record))
        return {item.id for item in items if isinstance(item, Deleted) and not item.is_post}

    def _records(self, containing: str = "") -> Iterator[tuple[int, Any]]:
        """Each with its line or place, or for the records of one object its place in their list."""
        if self.is_large:
            return enumerate(nesting.descend_large_object(self.file, self.paths), 1)
        values = json_values.values(self.file, containing)
        if not self.paths:
            return values
        found = (
            (number, record) for number, value in values for record in nesting.descend(value, self.paths)
        )
        if len(list(islice(json_values.values(self.file), 2))) > 1:
            return found
        return enumerate((record for _, record in found), 1)

    def _read(self, number: int, record: Any) -> list[Item] | list[Broken]:
        if not isinstance(record, dict):
            return [Broken(number, "not a complete JSON record", as_text(record))]
        try:
            if items := self.platform.rows(record):
                return items
            reason = "the record holds no post"
        except (KeyError, TypeError, AttributeError, IndexError, ValueError, OverflowError):
            reason = f"not a post in the file's format, {self.platform.name}"
        return [Broken(number, reason, as_text({name: record[name] for name in record if name != ENCLOSING}))]


def _text_column(rows: list[Record], name: str) -> pd.api.extensions.ExtensionArray:
    cells = [row.get(name) for row in rows]
    if not set(map(type, cells)) <= {str, NoneType}:
        cells = [cell if type(cell) is str else as_text(cell) for cell in cells]
    return pd.array(pa.array(cells, pa.large_string()).fill_null(""), "str")
