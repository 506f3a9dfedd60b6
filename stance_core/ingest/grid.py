"""Rows of cells, from delimited text or a sheet: finding the header and the table below it."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import islice

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from stance_core.ingest import limits
from stance_core.ingest.columns import EDGES, Kind
from stance_core.ingest.table import BATCH_BYTES, BATCH_ROWS, Batch, Broken, Hints, NothingToReadError, Table

Row = Sequence[str]
TOP_ROWS = 60  # how far down a header is looked for

_TOO_WIDE = "more cells than the header has: a separator inside a value needs quotes around the value"
_SENTIMENT140 = ["sentiment", "id", "created_at", "query", "author", "text"]


class UnevenError(Exception):
    """The rows from here on must be read one by one."""


def grid_table(
    name: str,
    form: str,
    read: Callable[[list[Broken]], Iterator[Row]],
    kind: Kind,
    hints: Hints,
    read_even: Callable[[int, int], Iterator[pa.Table]] | None = None,
) -> Table:
    """`read` yields every row, and for one that it cannot split adds to the list and yields no cells.

    `read_even(above, width)` is a quicker way to the rows below the header, until it raises `UnevenError`.
    """
    top = [[cell.strip() for cell in row] for row in islice(read([]), TOP_ROWS)]
    if not any(map(any, top)):
        raise NothingToReadError(f"{name}: it is empty.")
    limits.check(name, max(map(len, top)), limits.COLUMNS, "over the limit of {n} columns.")
    start, header = _header(top, kind, hints)
    columns = unique_names(header)

    def batches() -> Iterator[Batch]:
        first = start + 1
        if read_even:
            with suppress(UnevenError):
                for part in read_even(start, len(columns)):
                    yield Batch(_cells(part.columns, first, header, columns), [])
                    first += len(part)
                return
        yield from one_by_one(first)

    def one_by_one(first: int) -> Iterator[Batch]:
        broken: list[Broken] = []
        rows, size = islice(read(broken), first - 1, None), 100
        # As tuples, which the garbage collector soon stops visiting: a third less time for short rows.
        while chunk := list(map(tuple, islice(rows, size))):
            batch = _to_batch(chunk, first, header, columns)
            yield Batch(batch.cells, [row for row in broken if row.row > start] + batch.broken)
            broken.clear()
            first += len(chunk)
            row_bytes = batch.cells.memory_usage().sum() / len(chunk) + 50 * len(columns)
            size = int(min(max(BATCH_BYTES / row_bytes, 10), BATCH_ROWS, size * 30))

    return Table(name, form, columns, batches)


def unique_names(header: Sequence[str]) -> list[str]:
    """A column with no name goes by its position, and so does the second of two with one name."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = cell.strip() or str(position)
        while name in names:
            name = f"{name} ({position})"
        names[name] = None
    return list(names)


def _header(top: Sequence[Row], kind: Kind, hints: Hints) -> tuple[int, Row]:
    """The number of rows above the data, and the columns' names."""
    filled = [n for n, row in enumerate(top) if any(row)]
    body = [n for n in filled if not top[n][0].startswith(("#", "%"))] or filled
    widths = Counter(len(top[n]) for n in reversed(body))
    width = widths.most_common(1)[0][0]
    first = next(n for n in body if len(top[n]) == width)

    def score(n: int) -> tuple[bool, int, bool]:
        row = top[n]
        return kind.is_complete(row, hints.columns), kind.count_known(row, hints.columns), len(row) >= width

    if not hints.no_header:
        best = max(filled, key=score)
        complete, known, _ = score(best)
        if complete or (known and best <= first) or known > 1:
            return best + 1, top[best]
    if width == 6 and re.fullmatch(r"[024],[^,]*,\w{3} \w{3} .* \d{4}", ",".join(top[first][:3])):
        return first, _SENTIMENT140
    if kind is EDGES and (hints.no_header or _is_edge(top[first], [top[n] for n in body if n > first])):
        third = _third_role(top[first][2]) if width == 3 else ""
        return first, ["source", "target", third, *[""] * width][:width]
    return (first, [""] * width) if hints.no_header else (first + 1, top[first])


def _is_edge(row: Row, below: Sequence[Row]) -> bool:
    """Whether the first row of an edge list is an edge and not a header."""
    ends = row[:2]
    known = {cell for other in below for cell in other[:2]}
    if known and all(map(str.isdigit, known)):
        return all(map(str.isdigit, ends))
    return all(end[-1:].isdigit() for end in ends) or bool(known.intersection(ends))


def _third_role(cell: str) -> str:
    """A temporal edge list has seconds since 1970 there, which are no weight."""
    return "relation" if cell.isalpha() else "time" if re.fullmatch(r"\d{9,}|\d{4}-.*", cell) else "weight"


def _to_batch(rows: list[tuple[str, ...]], first: int, header: Row, columns: list[str]) -> Batch:
    """Pad short rows, and set aside those with too many cells."""
    width, broken = len(columns), []
    lengths = np.fromiter(map(len, rows), int, len(rows))
    for n in np.flatnonzero(lengths != width).tolist():
        row = rows[n]
        if any(cell.strip() for cell in row[width:]):
            broken.append(Broken(first + n, _TOO_WIDE, " | ".join(row)))
            row = ()
        rows[n] = (row + ("",) * width)[:width]
    lists = pa.array(rows, pa.list_(pa.large_string(), width))
    return Batch(_cells([pc.list_element(lists, n) for n in range(width)], first, header, columns), broken)


def _cells(arrays: list[pa.Array], first: int, header: Row, columns: list[str]) -> pd.DataFrame:
    """Numbered from `first`, without empty rows and repeats of the header."""
    cells = pd.DataFrame(
        {name: pd.array(values, "str") for name, values in zip(columns, arrays, strict=True)},
        index=pd.RangeIndex(first, first + len(arrays[0])),
    )
    return without_rows(without_rows(cells, header), [""] * len(columns))


def without_rows(cells: pd.DataFrame, values: Row) -> pd.DataFrame:
    """`cells` without the rows that hold just these `values`, apart from spaces."""
    equal = cells.index
    for name, value in zip(cells.columns, values, strict=True):
        equal = equal[cells[name].loc[equal].str.strip() == value] if len(equal) else equal
    return cells.drop(equal) if len(equal) else cells
