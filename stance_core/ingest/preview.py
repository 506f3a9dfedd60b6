"""How the start of a file would be read, and what the user must still say."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from stance_core.errors import InputError
from stance_core.ingest.columns import EDGES, KINDS, Kind, likeliest_kind
from stance_core.ingest.inputs import Input, input_name, table_openers
from stance_core.ingest.readers.reader import StanceCodesError
from stance_core.ingest.reading import COLUMNS, READERS
from stance_core.ingest.table import Hints, NothingToReadError, Table
from stance_core.wording import counted

_ROWS_CHECKED, _ROWS_SHOWN = 20_000, 50
_POST_COLUMNS = ["created_at", "author", "text", "target", "stance", "id"]


@dataclass
class Preview:
    kind: str
    format: str = ""
    columns: list[str] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    rows: pd.DataFrame = field(default_factory=pd.DataFrame)  # as read; after a problem, as in the file
    targets: list[str] = field(default_factory=list)
    codes: list[str] = field(default_factory=list)  # in the stance column, of unknown meaning
    notes: list[str] = field(default_factory=list)
    problem: str = ""
    can_be_settled: bool = False  # by giving another hint


def preview(given: Input, kind: str | None, hints: Hints, scratch: Path) -> Preview:
    result = Preview(kind or "posts")
    try:
        result.kind = kind or _guess_kind(given, hints, scratch)
        table = _first_table(given, KINDS[result.kind], hints, scratch)
        result.format, result.columns = table.format, table.columns
        result.roles = KINDS[result.kind].recognise(table.columns, {**table.roles, **hints.columns})
        result.rows = table.sample.head(_ROWS_SHOWN)
        _read(result, table, hints)
    except InputError as error:
        result.problem, result.can_be_settled = error.problem, bool(error.advice)
        result.codes = error.codes if isinstance(error, StanceCodesError) else []
    return result


def _read(result: Preview, table: Table, hints: Hints) -> None:
    reader, parts = READERS[result.kind](table, hints), []
    skipped, incomplete = Counter[str](), Counter[str]()
    for rows in reader:
        parts += [rows[result.kind][COLUMNS[result.kind]]] if result.kind in rows else []
        skipped.update(rows["skipped"].query("not kept")["reason"])
        incomplete.update(rows["skipped"].query("kept")["reason"])
        if reader.count > _ROWS_CHECKED:
            break
    reasons = skipped.most_common()
    if not sum(map(len, parts)):
        raise InputError(f"{table.name}: no {result.kind} in it. {'; '.join(dict(reasons)).capitalize()}")
    read = pd.concat(parts, ignore_index=True)
    result.rows = read.head(_ROWS_SHOWN)[_POST_COLUMNS if result.kind == "posts" else read.columns]
    if result.kind in ("posts", "labels"):
        result.targets = sorted(filter(None, read["target"].unique()))
    result.notes = [f"{counted(count, 'row')} will be skipped: {reason}." for reason, count in reasons]
    result.notes += [f"{counted(n, 'row')} will be kept, but {loss}." for loss, n in incomplete.items()]
    result.notes += reader.notes()


def _guess_kind(given: Input, hints: Hints, scratch: Path) -> str:
    for kind in KINDS.values():
        table = _first_table(given, kind, hints, scratch)
        # Two bare columns pass for edges, which a file of posts with unknown names should not.
        if (found := likeliest_kind(table.columns)) and (kind is not EDGES or len(table.columns) <= 3):
            return found.name
    return "posts"


def _first_table(given: Input, kind: Kind, hints: Hints, scratch: Path) -> Table:
    """The first table that has the columns of `kind`, or else the first that can be opened."""
    tables, problems = [], []
    for open_table in table_openers(given, kind, hints, scratch):
        try:
            tables.append(table := open_table())
        except NothingToReadError as error:
            problems.append(str(error))
        else:
            if kind.is_complete(table.columns, {**table.roles, **hints.columns}):
                return table
    if not tables:
        raise NothingToReadError(" ".join(problems[:3]) or f"{input_name(given)}: no {kind.name} in it.")
    return tables[0]
