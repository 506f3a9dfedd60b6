"""Posts, and edges, as the models and the language detector read them."""

from pathlib import Path

import pandas as pd

from stance_core.store.connection import Connection, frame, scalar
from stance_core.vocabulary import Target


def labelled(db: Connection, target: Target) -> pd.DataFrame:
    """Posts with an agreed label of one of the target's classes."""
    return frame(
        db,
        """SELECT id, author, text, lang, stance, origin FROM stances
           WHERE target_id = ? AND list_contains(?, stance) ORDER BY id""",
        target.id,
        list(target.classes),
    )


def unlabelled(db: Connection, target: Target, limit: int, seed: int = 0) -> pd.DataFrame:
    """A random sample of distinct texts. It keeps its order as labels arrive, so its features stay cached."""
    sample = frame(
        db,
        """SELECT id, author, text, lang, text_key FROM stances WHERE target_id = $1 AND stance IS NULL
           ORDER BY hash(id, $2::BIGINT) LIMIT 3 * $3""",
        target.id,
        seed,
        limit,
    )
    return sample.drop_duplicates("text_key").drop(columns="text_key").head(limit).reset_index(drop=True)


def write_unscored(db: Connection, target: Target, folder: Path) -> None:
    """The posts with no prediction, as Parquet shards in random order: any first part is a fair sample."""
    db.execute(
        """COPY (SELECT id, author, text, lang FROM stances
                 WHERE target_id = $target AND predicted IS NULL ORDER BY hash(id))
           TO $folder (FORMAT parquet, ROW_GROUP_SIZE 8192, ROW_GROUPS_PER_FILE 1)""",
        {"target": target.id, "folder": str(folder)},
    )


def edges(db: Connection, relation: str) -> pd.DataFrame:
    return frame(db, "SELECT source, target, weight FROM edges WHERE relation = ?", relation)


def sentiment_labelled(db: Connection, target_id: int, limit: int) -> pd.DataFrame:
    """A random sample of the target's posts whose `sentiment` column is positive (`favor`) or negative.

    Sentiments are not stances, so they are never stored as labels.
    Numbers count only on Sentiment140's scale of 0, 2 and 4: on another, 0 may be neutral or 4 middling.
    """
    return frame(
        db,
        """WITH given AS (
               SELECT id, lower(trim(coalesce(extra->>'sentiment', extra->>'Sentiment'))) AS value FROM posts
               WHERE id IN (SELECT post_id FROM target_posts WHERE target_id = $1)
           ),
           sampled AS (
               FROM given WHERE value IN ('positive', 'negative') OR (
                   value IN ('0', '4') AND NOT EXISTS (FROM given WHERE value NOT IN ('0', '2', '4', '')))
               ORDER BY hash(id) LIMIT $2
           )
           SELECT id, author, text, if(value IN ('positive', '4'), 'favor', 'against') AS stance
           FROM sampled JOIN posts USING (id) ORDER BY id""",
        target_id,
        limit,
    )


def count_without_language(db: Connection) -> int:
    return scalar(db, "SELECT count(*) FROM posts WHERE lang IS NULL")


def without_language(db: Connection, limit: int) -> pd.DataFrame:
    return frame(db, "SELECT id, text FROM posts WHERE lang IS NULL LIMIT ?", limit)


def set_languages(db: Connection, detected: pd.DataFrame) -> None:
    db.register("detected", detected[["id", "lang"]])
    db.execute("UPDATE posts SET lang = detected.lang FROM detected WHERE posts.id = detected.id")
