"""An input read to the end and checked, waiting on disk for the store to take it in one transaction."""

import hashlib
import tempfile
from collections import Counter
from contextlib import ExitStack
from dataclasses import asdict, dataclass, field
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from stance_core.errors import InputError
from stance_core.identity import text_keys
from stance_core.ingest.inputs import Input, input_name
from stance_core.ingest.reading import readers
from stance_core.ingest.table import Hints
from stance_core.vocabulary import PROBABILITIES
from stance_core.wording import counted

_TYPES = {
    "place": pa.int64(),
    "row": pa.int64(),
    **dict.fromkeys(("weight", *PROBABILITIES), pa.float32()),
    "level": pa.float64(),
    "text_key": pa.uint64(),
    **dict.fromkeys(("is_retweet", "kept"), pa.bool_()),
    **dict.fromkeys(("created_at", "labelled_at", "date"), pa.timestamp("us")),
}
_COLUMNS = {
    "posts": "place id author handle created_at text lang is_retweet extra target stance text_key",
    "links": "place relation other by",
    "edges": "source target relation weight",
    "events": "date title kind",
    "levels": "date region indicator level",
    "labels": "file row id text target stance coder origin labelled_at text_key p_favor p_against p_none",
    "authors": "author handle attributes",
    "skipped": "file row reason content kept",
    "names": "author handle",
    "deleted": "id",
}
_SCHEMAS = {
    table: pa.schema((name, _TYPES.get(name, pa.large_string())) for name in names.split())
    for table, names in _COLUMNS.items()
}


@dataclass
class Staged:
    """`folder` holds a Parquet file for each of `_COLUMNS`. Missing text is empty, not null."""

    kind: str
    name: str
    digest: str
    folder: Path
    rows: int = 0
    formats: list[str] = field(default_factory=list)
    columns: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    content: str = ""  # a digest of the bytes alone, whereas `digest` also covers the options
    options: dict[str, object] = field(default_factory=dict)

    def tables(self) -> dict[str, Path]:
        return {table: self.folder / f"{table}.parquet" for table in _COLUMNS}

    def name_annotator(self, name: str) -> None:
        """The same predictions under another annotator's name are another import."""
        self.options["name"] = name
        self.digest = hashlib.sha256(f"{self.digest} {name}".encode()).hexdigest()


def stage(given: Input, kind: str, hints: Hints, scratch: Path) -> Staged:
    staged = Staged(kind, input_name(given), "", Path(tempfile.mkdtemp(dir=scratch)))
    passed_over: list[str] = []
    reasons: Counter[str] = Counter()
    with ExitStack() as stack:
        writers = {
            table: stack.enter_context(
                pq.ParquetWriter(
                    path, _SCHEMAS[table], compression="none", use_dictionary=False, write_statistics=False
                )
            )
            for table, path in staged.tables().items()
        }
        for reader in readers(given, kind, hints, staged.folder, passed_over):
            for rows in reader:
                skipped = rows["skipped"]
                reasons.update(skipped["reason"][~skipped["kept"]].value_counts().to_dict())
                for table, frame in rows.items():
                    if "place" in frame.columns:  # each table of an input counts its posts from zero
                        frame["place"] += staged.rows
                    if "text" in frame.columns:
                        frame["text_key"] = text_keys(frame["text"].tolist())
                    if len(frame):
                        writers[table].write_table(pa.Table.from_pandas(frame, _SCHEMAS[table], False))
            staged.rows += reader.count
            staged.formats.append(reader.table.format)
            staged.columns = reader.roles | staged.columns
            staged.notes += reader.notes()
    if staged.rows == reasons.total():
        why = "; ".join(f"{reason} ({counted(count, 'row')})" for reason, count in reasons.most_common())
        raise InputError(f"{staged.name}: no {kind} in it{f': {why}' if why else ''}. Nothing was imported.")
    staged.notes += [f"Passed over {reason}" for reason in passed_over[:10]]
    staged.content, staged.digest = _digests(given, kind, hints)
    staged.options = {name: value for name, value in asdict(hints).items() if value not in (None, {})}
    return staged


def _digests(given: Input, kind: str, hints: Hints) -> tuple[str, str]:
    """Equal for the same content; and equal for the same content read the same way."""
    if isinstance(given, pd.DataFrame):
        content = hashlib.sha256(given.to_csv(index=False).encode())
    else:
        with Path(given).expanduser().open("rb") as stream:
            content = hashlib.file_digest(stream, "sha256")
    alone = content.hexdigest()
    content.update(repr((kind, asdict(hints))).encode())
    return alone, content.hexdigest()
