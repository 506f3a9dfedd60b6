"""Reading a target's posts, and edges, for the models."""

from pathlib import Path

import pandas as pd

from stance_core.store.connection import Connection, frame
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
        """SELECT id, author, text, text_key FROM stances WHERE target_id = $1 AND stance IS NULL
           ORDER BY hash(id, $2::BIGINT) LIMIT 3 * $3""",
        target.id,
        seed,
        limit,
    )
    return sample.drop_duplicates("text_key").drop(columns="text_key").head(limit).reset_index(drop=True)


def write_unscored(db: Connection, target: Target, folder: Path) -> None:
    """The posts with no prediction, as Parquet shards in random order: any first part is a fair sample."""
    db.execute(
        """COPY (SELECT id, author, text FROM stances
                 WHERE target_id = $target AND predicted IS NULL ORDER BY hash(id))
           TO $folder (FORMAT parquet, ROW_GROUP_SIZE 8192, ROW_GROUPS_PER_FILE 1)""",
        {"target": target.id, "folder": str(folder)},
    )


def edges(db: Connection, relation: str) -> pd.DataFrame:
    return frame(db, "SELECT source, target, weight FROM edges WHERE relation = ?", relation)
