"""Writing the result of a query to a file of any size, in the format that its name asks for."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from stance_core import progress
from stance_core.atomic import replacing
from stance_core.errors import InputError, check_ending
from stance_core.ingest.spreadsheet import safe_csv
from stance_core.store.database import Store
from stance_core.store.pseudonyms import pseudonyms
from stance_core.store.scratch import scratch

Batches = Iterator[pa.Table]

_SHEET_ROWS, _CELL_CHARACTERS = 1_048_575, 32_767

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
    write = _WRITERS[check_ending(out, _WRITERS)]
    with scratch(store.folder) as folder:
        with store.read() as db:
            db.sql(query, params=[target_id]).write_parquet(str(folder / "rows.parquet"))
        with pq.ParquetFile(folder / "rows.parquet") as rows, replacing(out) as draft:
            count = rows.metadata.num_rows
            if write is _write_xlsx and count > _SHEET_ROWS:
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


def _with_text_times(batch: pa.Table) -> pd.DataFrame:
    frame = batch.to_pandas()
    for name in frame.select_dtypes("datetimetz"):
        written = frame[name].dt.tz_convert(None).astype("str").str.replace(" ", "T")
        frame[name] = (
            written.mask(written.str.len() == 10, written + "T00:00:00").str.replace(r"\.0+$", "", regex=True)
            + "Z"
        )
    return frame


def _write_csv(batches: Batches, path: Path) -> None:
    with path.open("wb") as out:
        for number, batch in enumerate(batches):
            out.write(safe_csv(_with_text_times(batch), header=number == 0))


def _write_jsonl(batches: Batches, path: Path) -> None:
    with path.open("w", encoding="utf-8", newline="") as out:
        for batch in filter(len, batches):
            out.write(_with_text_times(batch).to_json(orient="records", lines=True))


def _write_parquet(batches: Batches, path: Path) -> None:
    with pq.ParquetWriter(path, next(batches).schema, compression="zstd") as out:
        for batch in batches:
            out.write_table(batch)


def _write_xlsx(batches: Batches, path: Path) -> None:
    """Text goes into string cells, which a spreadsheet never runs."""
    import xlsxwriter

    with xlsxwriter.Workbook(path, {"in_memory": True}) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, next(batches).column_names)
        rows = (row for batch in batches for row in _with_text_times(batch).to_numpy(object).tolist())
        for number, row in enumerate(rows, 1):
            for position, value in enumerate(row):
                if isinstance(value, str) and len(value) > _CELL_CHARACTERS:
                    raise InputError(f"Post {row[0]} is too long for a cell. Export to .csv or .parquet.")
                if isinstance(value, str) and value.startswith("<r>"):  # xlsxwriter would take it for XML
                    sheet.write_rich_string(number, position, "<", "r", value[2:])
                elif isinstance(value, str):
                    sheet.write_string(number, position, value)
                elif pd.notna(value):
                    sheet.write_number(number, position, value)


_WRITERS: dict[str, Callable[[Batches, Path], None]] = {
    ".csv": _write_csv,
    ".jsonl": _write_jsonl,
    ".parquet": _write_parquet,
    ".xlsx": _write_xlsx,
}
