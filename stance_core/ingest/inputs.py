"""The tables in an input: a DataFrame, a file, or an archive of files."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from stance_core.ingest import formats
from stance_core.ingest.archives import unpack
from stance_core.ingest.columns import Kind
from stance_core.ingest.files import File
from stance_core.ingest.table import Hints, Opener
from stance_core.ingest.typed import frame_table

Input: TypeAlias = str | os.PathLike[str] | pd.DataFrame


def input_name(given: Input) -> str:
    """A DataFrame goes by `frame.attrs["name"]` if it has one."""
    return given.attrs.get("name", "DataFrame") if isinstance(given, pd.DataFrame) else Path(given).name


def table_openers(given: Input, kind: Kind, hints: Hints, scratch: Path) -> Iterator[Opener]:
    """One for each table in `given`: an archive or a workbook may hold several."""
    if isinstance(given, pd.DataFrame):
        yield partial(frame_table, input_name(given), given)
        return
    path = Path(given).expanduser()
    files = unpack(path, scratch)
    owner = _archive_owner([*files, File("account.js", path.with_name("account.js"))])
    for file in files:
        if not is_account_file(file.name):
            yield from formats.tables(replace(file, given_encoding=hints.encoding, owner=owner), kind, hints)


def is_account_file(name: str) -> bool:
    """Whether this is the file of an X archive that names the account."""
    return name.rpartition("/")[2] == "account.js"


def _archive_owner(files: Sequence[File]) -> str:
    heads = (file.head(10_000) for file in files if is_account_file(file.name) and file.path.is_file())
    match = re.search(rb'"accountId"\s*:\s*"(\d+)"', next(heads, b""))
    return match[1].decode() if match else ""
