"""Experiments, their test posts and their finished runs."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from stance_core.errors import InputError, NotReadyError
from stance_core.store.connection import Connection, frame, next_number, scalar
from stance_core.store.database import Store
from stance_core.vocabulary import NETWORK_CHANNELS, Target


def begin(
    db: Connection, digest: str, title: str, grid: Mapping[str, Any], runs: list[str], tests: pd.DataFrame
) -> tuple[int, set[str]]:
    """The experiment's id, and which of its `runs` (digests) are done, whether by it or by another."""
    found = scalar(db, "SELECT id FROM experiments WHERE digest = ?", digest)
    if found is None:
        found = next_number(db, "experiments")
        insert = "INSERT INTO experiments (id, digest, title, grid, planned) VALUES (?, ?, ?, ?, ?)"
        db.execute(insert, [found, digest, title, json.dumps(grid), len(runs)])
    db.register("tests", tests)
    db.execute("DELETE FROM experiment_tests WHERE experiment_id = ?", [found])
    db.execute(
        """INSERT INTO experiment_tests BY NAME
           SELECT ? AS experiment_id, * FROM tests WHERE post_id IN (SELECT id FROM posts)""",
        [found],
    )
    db.execute(
        """INSERT INTO runs SELECT DISTINCT ON (digest) * REPLACE ($1 AS experiment_id) FROM runs
           WHERE digest IN (SELECT unnest($2) EXCEPT SELECT digest FROM runs WHERE experiment_id = $1)""",
        [found, runs],
    )
    return found, set(frame(db, "SELECT digest FROM runs WHERE experiment_id = ?", found)["digest"])


def add_run(db: Connection, experiment_id: int, **run: Any) -> None:
    """`run` has a value for each other column of `runs`."""
    if not scalar(db, "SELECT 1 FROM experiments WHERE id = ?", experiment_id):
        raise NotReadyError("The experiment was deleted while it ran.")
    db.execute("DELETE FROM runs WHERE experiment_id = ? AND digest = ?", [experiment_id, run["digest"]])
    db.execute(
        f"INSERT INTO runs (experiment_id, {', '.join(run)}) VALUES (?{', ?' * len(run)})",
        [experiment_id, *run.values()],
    )


def delete(db: Connection, experiment_id: int) -> None:
    _require(db, [experiment_id])
    for table in ("runs", "experiment_tests"):
        db.execute(f"DELETE FROM {table} WHERE experiment_id = ?", [experiment_id])
    db.execute("DELETE FROM experiments WHERE id = ?", [experiment_id])


def listing(db: Connection) -> pd.DataFrame:
    """Newest first."""
    return frame(
        db,
        """SELECT id, title, started_at, (SELECT count(*) FROM runs WHERE experiment_id = id) AS runs, planned
           FROM experiments ORDER BY id DESC""",
    )


def grid(db: Connection, experiment_id: int) -> Mapping[str, Any]:
    _require(db, [experiment_id])
    return json.loads(scalar(db, "SELECT grid FROM experiments WHERE id = ?", experiment_id))


def read(db: Connection, ids: Sequence[int]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """These experiments' runs, and their test posts."""
    _require(db, ids)
    runs = """SELECT runs.*, name AS destination FROM runs JOIN targets ON id = target_id
              WHERE list_contains(?, experiment_id)
              ORDER BY experiment_id, source, name, recipe, shots, seed"""
    tests = "FROM experiment_tests WHERE list_contains(?, experiment_id) ORDER BY position"
    return frame(db, runs, list(ids)), frame(db, tests, list(ids))


def time_ratios(db: Connection) -> dict[str, float]:
    """By recipe, the time its runs have taken here over the time expected of them."""
    return dict(db.execute("SELECT recipe, median(seconds / expected_seconds) FROM runs GROUP BY 1"))


def label_counts(db: Connection) -> dict[str, int]:
    """By name, for the targets that have labels, most first."""
    counts = """SELECT name, count(*) FROM agreed_labels SEMI JOIN target_posts USING (target_id, post_id)
                JOIN targets ON id = target_id GROUP BY 1 ORDER BY 2 DESC, 1"""
    return dict(db.execute(counts))


def networks(store: Store, target: Target) -> dict[str, int]:
    """The network channels that reach an author of the target's labelled posts, with their graphs' nodes."""
    sizes = "SELECT relation, approx_count_distinct(source) + approx_count_distinct(target) FROM edges"
    nodes = dict(store.look_up(Connection.execute, f"{sizes} WHERE source <> target GROUP BY 1"))
    with store.read() as db:
        labelled = "SELECT DISTINCT author FROM posts JOIN labels ON post_id = id WHERE target_id = ?"
        db.register("authors", frame(db, labelled, target.id))
        reached = "FROM edges WHERE relation = ? AND source <> target AND {} IN (FROM authors) LIMIT 1"
        return {
            name: nodes[relation]
            for name, (relation, end) in NETWORK_CHANNELS.items()
            if relation in nodes and db.execute(reached.format(end), [relation])
        }


def texts(db: Connection, post_ids: list[str]) -> pd.Series:
    """By id."""
    query = "SELECT id, text FROM posts WHERE id IN (SELECT unnest(?::TEXT[]))"
    return frame(db, query, post_ids).set_index("id")["text"]


def _require(db: Connection, ids: Sequence[int]) -> None:
    if unknown := set(ids) - set(frame(db, "SELECT id FROM experiments")["id"]):
        raise InputError(f"No experiment {unknown.pop()}.", "`stance experiments` lists them.")
