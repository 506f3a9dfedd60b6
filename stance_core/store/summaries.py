"""The latest summary of each kind for a target, as JSON."""

import json
from typing import Any

from stance_core.store.connection import Connection, scalar


def get(db: Connection, target_id: int, kind: str) -> Any:
    found = scalar(db, "SELECT summary FROM summaries WHERE target_id = ? AND kind = ?", target_id, kind)
    return json.loads(found) if found else None


def put(db: Connection, target_id: int, kind: str, summary: object) -> None:
    db.execute("DELETE FROM summaries WHERE target_id = ? AND kind = ?", [target_id, kind])
    db.execute("INSERT INTO summaries VALUES (?, ?, ?)", [target_id, kind, json.dumps(summary)])
