"""Short connections to the workspace's DuckDB file, under a lock that works across processes."""

import secrets
import time
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

import duckdb
import pandas as pd
from filelock import FileLock

from stance_core.errors import WorkspaceError
from stance_core.memo import Memo

Connection = duckdb.DuckDBPyConnection
T = TypeVar("T")

FORMAT = 1
FILE_NAME = "workspace.duckdb"
# A workspace deletes what it does not need in these, and all of them with itself.
SUBFOLDERS = ("models", "cache", "jobs", "scratch", "uploads")
# The longest steps of file times: of those in whole seconds (FAT), and of those that have a fraction.
_COARSE_SECONDS, _FINE_SECONDS = 2, 0.05
_CONFIG: dict[str, Any] = {"autoinstall_known_extensions": False, "memory_limit": "1GB"}


class Store:
    """DuckDB lets one process at a time open a file, so no connection is held while computing."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.file = folder / FILE_NAME
        self._memos = Memo(1)
        if not self.file.exists():
            self._create()
        found = int(self.setting("format"))
        if found > FORMAT:
            raise WorkspaceError(
                f"{folder} has workspace format {found}; this release reads up to {FORMAT}. "
                "It was left untouched. Upgrade Stance Monitor to open it."
            )

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep every other thread and process away from the file. Not re-entrant."""
        with FileLock(self.folder / "workspace.lock").acquire(poll_interval=0.005):
            yield

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self.locked(), self._connect(self.file, read_only=True) as db:
            yield db

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One transaction: on disk when the block ends, or not at all."""
        with self.locked(), self._connect(self.file, read_only=False) as db:
            db.begin()
            yield db
            set_setting(db, "revision", secrets.token_hex(8))
            db.commit()

    def fetch(self, read: Callable[..., T], *arguments: object) -> T:
        """`read(db, *arguments)`, on a connection of its own."""
        with self.read() as db:
            return read(db, *arguments)

    def query(self, sql: str, *parameters: object) -> pd.DataFrame:
        return self.fetch(frame, sql, *parameters)

    def setting(self, key: str) -> str:
        return self.look_up(scalar, "SELECT value FROM settings WHERE key = ?", key)

    def look_up(self, read: Callable[..., T], *arguments: Hashable) -> T:
        """`read(db, *arguments)`, for small, unchanging values that a page asks for dozens of times.

        Opening the file takes longer than such a read, so the answer is kept while the file is as it was.
        """
        if not (stamp := self._stamp()):
            return self.fetch(read, *arguments)
        known = self._memos(stamp, lambda: Memo(1024))
        return known((read, arguments), lambda: self.fetch(read, *arguments))

    def _stamp(self) -> Hashable:
        """`None` while a write is under way or so recent that a coarse file clock could hide the next one."""
        if self.file.with_name(f"{FILE_NAME}.wal").exists():
            return None
        with suppress(FileNotFoundError):
            status = self.file.stat()
            step = _FINE_SECONDS if status.st_mtime_ns % 10**9 else _COARSE_SECONDS
            if time.time() - status.st_mtime > step:
                return status.st_ino, status.st_mtime_ns, status.st_size
        return None

    def _create(self) -> None:
        """Build the file under another name, so that a crash cannot leave half a workspace."""
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self.locked():
            if self.file.exists():
                return
            for name in SUBFOLDERS:
                if any(path.suffix != ".lock" for path in (self.folder / name).glob("*")):
                    raise WorkspaceError(
                        f'{self.folder} already has a folder "{name}", which a new workspace would empty. '
                        "It was left untouched. Choose another folder."
                    )
            draft = self.folder / "new.duckdb"
            for leftover in self.folder.glob(f"{draft.name}*"):
                leftover.unlink()
            with self._connect(draft, read_only=False) as db:
                db.begin()
                for part in sorted((Path(__file__).parent / "schema").glob("*.sql")):
                    db.execute(part.read_text(encoding="utf-8"))
                set_setting(db, "format", str(FORMAT))
                set_setting(db, "time_zone", "UTC")
                set_setting(db, "pseudonym_key", secrets.token_hex(16))
                set_setting(db, "revision", secrets.token_hex(8))
                db.commit()
                db.execute("CHECKPOINT")
            draft.replace(self.file)

    @contextmanager
    def _connect(self, file: Path, read_only: bool) -> Iterator[Connection]:
        try:
            with duckdb.connect(file, read_only=read_only, config=_CONFIG) as db:
                db.execute("SET TimeZone = 'UTC'; SET enable_progress_bar = false")
                yield db
        except (duckdb.IOException, duckdb.TransactionException, duckdb.FatalException) as error:
            if read_only:
                problem = f"Cannot read the workspace {self.folder}: {error}"
                way_out = "Close any other program that has it open. If it is damaged, restore a backup."
                raise WorkspaceError(f"{problem.rstrip('.!')}. {way_out}") from error
            raise WorkspaceError(f"Cannot write to the workspace {self.folder}: {error}") from error


def frame(db: Connection, sql: str, *parameters: object) -> pd.DataFrame:
    """Through Arrow, so that text stays in Arrow buffers and an all-NULL text column is still text."""
    return db.sql(sql, params=parameters).to_arrow_table().to_pandas()


def scalar(db: Connection, sql: str, *parameters: object) -> Any:
    """The first value of the first row, or `None` if there is no row."""
    rows = db.execute(sql, parameters).fetchall()  # A result left half read would block the connection.
    return rows[0][0] if rows else None


def tables_with(db: Connection, column: str) -> list[str]:
    """The stored tables that have this column."""
    found = db.execute(
        """SELECT table_name FROM duckdb_columns() SEMI JOIN (FROM duckdb_tables() WHERE NOT temporary)
           USING (table_oid) WHERE column_name = ?""",
        [column],
    )
    return [table for (table,) in found.fetchall()]


def set_setting(db: Connection, key: str, value: str) -> None:
    db.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [key, value])


def record(db: Connection, sql: str, *parameters: object) -> dict[str, Any]:
    """The one row of a query, by column."""
    return db.sql(sql, params=parameters).to_arrow_table().to_pylist()[0]


def next_number(db: Connection, table: str) -> int:
    """An id for a new row: 1, 2, 3 and so on, and never that of a deleted one."""
    key = f"last id of {table}"
    taken = f"SELECT id FROM {table} UNION ALL SELECT value::INT FROM settings WHERE key = ?"
    number = (scalar(db, f"SELECT max(id) FROM ({taken})", key) or 0) + 1
    set_setting(db, key, str(number))
    return number
