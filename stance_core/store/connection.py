"""One connection to a DuckDB file, and shorthands for its queries."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

from stance_core.errors import WorkspaceError
from stance_core.store.versions import changes_in, note_reads

# The storage version is pinned, so that upgrading DuckDB does not change the file's format.
CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "memory_limit": "1GB",
    "storage_compatibility_version": "v2.0.0",
}
FILE_ERRORS = (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException)


class Connection:
    """Records which tables its statements read and change, for `versions`."""

    def __init__(self, raw: duckdb.DuckDBPyConnection) -> None:
        self.raw, self.register = raw, raw.register
        self.changed: set[str] = set()

    def execute(self, sql: str, parameters: Sequence[object] | Mapping[str, object] = ()) -> list[Any]:
        note_reads(sql)
        rows = self.raw.execute(sql, parameters).fetchall()
        if rows != [(0,)] or ";" in sql:  # A single statement that touched no row changed nothing.
            self.changed |= changes_in(sql)
        return rows

    def select(self, sql: str, parameters: Sequence[object] = ()) -> duckdb.DuckDBPyRelation:
        note_reads(sql)
        return self.raw.sql(sql, params=parameters)


@contextmanager
def connect(file: Path, read_only: bool = False) -> Iterator[Connection]:
    try:
        with duckdb.connect(file, read_only=read_only, config=CONFIG) as raw:
            raw.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
            yield Connection(raw)
    except FILE_ERRORS as error:
        if read_only:
            problem = f"Cannot read the workspace {file.parent}: {error}"
            advice = "Close any other program that has it open. If it is damaged, restore a backup."
            raise WorkspaceError(f"{problem.rstrip('.!')}. {advice}") from error
        raise WorkspaceError(f"Cannot write to the workspace {file.parent}: {error}") from error


def frame(db: Connection, sql: str, *parameters: object) -> pd.DataFrame:
    """Through Arrow, so that text stays in Arrow buffers and an all-NULL text column is still text."""
    return db.select(sql, parameters).to_arrow_table().to_pandas()


def column(db: Connection, sql: str, *parameters: object) -> list[Any]:
    return [value for (value,) in db.execute(sql, parameters)]


def scalar(db: Connection, sql: str, *parameters: object) -> Any:
    """The first value of the first row, or `None` if there is no row."""
    return next((row[0] for row in db.execute(sql, parameters)), None)


def record(db: Connection, sql: str, *parameters: object) -> Any:
    """The one row of a query, as a dictionary."""
    return db.select(sql, parameters).to_arrow_table().to_pylist()[0]


def tables_with(db: Connection, name: str) -> list[str]:
    """The stored tables that have a column of this name."""
    query = """SELECT table_name FROM duckdb_columns() SEMI JOIN (FROM duckdb_tables() WHERE NOT temporary)
               USING (table_oid) WHERE column_name = ?"""
    return column(db, query, name)


def setting(db: Connection, key: str) -> str:
    return scalar(db, "SELECT value FROM settings WHERE key = ?", key)


def set_setting(db: Connection, key: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [key, value])


def next_number(db: Connection, table: str) -> int:
    """An id for a new row: 1, 2, 3 and so on, and never that of a deleted one."""
    key = f"last id of {table}"
    number = max(scalar(db, f"SELECT max(id) FROM {table}") or 0, int(setting(db, key) or 0)) + 1
    set_setting(db, key, str(number))
    return number
