"""Batches of rows to a file. To add a format, write its function and list it in `WRITERS`."""

from collections.abc import Callable, Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from stance_core.errors import InputError
from stance_core.ingest.spreadsheet import safe_csv

Batches = Iterator[pa.Table]
SHEET_ROWS, _CELL_CHARACTERS = 1_048_575, 32_767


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


WRITERS: dict[str, Callable[[Batches, Path], None]] = {
    ".csv": _write_csv,
    ".jsonl": _write_jsonl,
    ".parquet": _write_parquet,
    ".xlsx": _write_xlsx,
}
