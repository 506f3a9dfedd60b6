"""Cache invalidation by table: a result is kept until a table that it was read from changes.

Each table has a random version, and a second that changes only when rows are updated or deleted. They are
kept in a small file beside the database, since opening that takes longer than most look-ups. Reads and writes
are found in the text of the SQL, so no caller has to declare them.
"""

import json
import re
import secrets
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from contextvars import ContextVar
from pathlib import Path
from threading import Lock
from typing import Any, TypeVar

from cachetools import LRUCache

from stance_core.atomic import replacing

T = TypeVar("T")
VERSIONS_FILE, REWRITTEN = "versions.json", " rewritten"
SCHEMA = Path(__file__).parent / "schema"

_reads: ContextVar[set[str]] = ContextVar("reads")
# Each table stands for itself, and each view or macro for the tables that it reads.
_TABLES: dict[str, set[str]] = {}


def _tables_in(sql: str) -> set[str]:
    return {table for word in re.findall(r"\w+", sql) for table in _TABLES.get(word, ())}


for _file in sorted(SCHEMA.glob("*.sql")):
    for _kind, _name, _body in re.findall(r"(TABLE|VIEW|MACRO) (\w+)([^;]*)", _file.read_text("utf-8")):
        _TABLES[_name] = {_name} if _kind == "TABLE" else _tables_in(_body)


def note_reads(sql: str) -> None:
    _reads.get(set()).update(_tables_in(sql))


def changes_in(sql: str) -> set[str]:
    """The names of the versions that running `sql` makes outdated."""
    writes = re.findall(r"\b(INSERT INTO|REPLACE INTO|UPDATE|DELETE FROM)\s+(\w+)", sql)
    rewritten = {table + REWRITTEN for verb, table in writes if verb != "INSERT INTO"}
    return {name for name in rewritten | {table for _, table in writes} if name.split()[0] in _TABLES}


def read_versions(folder: Path) -> dict[str, str]:
    with suppress(FileNotFoundError, ValueError):
        return json.loads((folder / VERSIONS_FILE).read_bytes())
    return {}


def renew_versions(folder: Path, names: Iterable[str] | None = None) -> None:
    """By default, all of them. Call it under the workspace's lock, before the change is committed."""
    names = [name + end for name in _TABLES for end in ("", REWRITTEN)] if names is None else names
    with replacing(folder / VERSIONS_FILE) as draft:
        draft.write_text(json.dumps(read_versions(folder) | dict.fromkeys(names, secrets.token_hex(8))))


class TableCache:
    """The `size` most recently used results. Threads share them, so callers must not modify one."""

    def __init__(self, folder: Path, size: int) -> None:
        self._folder, self._lock = folder, Lock()
        self._entries = LRUCache[Hashable, tuple[dict[str, str | None], Any]](size)

    def __call__(self, key: Hashable, compute: Callable[[], T]) -> T:
        current = read_versions(self._folder)
        with self._lock:
            entry = self._entries.get(key)
        if not entry or any(current.get(table) != version for table, version in entry[0].items()):
            token = _reads.set(tables := set[str]())
            try:
                value = compute()
            finally:
                _reads.reset(token)
            with self._lock:
                entry = self._entries[key] = {table: current.get(table) for table in tables}, value
        _reads.get(set()).update(entry[0])
        return entry[1]
