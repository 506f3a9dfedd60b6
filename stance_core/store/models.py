"""Which model is current for each target."""

import hashlib
import json
import shutil
from collections.abc import Sequence
from pathlib import Path

from stance_core.results import StoredCard
from stance_core.store import edges, machine_labels
from stance_core.store.connection import Connection, column
from stance_core.store.database import Store
from stance_core.vocabulary import MACHINE_CHANNELS, Target


def folder(store: Store, model_id: str) -> Path:
    return store.folder / "models" / model_id


def current(db: Connection, target_id: int) -> tuple[str, StoredCard] | None:
    """The id and the card of a target's model."""
    rows = db.execute("SELECT id, card FROM models WHERE target_id = ?", [target_id])
    return (rows[0][0], json.loads(rows[0][1])) if rows else None


def sources(db: Connection, target_id: int) -> list[str]:
    """The present names of the targets that a target's model borrowed from."""
    listed = "targets JOIN models ON list_contains(sources, targets.id) WHERE target_id = ?"
    return column(db, f"SELECT name FROM {listed} ORDER BY list_position(sources, targets.id)", target_id)


def training_fingerprint(db: Connection, involved: list[Target], channels: Sequence[str]) -> str:
    """A digest of the wording, labels and edges that the first target's model would learn from."""
    has_labels = db.execute("FROM labels WHERE target_id IN ? LIMIT 1", [[target.id for target in involved]])
    # With no label, or no network channel, the mentions in a new file teach it nothing.
    uses_edges = list(channels) != ["text"] and (has_labels or not involved)
    state: list[object] = [[edges.fingerprint(db)]] if uses_edges else []
    for target in sorted(involved, key=lambda target: target.id):
        labels = """SELECT ?, ?, count(*), bit_xor(md5_number(post_id || stance))
                    FROM agreed_labels SEMI JOIN target_posts USING (target_id, post_id)
                    WHERE target_id = ?"""
        state.append(db.execute(labels, [target.topic, target.two_classes, target.id]))
    if involved and (not channels or set(channels) & set(MACHINE_CHANNELS)):
        state += machine_labels.fingerprint(db, involved[0])
    return hashlib.sha256(repr(state).encode()).hexdigest()[:16]


def make_current(db: Connection, target_id: int, model_id: str, sources: list[int], card: StoredCard) -> None:
    forget(db, [target_id])
    db.execute(
        "INSERT INTO models (id, target_id, sources, card) VALUES (?, ?, ?, ?)",
        [model_id, target_id, sources, json.dumps(card)],
    )


def forget(db: Connection, target_ids: list[int]) -> None:
    """Drop these targets' models and predictions. Call `sweep` once the transaction is over."""
    for table in ("predictions", "models"):
        db.execute(f"DELETE FROM {table} WHERE list_contains(?, target_id)", [target_ids])


def sweep(store: Store) -> None:
    """Delete the files of every model that is not current."""
    with store.read() as db:
        kept = column(db, "SELECT id FROM models")
        for path in (store.folder / "models").glob("*"):
            if path.name not in kept:
                shutil.rmtree(path)
