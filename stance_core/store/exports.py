"""Writing posts or labels to a file of any size, in the format that its name asks for."""

from collections.abc import Callable, Collection
from pathlib import Path

import duckdb
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from stance_core import progress
from stance_core.atomic import replacing
from stance_core.errors import InputError, check_ending
from stance_core.ingest.columns import POSTS
from stance_core.store import extras
from stance_core.store.connection import Connection
from stance_core.store.database import Store
from stance_core.store.pseudonyms import masked, pseudonyms_of_names
from stance_core.store.scratch import scratch
from stance_core.store.table_files import SHEET_ROWS, WRITERS, Batches

_COLUMNS = "id author created_at text target stance predicted p_favor p_against p_none".split()  # noqa: SIM905
_POSTS = """
WITH members AS (
    SELECT target_id, post_id FROM target_posts
    UNION SELECT target_id, post_id FROM agreed_labels WHERE $1 IS NULL
)
SELECT p.id, author, created_at::TIMESTAMPTZ AS created_at, text, name AS target, stance, predicted,
       round(COLUMNS(['p_favor', 'p_against', 'p_none'])::DOUBLE, 6) AS '\\0' {more}
FROM posts p LEFT JOIN members m ON m.post_id = p.id LEFT JOIN targets t ON t.id = m.target_id
LEFT JOIN agreed_labels l ON (l.target_id, l.post_id) = (m.target_id, m.post_id)
LEFT JOIN predictions r ON (r.target_id, r.post_id) = (m.target_id, m.post_id)
LEFT JOIN described_authors USING (author) LEFT JOIN communities USING (author)
WHERE $1 IS NULL OR m.target_id = $1 ORDER BY m.target_id, p.rowid
"""
_LABELS = """
SELECT post_id AS id, name AS target, stance, coder, origin,
       max(labelled_at)::TIMESTAMPTZ AS labelled_at, text
FROM current_labels JOIN targets t ON t.id = target_id JOIN posts p ON p.id = post_id
WHERE $1 IS NULL OR target_id = $1 GROUP BY ALL ORDER BY ALL
"""


def export_posts(
    store: Store, target_id: int | None, communities: pd.DataFrame, out: Path, real_authors: bool
) -> int:
    """`communities` has `author` and `community`. If it is empty, the file has no such column."""
    headers = _headers(
        store.look_up(extras.columns), [*_COLUMNS, *(["community"] if len(communities) else [])]
    )
    more = [", community"] if len(communities) else []
    for name, header in headers.items():
        quoted = header.replace('"', '""')
        more.append(f', {extras.VALUE(duckdb.ConstantExpression(extras.pointer(name)))} AS "{quoted}"')

    def select(db: Connection) -> duckdb.DuckDBPyRelation:
        db.register(
            "communities",
            pa.Table.from_pandas(communities, pa.schema({"author": "string", "community": "string"})),
        )
        return db.select(_POSTS.format(more="".join(more)), [target_id])

    if real_authors:
        return _export(store, select, out)
    names = {"author", *(headers[name] for name in store.look_up(extras.identifying))}
    return _export(store, select, out, names, texts={"id", "text", *headers.values()} - names)


def export_labels(store: Store, target_id: int | None, out: Path, real_authors: bool) -> int:
    return _export(
        store, lambda db: db.select(_LABELS, [target_id]), out, texts=() if real_authors else ("id", "text")
    )


def _headers(imported: list[str], taken: list[str]) -> dict[str, str]:
    """An imported column is renamed if it would clash with one of ours, or take a role on importing again."""
    headers: dict[str, str] = {}
    for name in imported:
        header, used = name, {used.lower() for used in (*taken, *headers.values())}
        while header.lower() in used or POSTS.recognise([*taken, header], {}) != POSTS.recognise(taken, {}):
            header += " (imported)"
        headers[name] = header
    return headers


def _export(
    store: Store,
    select: Callable[[Connection], duckdb.DuckDBPyRelation],
    out: Path,
    names: Collection[str] = (),
    texts: Collection[str] = (),
) -> int:
    """Returns the number of rows. The workspace is locked only while they are copied aside.

    The columns `names` hold accounts, and `texts` may mention some. Both get pseudonyms.
    """
    write = WRITERS[check_ending(out, WRITERS)]
    with scratch(store.folder) as folder:
        with store.read() as db:
            select(db).write_parquet(str(folder / "rows.parquet"))
        with pq.ParquetFile(folder / "rows.parquet") as rows, replacing(out) as draft:
            count = rows.metadata.num_rows
            if write is WRITERS[".xlsx"] and count > SHEET_ROWS:
                raise InputError(f"{count:,} rows do not fit in a sheet. Export to .csv or .parquet.")
            write((_pseudonymised(store, batch, names, texts) for batch in _batches(rows)), draft)
    return count


def _batches(rows: pq.ParquetFile) -> Batches:
    """At least one, so that an empty export still has its columns."""
    yield rows.schema_arrow.empty_table()
    for number, batch in enumerate(rows.iter_batches(50_000)):
        progress.report("Writing rows", number * 50_000, rows.metadata.num_rows)
        yield pa.Table.from_batches([batch])


def _pseudonymised(store: Store, batch: pa.Table, names: Collection[str], texts: Collection[str]) -> pa.Table:
    for name in (*names, *texts):
        cells = batch[name].combine_chunks().dictionary_encode()
        values = cells.dictionary.to_pylist()
        values = (
            list(map(pseudonyms_of_names(store, values).get, values))
            if name in names
            else masked(store, values)
        )
        batch = batch.set_column(
            batch.column_names.index(name), name, pa.array(values, batch[name].type).take(cells.indices)
        )
    return batch
