"""Posts whose language is not known yet."""

import pandas as pd

from stance_core.store.connection import Connection, frame, scalar


def count_unknown(db: Connection) -> int:
    return scalar(db, "SELECT count(*) FROM posts WHERE lang IS NULL")


def unknown(db: Connection, limit: int) -> pd.DataFrame:
    return frame(db, "SELECT id, text FROM posts WHERE lang IS NULL LIMIT ?", limit)


def record(db: Connection, detected: pd.DataFrame) -> None:
    db.register("detected", detected[["id", "lang"]])
    db.execute("UPDATE posts SET lang = detected.lang FROM detected WHERE posts.id = detected.id")
