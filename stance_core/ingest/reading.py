"""Reading a whole input: a DataFrame, a file, a workbook or an archive of many files."""

import logging
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd

from stance_core.ingest.inputs import Input, input_name, table_openers
from stance_core.ingest.readers.authors import AuthorReader
from stance_core.ingest.readers.edges import EdgeReader
from stance_core.ingest.readers.events import EventReader
from stance_core.ingest.readers.labels import LabelReader
from stance_core.ingest.readers.levels import LevelReader
from stance_core.ingest.readers.posts import PostReader
from stance_core.ingest.readers.predictions import PredictionReader
from stance_core.ingest.readers.reader import Reader
from stance_core.ingest.table import Hints, NothingToReadError
from stance_core.wording import counted

_log = logging.getLogger(__name__)

# What `read_posts`, `read_edges` and a preview show of each kind.
COLUMNS = {
    "posts": ["id", "author", "created_at", "text", "target", "stance"],
    "edges": ["source", "target", "relation", "weight"],
    "events": ["date", "title", "kind"],
    "authors": ["author", "handle", "attributes"],
    "labels": ["id", "target", "stance", "coder"],
}
_READERS = (PostReader, EdgeReader, EventReader, LabelReader, AuthorReader, LevelReader, PredictionReader)
READERS = {reader.kind.name: reader for reader in _READERS}


def readers(given: Input, kind: str, hints: Hints, scratch: Path, passed_over: list[str]) -> Iterator[Reader]:
    """A reader for each table of this kind in `given`. Why others were not read goes into `passed_over`."""
    reader_class, found = READERS[kind], False
    errors: dict[str, NothingToReadError] = {}  # the first of each, whichever table it names
    for open_table in table_openers(given, reader_class.kind, hints, scratch):
        try:
            reader = reader_class(open_table(), hints)
        except NothingToReadError as error:
            passed_over.append(str(error))
            errors.setdefault(error.problem.partition(": ")[2], error)
        else:
            found = True
            yield reader
    if not found and len(errors) == 1:
        raise errors.popitem()[1]
    if not found:
        problems = " ".join(map(str, islice(errors.values(), 5)))
        raise NothingToReadError(problems or f"{input_name(given)}: no {kind} in it.")


def read_posts(file: Input, target: str | None = None, **hints: Any) -> pd.DataFrame:
    """The rows of a file of posts, stored nowhere: id, author, created_at (UTC), text, target, stance.

    A missing value is NaN. A row that repeats another whole is dropped, and a different post with an id
    already seen gets a suffix. `hints` are those of `Workspace.import_posts`.
    """
    posts = _read(file, "posts", target=target, **hints).drop_duplicates(ignore_index=True)
    version = posts.groupby(["id", "author", "text"], sort=False).ngroup().groupby(posts["id"]).rank("dense")
    posts["id"] = posts["id"].mask(version > 1, posts["id"] + "~" + version.astype(int).astype("str"))
    optional = ["author", "target", "stance"]
    posts[optional] = posts[optional].mask(posts[optional] == "")
    return posts


def read_edges(file: Input, relation: str | None = None, **hints: Any) -> pd.DataFrame:
    """The rows of a file of edges, stored nowhere: source, target, relation, weight."""
    return _read(file, "edges", relation=relation, **hints)


def _read(given: Input, kind: str, **options: Any) -> pd.DataFrame:
    hints, columns = Hints.of(options), COLUMNS[kind]
    parts, skipped, deleted = [], Counter[tuple[str, bool]](), list[str]()
    with tempfile.TemporaryDirectory() as scratch:
        for rows in chain.from_iterable(readers(given, kind, hints, Path(scratch), [])):
            parts += [rows[kind][columns]] if kind in rows else []
            skipped.update(rows["skipped"][["reason", "kept"]].itertuples(index=False, name=None))
            deleted += rows["deleted"]["id"].tolist() if "deleted" in rows else []
    for (reason, kept), count in skipped.items():
        message = "%s: kept %s, but %s." if kept else "%s: skipped %s: %s."
        _log.warning(message, input_name(given), counted(count, "row"), reason)
    read = pd.concat(parts, ignore_index=True) if parts else pd.DataFrame(columns=columns, dtype="str")
    return read[~read["id"].isin(deleted)] if deleted else read
