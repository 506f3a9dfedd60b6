"""Numbered migrations. A released one never changes, and uses no code that may.

To change the format, edit `schema/`, raise `FORMAT`, and list the step from the format before in `STEPS`.
"""

import shutil
from pathlib import Path

from stance_core import progress
from stance_core.atomic import replacing
from stance_core.store import accounts, edges
from stance_core.store.connection import Connection, connect, set_setting, setting
from stance_core.store.migrations import format2
from stance_core.store.versions import SCHEMA, renew_versions
from stance_core.vocabulary import RELATIONS

# By the format that each leads to.
STEPS = {2: format2.upgrade}


def migrate(file: Path, wanted: int) -> None:
    """Copy the file, then run each missing step as one transaction. The caller holds the workspace's lock."""
    with connect(file) as db:
        found = int(setting(db, "format"))
        db.execute("CHECKPOINT")
    if found >= wanted:  # Another process was first.
        return
    progress.report("Upgrading the workspace")
    for leftover in file.parent.glob(f".*{file.suffix}"):
        leftover.unlink()
    with replacing(file.with_suffix(f".format{found}{file.suffix}")) as draft:
        shutil.copy(file, draft)
    renew_versions(file.parent)
    for number in range(found + 1, wanted + 1):
        with connect(file) as db:
            db.raw.begin()
            STEPS[number](db, file.parent)
            if number == wanted:
                _rebuild_derived(db)
            set_setting(db, "format", str(number))
            db.raw.commit()


def _rebuild_derived(db: Connection) -> None:
    """Views and derived tables come from today's code. The edges are the same, so no model becomes stale."""
    db.execute((SCHEMA / "views.sql").read_text("utf-8"))
    fingerprint = setting(db, "edges_fingerprint")
    accounts.refresh(db)
    edges.refresh(db, RELATIONS)
    if fingerprint:
        set_setting(db, "edges_fingerprint", fingerprint)
