"""Tables whose cells have types: workbooks, Parquet files and DataFrames."""

import datetime
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import islice

import numpy as np
import orjson
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from stance_core import progress
from stance_core.errors import InputError
from stance_core.ingest import limits
from stance_core.ingest.columns import Kind
from stance_core.ingest.files import File
from stance_core.ingest.grid import Row, grid_table, unique_names, without_empty_rows
from stance_core.ingest.table import BATCH_BYTES, BATCH_ROWS, Batch, Broken, Hints, Table


def as_text(value: object) -> str:
    """A typed cell as it would be written. A float too large to be exact keeps its telltale exponent."""
    if isinstance(value, str):
        return value
    if value is None or value is pd.NA or value != value:
        return ""
    if isinstance(value, float):
        return f"{value:.15e}" if abs(value) >= 1e15 else repr(float(value)).removesuffix(".0")
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    if isinstance(value, list | dict):
        return orjson.dumps(value, default=str).decode() if value else ""
    return str(value)


def frame_table(name: str, frame: pd.DataFrame) -> Table:
    columns = unique_names([str(column) for column in frame.columns])

    def batches() -> Iterator[Batch]:
        for start in range(0, len(frame), BATCH_ROWS):
            yield _batch(frame.iloc[start : start + BATCH_ROWS], columns, start + 1)

    return Table(name, "DataFrame", columns, batches)


def parquet_table(file: File) -> Table:
    with _refusing(file, "Parquet"):
        metadata = pq.read_metadata(file.path)
        columns = unique_names(metadata.schema.to_arrow_schema().names)
    room = max(file.path.stat().st_size * limits.UNPACK_RATIO, limits.UNPACK_ALLOWANCE)

    def check(unpacked: int) -> None:
        if unpacked > room:
            raise InputError(f"{file.name}: unpacks to over {limits.UNPACK_RATIO} times its size, the limit.")

    def batches() -> Iterator[Batch]:
        done = unpacked = 0
        with _refusing(file, "Parquet"), pq.ParquetFile(file.path) as source:
            # The stated size counts a repeated value once, so the rows are weighed as they come too.
            row_bytes = max((part.nbytes for part in islice(source.iter_batches(1), 3)), default=0)
            for part in source.iter_batches(min(BATCH_BYTES // (row_bytes + 1) + 1, BATCH_ROWS)):
                check(unpacked := unpacked + part.nbytes)
                progress.report(f"Reading {file.name}", done, metadata.num_rows)
                yield _batch(
                    part.to_pandas(integer_object_nulls=True, ignore_metadata=True), columns, done + 1
                )
                done += len(part)

    check(sum(metadata.row_group(n).total_byte_size for n in range(metadata.num_row_groups)))
    return Table(file.name, "Parquet", columns, batches)


def workbook_tables(file: File, kind: Kind, hints: Hints) -> list[Callable[[], Table]]:
    """One for each sheet, opened when called."""
    with _refusing(file, "workbook"), file.path.open("rb") as stream:
        _check_extent(file)
        workbook = CalamineWorkbook.from_filelike(stream)

    def table(title: str) -> Table:
        with _refusing(file, "workbook"):
            sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
        name = f"{file.name}, sheet {title}" if len(workbook.sheet_names) > 1 else file.name
        return grid_table(name, "workbook", partial(_sheet_rows, sheet), kind, hints)

    return [partial(table, title) for title in workbook.sheet_names]


def _check_extent(file: File) -> None:
    """A small file can ask for all the memory there is.

    A sheet is loaded as a full rectangle, and a text that is stored once is copied into each of its cells.
    """
    if not zipfile.is_zipfile(file.path):
        return
    with zipfile.ZipFile(file.path) as archive:
        sizes = _shared_text_sizes(archive)
        for name in archive.namelist():
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                continue
            rows = columns = text_bytes = 0
            with archive.open(name) as sheet:
                while block := sheet.read(limits.MB):
                    for letters in set(re.findall(rb' r="([A-Z]{1,3})\d+"[^<>/]*>', block)):
                        columns = max(columns, sum((c - 64) * 26**n for n, c in enumerate(letters[::-1])))
                    rows = max([rows, *map(int, re.findall(rb'row r="(\d{1,9})"[^<>/]*>', block))])
                    shared = map(int, re.findall(rb' t="s"[^<>]*>\s*<(?:\w+:)?v>(\d{1,9})<', block))
                    text_bytes += sum(sizes[number] for number in shared if number < len(sizes))
            if text_bytes > limits.WHOLE_FILE_BYTES:
                raise InputError(
                    f"{file.name}: a sheet holds over {limits.WHOLE_FILE_BYTES // limits.MB:,} MB of text. "
                    "Save it as CSV."
                )
            if rows * columns > limits.SHEET_CELLS:
                raise InputError(
                    f"{file.name}: a sheet spans over {limits.SHEET_CELLS:,} cells. Save it as CSV."
                )


def _shared_text_sizes(archive: zipfile.ZipFile) -> list[int]:
    """The bytes of each text that cells refer to by its number."""
    parts = (name for name in archive.namelist() if name.lower() == "xl/sharedstrings.xml")
    texts = b"".join(map(archive.read, parts))
    starts = [found.start() for found in re.finditer(rb"<(?:\w+:)?si\b", texts)]
    return np.diff([*starts, len(texts)]).tolist()


def _sheet_rows(sheet: CalamineSheet, _: list[Broken]) -> Iterator[Row]:
    return ([as_text(cell) for cell in row] for row in (sheet.iter_rows() if sheet.height else ()))


def _batch(frame: pd.DataFrame, columns: list[str], first: int) -> Batch:
    cells = {name: _text_column(column) for name, (_, column) in zip(columns, frame.items(), strict=True)}
    return Batch(without_empty_rows(pd.DataFrame(cells, index=pd.RangeIndex(first, first + len(frame)))), [])


def _text_column(column: pd.Series) -> pd.api.extensions.ExtensionArray:
    if isinstance(column.dtype, pd.StringDtype) or column.dtype.kind in "iuM":
        return column.astype("str").fillna("").array
    cells = (cell.tolist() if isinstance(cell, np.ndarray) else cell for cell in column.to_numpy(object))
    return pd.array([as_text(cell) for cell in cells], "str")


@contextmanager
def _refusing(file: File, form: str) -> Iterator[None]:
    try:
        yield
    except (CalamineError, pa.ArrowException, zipfile.BadZipFile, OSError, ValueError) as error:
        raise InputError(f"{file.name}: cannot be read as a {form} file ({error}). Save it again.") from error
