"""CSV and its relatives: any separator, with or without quoting."""

import csv
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from typing import NamedTuple

from stance_core.ingest import limits
from stance_core.ingest.columns import EDGES, Kind
from stance_core.ingest.files import File
from stance_core.ingest.formats import well_formed
from stance_core.ingest.grid import TOP_ROWS, Row, grid_table
from stance_core.ingest.table import Broken, Hints, NothingToReadError, Opener, Table

_ONE_COLUMN = "\x1f"  # a separator that no file uses
_FORMS = {",": "CSV", "\t": "TSV", ";": "CSV with semicolons", "|": "CSV with bars"}
_UNCLOSED = "a quote opens and does not close"
_MANY_UNCLOSED = 'many quotes open and do not close. Close them, and write a quote inside a value as "".'


def recognises(file: File) -> bool:
    return True


def tables(file: File, kind: Kind, hints: Hints) -> list[Opener]:
    return [partial(_table, file, kind, hints)]


def _table(file: File, kind: Kind, hints: Hints) -> Table:
    if len(re.findall(r"[\x00-\x08\x0e-\x1a]", file.start)) > 2 + len(file.start) / 50:
        raise NothingToReadError(f"{file.name}: not a readable table, JSON or graph. Save it as CSV.")
    csv.field_size_limit(limits.LINE_BYTES)
    top = list(islice(file.lines(), 4 * TOP_ROWS))
    dialect = _Dialect.of(top, _separator(top, kind, hints))
    # Commas and semicolons turn up in any text, so files that use them quote. Many others never do.
    quoted = dialect.separator in ",;" or (dialect.separator != " " and _uses_quotes(file, dialect))
    read = partial(_quoted_rows if quoted else _plain_rows, file, dialect)
    read_even = None if dialect.spaced else partial(well_formed.chunks, file, dialect.separator, quoted)
    table = grid_table(file.name, _FORMS.get(dialect.separator, "plain text"), read, kind, hints, read_even)
    return replace(table, notes=file.notes)


class _Dialect(NamedTuple):
    separator: str
    spaced: bool  # a space follows every separator, and is no part of the next cell

    @classmethod
    def of(cls, top: list[str], separator: str) -> "_Dialect":
        spaced = [line.count(separator) == line.count(f"{separator} ") for line in top if separator in line]
        return cls(separator, separator == " " or 2 * sum(spaced) > len(spaced))

    def rows(self, lines: Iterable[str], strict: bool) -> Iterator[Row]:
        return csv.reader(lines, delimiter=self.separator, strict=strict, skipinitialspace=self.spaced)


def _separator(lines: list[str], kind: Kind, hints: Hints) -> str:
    """The separator that gives the most known column names; failing that, the most rows of one width."""

    def score(separator: str) -> tuple[int, int]:
        rows: list[Row] = []
        with suppress(csv.Error):
            rows.extend(islice(_Dialect.of(lines, separator).rows(lines, strict=False), TOP_ROWS))
        if separator == " ":
            rows = [row for row in rows if row and not re.match("[#%]|.*[,;\t]", row[0])]
        headers = (row[: limits.COLUMNS] for row in rows if (len(row) > 1) != (separator == _ONE_COLUMN))
        known = max((kind.count_known(row, hints.columns) for row in headers), default=0)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return known, max(widths.values(), default=0)

    return max([_ONE_COLUMN, *_FORMS, *([" "] if kind is EDGES else [])], key=score)


def _uses_quotes(file: File, dialect: _Dialect) -> bool:
    """Whether the file has quotes, and they pair up without enclosing whole rows in one cell."""
    if not any('"' in piece for piece in file.text()):
        return False
    try:
        return not any(
            "\n" in cell and _holds_rows(cell, dialect.separator, position, len(row))
            for row in dialect.rows(file.lines(), strict=True)
            for position, cell in enumerate(row)
        )
    except csv.Error:
        return False


def _holds_rows(cell: str, separator: str, position: int, width: int) -> bool:
    """Whether the lines of a quoted cell would each be a whole row if its quotes were only text."""
    first, *_, last = (line.count(separator) for line in cell.split("\n"))
    return width > 1 and (first, last) == (width - 1 - position, position)


def _plain_rows(file: File, dialect: _Dialect, _: list[Broken]) -> Iterator[Row]:
    if dialect.separator == " ":
        return map(str.split, file.lines())
    return (line.rstrip("\r\n").split(dialect.separator) for line in file.lines())


def _quoted_rows(file: File, dialect: _Dialect, broken: list[Broken]) -> Iterator[Row]:
    return chain.from_iterable(_QuotedRows(file, dialect, broken).by_block())


class _QuotedRows:
    """A quote that never closes costs its row: the lines that it would swallow are read again."""

    def __init__(self, file: File, dialect: _Dialect, broken: list[Broken]) -> None:
        self._name, self._dialect, self._broken = file.name, dialect, broken
        self._blocks = file.line_blocks()
        self._pending: deque[str] = deque()
        self._number = self._width = 0  # of the last row
        self._reread, self._max_reread = 0, 3 * file.path.stat().st_size + limits.MB  # characters

    def by_block(self) -> Iterator[Iterable[Row]]:
        for block in self._blocks:
            try:
                rows = list(map(tuple, self._dialect.rows(block, strict=True)))  # tuples spare the collector
            except csv.Error:  # a faulty quote, or a row that goes on in the next block
                self._pending.extend(block)
                yield self._one_by_one()
            else:
                self._number, self._width = self._number + len(rows), len(rows[-1])
                yield rows

    def _one_by_one(self) -> Iterator[Row]:
        suspect = 0  # how many of the pending lines an unclosed quote took in
        while self._pending:
            self._number += 1
            record: list[str] = []
            row = self._next_row(record)
            if row is None:
                self._pending.extendleft(reversed(record[1:]))
                self._reread += sum(map(len, record))
                limits.check(self._name, self._reread, self._max_reread, _MANY_UNCLOSED)
                suspect, record = len(record), record[:1]
            # A short row there is the rest of a post that ran over several lines.
            if row is None or (suspect > 0 and 0 < len(row) < self._width):
                self._broken.append(Broken(self._number, _UNCLOSED, "".join(record)))
                row = []
            elif row and suspect <= 0:
                self._width = len(row)
            suspect -= len(record)
            yield row

    def _next_row(self, record: list[str]) -> Row | None:
        """None if a quote in it does not close. The lines that were read go into `record`."""
        at_end = False

        def lines() -> Iterator[str]:
            nonlocal at_end
            while self._pending or self._read_block():
                record.append(self._pending.popleft())
                yield record[-1]
            at_end = True

        try:
            return next(self._dialect.rows(lines(), strict=True))
        except csv.Error:
            is_stray_quote = len(record) == 1 or re.search(r'" +([,;]|$)', record[-1])
            if is_stray_quote and not at_end and sum(map(len, record)) < limits.LINE_BYTES:
                return next(self._dialect.rows(record, strict=False))
        return None

    def _read_block(self) -> bool:
        self._pending.extend(next(self._blocks, ()))
        return bool(self._pending)
