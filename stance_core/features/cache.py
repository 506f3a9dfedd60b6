"""Vectors by (space, text) in one SQLite file, with a size limit. A space names a model and its prompt."""

import hashlib
import os
import shutil
import sqlite3
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import numpy as np
import pandas as pd

from stance_core import progress
from stance_core.errors import WorkspaceError
from stance_core.features.cleaning import for_encoder, without_urls
from stance_core.features.device import with_cpu_fallback

GRAPHS = "graphs"
_CHUNK = 256


@with_cpu_fallback
def vectors(
    folder: Path,
    space: str,
    texts: Collection[str],
    encode: Callable[[list[str]], np.ndarray],
    clean: Callable[[str], str] = for_encoder,
) -> np.ndarray:
    """One row per text. Each distinct cleaned text is encoded once, and kept as soon as it is.

    `clean` is `for_encoder` or `without_urls`: the forms under which `forget` looks for a text.
    """
    rows, distinct = pd.factorize(np.array([clean(text) for text in texts], dtype=object))
    space_key, keys = _digest(space), [_digest(text) for text in distinct]
    with _open(folder) as db:
        lookup = "SELECT vector FROM vectors WHERE text = ? AND space = ?"
        found = [(db.execute(lookup, (key, space_key)).fetchone() or [None])[0] for key in keys]

    # Texts of like length batch well. Short and long chunks alternate, so the time left holds steady.
    missing = sorted((n for n, blob in enumerate(found) if blob is None), key=lambda n: len(distinct[n]))
    chunks = [missing[start : start + _CHUNK] for start in range(0, len(missing), _CHUNK)]
    done = 0
    while chunks:
        chunk = chunks.pop(-(len(chunks) % 2))
        progress.report("Encoding posts", done, len(missing))
        for n, vector in zip(chunk, encode(list(distinct[chunk])).astype(np.float16), strict=True):
            found[n] = vector.tobytes()
        _keep(folder, [(keys[n], space_key, found[n]) for n in chunk])
        done += len(chunk)
    return np.frombuffer(b"".join(found), np.float16).reshape(len(keys), -1)[rows].astype(np.float32)


def forget(folder: Path, texts: Iterable[str]) -> None:
    """Erase what was computed from these texts, and from any graph."""
    with _open(folder) as db:
        db.execute("PRAGMA secure_delete = ON")
        keys = ((_digest(clean(text)),) for text in texts for clean in (for_encoder, without_urls))
        db.executemany("DELETE FROM vectors WHERE text = ?", keys)
    shutil.rmtree(folder / GRAPHS, ignore_errors=True)


def _keep(folder: Path, rows: Sequence[tuple[bytes, bytes, bytes]]) -> None:
    """Add rows, then drop the oldest until the file is within `STANCE_CACHE_GB`."""
    limit = float(os.environ.get("STANCE_CACHE_GB", "2")) * 1e9
    used = """SELECT (page_count - freelist_count) * page_size
              FROM pragma_page_count, pragma_freelist_count, pragma_page_size"""
    oldest = "DELETE FROM vectors WHERE rowid IN (SELECT rowid FROM vectors ORDER BY rowid LIMIT 64)"
    with _open(folder) as db:
        db.executemany("INSERT OR IGNORE INTO vectors VALUES (?, ?, ?)", rows)
        while db.execute(used).fetchone()[0] > limit and db.execute(oldest).rowcount:
            pass


@contextmanager
def _open(folder: Path) -> Iterator[sqlite3.Connection]:
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(folder / "text.sqlite", timeout=120)) as db, db:
            db.execute("CREATE TABLE IF NOT EXISTS vectors (text, space, vector, PRIMARY KEY (text, space))")
            yield db
    except sqlite3.DatabaseError as error:
        raise WorkspaceError(f"Cannot use the cache {folder}: {error}. It is safe to delete.") from error


def _digest(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="replace"), digest_size=16).digest()
