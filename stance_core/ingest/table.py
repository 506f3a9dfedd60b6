"""The form that every file format is read into: a table of text cells, in batches."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd

from stance_core.errors import InputError, check_options

BATCH_ROWS = 50_000
BATCH_BYTES = 16 << 20
SAMPLE_ROWS = 100
MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "nat", "<na>", "-", "?", "\\n")  # in lower case


@dataclass(frozen=True)
class Hints:
    """The options of an import."""

    target: str | None = None
    relation: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)  # role: column, or "" for none
    stances: Mapping[str, str] = field(default_factory=dict)  # code: stance, or "" for unlabelled
    day_first: bool | None = None
    time_zone: str | None = None  # of times that name none
    encoding: str | None = None
    no_header: bool = False

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> "Hints":
        """From keyword arguments, where `None` means that the user did not say."""
        check_options(given, [option.name for option in fields(cls)])
        try:
            "".encode(name := given.get("encoding") or "utf-8")
        except LookupError:
            raise InputError(f'No encoding "{name}". Use a name such as utf-8 or cp1252.') from None
        return cls(**{option: value for option, value in given.items() if value is not None})


class Broken(NamedTuple):
    """A row that could not be split into cells."""

    row: int
    reason: str
    content: str


class Batch(NamedTuple):
    cells: pd.DataFrame  # text, "" where empty; indexed by the row's number in its file
    broken: list[Broken]
    others: Mapping[str, pd.DataFrame] = {}  # what is no row of the table: "edges", "deleted" and "names"


@dataclass(frozen=True)
class Table:
    name: str
    format: str
    columns: list[str]
    batches: Callable[[], Iterator[Batch]]  # each call starts again from the top
    notes: tuple[str, ...] = ()
    roles: Mapping[str, str] = field(default_factory=dict)  # role: column, where the format settles it
    is_plain_text: bool = False  # whether what looks like HTML in a post is its author's own text

    @cached_property
    def sample(self) -> pd.DataFrame:
        """The first rows."""
        batches = (batch.cells.head(SAMPLE_ROWS) for batch in self.batches() if len(batch.cells))
        return next(batches, pd.DataFrame(columns=self.columns, dtype="str"))


Opener = Callable[[], Table]  # opens one table of a file, or raises `NothingToReadError`


class NothingToReadError(InputError):
    """A file or sheet holds something else. Inside an archive or a workbook it is passed over."""
