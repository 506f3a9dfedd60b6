"""Writing the result of a query to a file of any size, in the format that its name asks for."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from stance_core import progress
from stance_core.atomic import replacing
from stance_core.errors import InputError, check_ending
from stance_core.store.database import Store
from stance_core.store.pseudonyms import pseudonyms
from stance_core.store.scratch import scratch
from stance_core.store.table_files import SHEET_ROWS, WRITERS, Batches

POSTS = """
WITH members AS (
    SELECT target_id, post_id FROM target_posts
    UNION SELECT target_id, post_id FROM agreed_labels WHERE $1 IS NULL
)
SELECT p.id, author, created_at::TIMESTAMPTZ AS created_at, text, name AS target, stance, predicted,
       round(COLUMNS(['p_favor', 'p_against', 'p_none'])::DOUBLE, 6) AS '\\0'
FROM posts p LEFT JOIN members m ON m.post_id = p.id LEFT JOIN targets t ON t.id = m.target_id
LEFT JOIN agreed_labels l ON (l.target_id, l.post_id) = (m.target_id, m.post_id)
LEFT JOIN predictions r ON (r.target_id, r.post_id) = (m.target_id, m.post_id)
WHERE $1 IS NULL OR m.target_id = $1 ORDER BY m.target_id, p.rowid
"""
LABELS = """
SELECT post_id AS id, name AS target, stance, coder, origin,
       max(labelled_at)::TIMESTAMPTZ AS labelled_at, text
FROM labels JOIN targets t ON t.id = target_id JOIN posts p ON p.id = post_id
WHERE $1 IS NULL OR target_id = $1 GROUP BY ALL ORDER BY ALL
"""


def export(store: Store, query: str, target_id: int | None, out: Path, real_authors: bool) -> int:
    """Returns the number of rows. The workspace is locked only while they are copied aside."""
    write = WRITERS[check_ending(out, WRITERS)]
    with scratch(store.folder) as folder:
        with store.read() as db:
            db.select(query, [target_id]).write_parquet(str(folder / "rows.parquet"))
        with pq.ParquetFile(folder / "rows.parquet") as rows, replacing(out) as draft:
            count = rows.metadata.num_rows
            if write is WRITERS[".xlsx"] and count > SHEET_ROWS:
                raise InputError(f"{count:,} rows do not fit in a sheet. Export to .csv or .parquet.")
            batches = _batches(rows)
            write(batches if real_authors else (_pseudonymised(store, batch) for batch in batches), draft)
    return count


def _batches(rows: pq.ParquetFile) -> Batches:
    """At least one, so that an empty export still has its columns."""
    yield rows.schema_arrow.empty_table()
    for number, batch in enumerate(rows.iter_batches(50_000)):
        progress.report("Writing rows", number * 50_000, rows.metadata.num_rows)
        yield pa.Table.from_batches([batch])


def _pseudonymised(store: Store, batch: pa.Table) -> pa.Table:
    authors = batch["author"].combine_chunks().dictionary_encode()
    names = pa.array(pseudonyms(store, authors.dictionary.to_pylist()), batch["author"].type)
    return batch.set_column(batch.column_names.index("author"), "author", names.take(authors.indices))
