"""Reading a target's posts, and edges, for the models."""

from pathlib import Path

import pandas as pd

from stance_core.store.database import Connection, frame
from stance_core.vocabulary import Target


def labelled(db: Connection, target: Target) -> pd.DataFrame:
    """Posts with an agreed label of one of the target's classes."""
    return frame(
        db,
        """SELECT id, author, text, stance, origin FROM stances
           WHERE target_id = ? AND list_contains(?, stance) ORDER BY id""",
        target.id,
        list(target.classes),
    )


def unlabelled(db: Connection, target: Target, limit: int, seed: int = 0) -> pd.DataFrame:
    """A random sample of distinct texts. It keeps its order as labels arrive, so its features stay cached."""
    sample = frame(
        db,
        """SELECT id, author, text FROM stances WHERE target_id = $1 AND stance IS NULL
           ORDER BY hash(id, $2::BIGINT) LIMIT 3 * $3""",
        target.id,
        seed,
        limit,
    )
    said = sample["text"].str.replace(r"^RT @\w+: ", "", regex=True)
    return sample[~said.duplicated()].head(limit).reset_index(drop=True)


def write_unscored(db: Connection, target: Target, file: Path) -> None:
    """The posts with no prediction, as Parquet in random order: any first part of it is a fair sample."""
    db.sql(
        """SELECT id, author, text FROM stances WHERE target_id = ? AND predicted IS NULL ORDER BY hash(id)""",
        params=[target.id],
    ).write_parquet(str(file), row_group_size=8192)


def edges(db: Connection, relation: str) -> pd.DataFrame:
    return frame(db, "SELECT source, target, weight FROM edges WHERE relation = ?", relation)
