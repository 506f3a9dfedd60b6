"""The tables in an input: a DataFrame, a file, or an archive of files."""

import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from stance_core.ingest import formats, layouts
from stance_core.ingest.archives import unpack
from stance_core.ingest.columns import Kind
from stance_core.ingest.files import File
from stance_core.ingest.table import Hints, Opener, Table
from stance_core.ingest.typed import frame_table

Input: TypeAlias = str | os.PathLike[str] | pd.DataFrame

_COMPANIONS = ("account.js", "note-tweet.js")


def input_name(given: Input) -> str:
    """A DataFrame goes by `frame.attrs["name"]` if it has one."""
    return given.attrs.get("name", "DataFrame") if isinstance(given, pd.DataFrame) else Path(given).name


def table_openers(given: Input, kind: Kind, hints: Hints, scratch: Path) -> Iterator[Opener]:
    """One for each table in `given`: an archive or a workbook may hold several."""
    for open_table in _openers(given, kind, hints, scratch):
        yield partial(_open, open_table, kind, hints)


def is_account_file(name: str) -> bool:
    """Whether this is a part of an X archive that only completes the account's other files."""
    return name.rpartition("/")[2] in _COMPANIONS


def _openers(given: Input, kind: Kind, hints: Hints, scratch: Path) -> Iterator[Opener]:
    if isinstance(given, pd.DataFrame):
        yield partial(frame_table, input_name(given), given)
        return
    path = Path(given).expanduser()
    files = unpack(path, scratch)
    beside = [File(name, path.with_name(name)) for name in _COMPANIONS if path.with_name(name).is_file()]
    companions = tuple(file for file in files if is_account_file(file.name)) or tuple(beside)
    for file in files:
        if not is_account_file(file.name):
            yield from formats.tables(
                replace(file, given_encoding=hints.encoding, companions=companions), kind, hints
            )


def _open(open_table: Opener, kind: Kind, hints: Hints) -> Table:
    return layouts.apply(open_table(), kind, hints)
