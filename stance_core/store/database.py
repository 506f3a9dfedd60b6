"""Short connections to the workspace's DuckDB file, under a lock that works across processes."""

import secrets
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TypeVar

import pandas as pd
from filelock import FileLock

from stance_core.atomic import replacing
from stance_core.errors import WorkspaceError
from stance_core.store.connection import Connection, connect, frame, scalar, set_setting, setting
from stance_core.store.migrations import migrate
from stance_core.store.versions import REWRITTEN, SCHEMA, TableCache, read_versions, renew_versions

T = TypeVar("T")

FORMAT = 2
FILE_NAME = "workspace.duckdb"
# A workspace deletes what it does not need in these, and all of them with itself.
SUBFOLDERS = ("models", "cache", "jobs", "scratch", "uploads")


class Store:
    """DuckDB lets one process at a time open a file, so no connection is held while computing."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.file = folder, folder / FILE_NAME
        # `cached_large` is for results that grow with the number of posts.
        self.cached, self.cached_large = TableCache(folder, 512), TableCache(folder, 24)
        self._rows_read: dict[Hashable, tuple[object, int, pd.DataFrame]] = {}
        if not self.file.exists():
            self._create()
        found = int(self.setting("format"))
        if found > FORMAT:
            raise WorkspaceError(
                f"{folder} has workspace format {found}; this release reads up to {FORMAT}. "
                "It was left untouched. Upgrade Stance Monitor to open it."
            )
        if found < FORMAT:
            with self.locked():
                migrate(self.file, FORMAT)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keep every other thread and process away from the file. Not re-entrant."""
        with FileLock(self.folder / "workspace.lock").acquire(poll_interval=0.005):
            yield

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self.locked(), connect(self.file, read_only=True) as db:
            yield db

    @contextmanager
    def write(self, dry_run: bool = False) -> Iterator[Connection]:
        """One transaction: on disk when the block ends, or not at all. A dry run is rolled back."""
        with self.locked(), connect(self.file) as db:
            db.raw.begin()
            yield db
            if not dry_run:
                renew_versions(self.folder, db.changed)
                db.raw.commit()

    def fetch(self, read: Callable[..., T], *arguments: object) -> T:
        """`read(db, *arguments)`, on a connection of its own."""
        with self.read() as db:
            return read(db, *arguments)

    def look_up(self, read: Callable[..., T], *arguments: Hashable) -> T:
        """`fetch`, cached until a table that it reads changes."""
        return self.cached((read, arguments), partial(self.fetch, read, *arguments))

    def fetch_appended(self, tables: tuple[str, ...], sql: str, *parameters: Hashable) -> pd.DataFrame:
        """The result of `sql`, of which only the part for rows added to the first of `tables` is read again.

        `sql` names those rows `new_rows`. An update or a deletion in any of `tables` has all rows read again.
        """
        with self.read() as db:
            versions = self.versions(*(table + REWRITTEN for table in tables))
            earlier, count, rows = self._rows_read.get((sql, parameters), (None, 0, None))
            skip = count if earlier == versions else 0
            new = frame(db, f"WITH new_rows AS (FROM {tables[0]} OFFSET {skip}) {sql}", *parameters)
            rows = pd.concat([rows, new], ignore_index=True) if skip else new
            self._rows_read[sql, parameters] = versions, scalar(db, f"SELECT count(*) FROM {tables[0]}"), rows
        return rows

    def versions(self, *tables: str) -> list[str | None]:
        return list(map(read_versions(self.folder).get, tables))

    def query(self, sql: str, *parameters: object) -> pd.DataFrame:
        return self.fetch(frame, sql, *parameters)

    def setting(self, key: str) -> str:
        return self.look_up(setting, key)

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
            renew_versions(self.folder)
            with replacing(self.file) as draft, connect(draft) as db:
                db.raw.begin()
                db.execute("".join(part.read_text("utf-8") for part in sorted(SCHEMA.glob("*.sql"))))
                set_setting(db, "format", str(FORMAT))
                set_setting(db, "time_zone", "UTC")
                set_setting(db, "pseudonym_key", secrets.token_hex(16))
                db.execute("COMMIT; CHECKPOINT")
