"""Reading a whole input: a DataFrame, a file, a workbook or an archive of many files."""

import logging
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import pandas as pd

from stance_core.ingest.inputs import Input, input_name, is_account_file, table_openers
from stance_core.ingest.readers.authors import AuthorReader
from stance_core.ingest.readers.edges import EdgeReader
from stance_core.ingest.readers.events import EventReader
from stance_core.ingest.readers.labels import LabelReader
from stance_core.ingest.readers.posts import PostReader
from stance_core.ingest.readers.reader import Reader
from stance_core.ingest.table import Hints, NothingToReadError
from stance_core.wording import counted

READERS = {
    reader.kind.name: reader for reader in (PostReader, EdgeReader, EventReader, LabelReader, AuthorReader)
}


def readers(given: Input, kind: str, hints: Hints, scratch: Path, passed_over: list[str]) -> Iterator[Reader]:
    """A reader for each table of this kind in `given`. Why others were not read goes into `passed_over`."""
    reader_class, found = READERS[kind], False
    for open_table in table_openers(given, reader_class.kind, hints, scratch):
        try:
            reader = reader_class(open_table(), hints)
        except NothingToReadError as error:
            if not is_account_file(str(error).partition(":")[0]):
                passed_over.append(str(error))
        else:
            found = True
            yield reader
    if not found:
        raise NothingToReadError(
            " ".join(passed_over[:5]) or "account.js holds no posts or edges of its own."
        )


def read_posts(file: Input, target: str | None = None, **hints: Any) -> pd.DataFrame:
    """The rows of a file of posts, stored nowhere: id, author, created_at (UTC), text, target, stance.

    A missing value is NaN. A row that repeats another whole is dropped, and a different post with an id
    already seen gets a suffix. `hints` are those of `Workspace.import_posts`.
    """
    columns = ["id", "author", "created_at", "text", "target", "stance"]
    posts = _read(file, "posts", Hints.of({"target": target, **hints}), columns).drop_duplicates(
        ignore_index=True
    )
    version = posts.groupby(["id", "author", "text"], sort=False).ngroup().groupby(posts["id"]).rank("dense")
    posts["id"] = posts["id"].mask(version > 1, posts["id"] + "~" + version.astype(int).astype("str"))
    return posts.replace({name: {"": None} for name in ("author", "target", "stance")}).astype(
        dict.fromkeys(("author", "target", "stance"), "str")
    )


def read_edges(file: Input, relation: str | None = None, **hints: Any) -> pd.DataFrame:
    """The rows of a file of edges, stored nowhere: source, target, relation, weight."""
    return _read(
        file, "edges", Hints.of({"relation": relation, **hints}), ["source", "target", "relation", "weight"]
    )


def _read(given: Input, kind: str, hints: Hints, columns: list[str]) -> pd.DataFrame:
    parts, skipped = [], Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        for rows in chain.from_iterable(readers(given, kind, hints, Path(scratch), [])):
            parts += [rows[kind][columns]] if kind in rows else []
            skipped.update(rows["skipped"]["reason"])
    for reason, count in skipped.items():
        logging.getLogger(__name__).warning(
            "%s: skipped %s: %s.", input_name(given), counted(count, "row"), reason
        )
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=columns, dtype="str")
