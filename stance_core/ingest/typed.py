"""Cells that have types, from a DataFrame, a Parquet file, a sheet or JSON, as text."""

import datetime
import json
from collections.abc import Iterator

import numpy as np
import orjson
import pandas as pd

from stance_core.ingest.grid import unique_names, without_rows
from stance_core.ingest.table import BATCH_ROWS, Batch, Table


def as_text(value: object) -> str:
    """A typed cell as it would be written. A float too large to be exact keeps its exponent."""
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
        try:
            return orjson.dumps(value, default=str).decode() if value else ""
        except orjson.JSONEncodeError:  # nested over 255 deep, or an integer of over 64 bits
            return json.dumps(value, default=str, ensure_ascii=False, separators=(",", ":"), skipkeys=True)
    return str(value)


def frame_table(name: str, frame: pd.DataFrame) -> Table:
    columns = unique_names([str(column) for column in frame.columns])

    def batches() -> Iterator[Batch]:
        for start in range(0, len(frame), BATCH_ROWS):
            yield as_batch(frame.iloc[start : start + BATCH_ROWS], columns, start + 1)

    return Table(name, "DataFrame", columns, batches)


def as_batch(frame: pd.DataFrame, columns: list[str], first: int) -> Batch:
    cells = {name: _text_column(column) for name, (_, column) in zip(columns, frame.items(), strict=True)}
    text = pd.DataFrame(cells, index=pd.RangeIndex(first, first + len(frame)))
    return Batch(without_rows(text, [""] * len(columns)), [])


def _text_column(column: pd.Series) -> pd.api.extensions.ExtensionArray:
    if isinstance(column.dtype, pd.StringDtype) or column.dtype.kind in "iuM":
        return column.astype("str").fillna("").array
    cells = (cell.tolist() if isinstance(cell, np.ndarray) else cell for cell in column.to_numpy(object))
    return pd.array([as_text(cell) for cell in cells], "str")
