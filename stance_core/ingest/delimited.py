"""CSV and its relatives: any separator, with or without quoting."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice

from stance_core.errors import InputError
from stance_core.ingest import limits
from stance_core.ingest.columns import EDGES, Kind
from stance_core.ingest.files import File
from stance_core.ingest.grid import TOP_ROWS, Row, grid_table
from stance_core.ingest.table import Broken, Hints, Table

_ONE_COLUMN = "\x1f"  # a separator that no file uses
_FORMS = {",": "CSV", "\t": "TSV", ";": "CSV with semicolons", "|": "CSV with bars"}


def delimited_table(file: File, encoding: str, kind: Kind, hints: Hints) -> Table:
    csv.field_size_limit(limits.LINE_BYTES)
    separator = _separator(list(islice(file.lines(encoding), 4 * TOP_ROWS)), kind, hints)
    # Commas and semicolons turn up in any text, so files that use them quote. Many others never do.
    quoted = separator in ",;" or (separator != " " and _uses_quotes(file, encoding, separator))
    read = partial(_quoted_rows if quoted else _plain_rows, file, encoding, separator)
    return grid_table(file.name, _FORMS.get(separator, "plain text"), read, kind, hints)


def _reader(lines: Iterable[str], separator: str, strict: bool) -> Iterator[Row]:
    return csv.reader(lines, delimiter=separator, strict=strict, skipinitialspace=True)


def _separator(lines: list[str], kind: Kind, hints: Hints) -> str:
    """The one that reveals the most known column names; failing that, the most rows of one width."""

    def merit(separator: str) -> tuple[int, int]:
        rows: list[Row] = []
        with suppress(csv.Error):
            rows.extend(islice(_reader(lines, separator, strict=False), TOP_ROWS))
        if separator == " ":
            rows = [row for row in rows if row and not re.match("[#%]|.*[,;\t]", row[0])]
        headers = (row[: limits.COLUMNS] for row in rows if (len(row) > 1) != (separator == _ONE_COLUMN))
        likeness = max((kind.likeness(row, hints.columns) for row in headers), default=0)
        widths = Counter(len(row) for row in rows if len(row) > 1)
        return likeness, max(widths.values(), default=0)

    return max([_ONE_COLUMN, *_FORMS, *([" "] if kind is EDGES else [])], key=merit)


def _uses_quotes(file: File, encoding: str, separator: str) -> bool:
    """Not if reading it so would meet a stray quote, or would swallow whole rows into one cell."""
    if not any('"' in piece for piece in file.text(encoding)):
        return False
    try:
        return not any(
            "\n" in cell and cell.count(separator) >= max(len(row) - 1, 2 if len(row) != 2 else 1)
            for row in _reader(file.lines(encoding), separator, strict=True)
            for cell in row
        )
    except csv.Error:
        return False


def _plain_rows(file: File, encoding: str, separator: str, _: list[Broken]) -> Iterator[Row]:
    lines = file.lines(encoding)
    if separator == " ":
        return map(str.split, lines)
    return (line.rstrip("\r\n").split(separator) for line in lines)


def _quoted_rows(file: File, encoding: str, separator: str, broken: list[Broken]) -> Iterator[Row]:
    record: list[str] = []

    def lines() -> Iterator[str]:
        for line in file.lines(encoding):
            record.append(line)
            yield line

    reader, number = _reader(lines(), separator, strict=True), 0
    while True:
        try:
            for row in reader:
                number += 1
                record.clear()
                yield row
            return
        except csv.Error as error:
            number += 1
            if "limit" in str(error):
                raise InputError(
                    f"{file.name}, row {number}: a cell is over the limit of {limits.LINE_BYTES // limits.MB} MB."
                ) from error
            if len(record) > 1 and not re.search(f'" +({separator}|$)', record[-1].rstrip("\r\n")):
                raise InputError(
                    f"{file.name}, row {number}: a quote opens and does not close, which would swallow the rows "
                    'after it. Close it, and write a quote inside a value as "".'
                ) from error
            if "end of data" in str(error):
                broken.append(Broken(number, "the file ends inside a quoted value", record[0]))
                yield []
            else:
                yield next(_reader(record, separator, strict=False))
            record.clear()
