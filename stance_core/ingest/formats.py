"""Telling a file's format from its content, whatever it is called."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from stance_core.ingest import graphs, records, sheets
from stance_core.ingest.columns import Kind
from stance_core.ingest.delimited import delimited_table
from stance_core.ingest.files import File, unpack
from stance_core.ingest.table import Hints, NothingToReadError, Table

Source: TypeAlias = str | os.PathLike[str] | pd.DataFrame

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def source_name(source: Source) -> str:
    """A DataFrame goes by `frame.attrs["name"]` if it has one."""
    return source.attrs.get("name", "DataFrame") if isinstance(source, pd.DataFrame) else Path(source).name


def table_openers(source: Source, kind: Kind, hints: Hints, scratch: Path) -> Iterator[Callable[[], Table]]:
    """One for each table in `source`: an archive or a workbook may hold several."""
    if isinstance(source, pd.DataFrame):
        yield partial(sheets.frame_table, source_name(source), source)
        return
    path = Path(source).expanduser()
    files = unpack(path, scratch)
    if not files:
        raise NothingToReadError(f"{path.name}: it is empty.")
    owner = _archive_owner([*files, File("account.js", path.with_name("account.js"))])
    for file in files:
        if file.head().startswith(_WORKBOOKS):
            yield from sheets.workbook_tables(file, kind, hints)
        elif file.head(4) == b"PAR1":
            yield partial(sheets.parquet_table, file)
        else:
            yield partial(_text_table, file, kind, hints, owner)


def is_account_file(name: str) -> bool:
    """The file of an X archive that says whose the others are."""
    return name.rpartition("/")[2] == "account.js"


def _archive_owner(files: Sequence[File]) -> str:
    heads = (file.head(10_000) for file in files if is_account_file(file.name) and file.path.is_file())
    match = re.search(rb'"accountId"\s*:\s*"(\d+)"', next(heads, b""))
    return match[1].decode() if match else ""


def _text_table(file: File, kind: Kind, hints: Hints, owner: str) -> Table:
    encoding = hints.encoding or file.encoding()
    if encoding.lower() in ("utf-8", "utf8", "ascii"):
        encoding = "utf-8-sig"
    start = next(file.text(encoding), "")[:10_000]
    if len(re.findall(r"[\x00-\x08\x0e-\x1a]", start)) > 2 + len(start) / 50:
        raise NothingToReadError(
            f"{file.name}: not a table, JSON or a graph that can be read. Save it as CSV."
        )
    if graphs.is_graph(start):
        return graphs.graph_table(file, start)
    if records.is_json(start):
        table = records.json_table(file, encoding, owner)
    else:
        table = delimited_table(file, encoding, kind, hints)
    if hints.encoding or encoding.lower().startswith("utf"):
        return table
    return replace(
        table, notes=(f"Not Unicode: read as {encoding}. If letters look wrong, name the encoding.",)
    )
