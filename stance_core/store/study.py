"""What an exported study says of each post, besides its estimate."""

import pandas as pd

from stance_core.store.connection import Connection, frame


def stances(db: Connection, target_id: int) -> pd.DataFrame:
    columns = "id AS post_id, author, is_retweet, stance AS label, predicted"
    return frame(db, f"SELECT {columns} FROM stances WHERE target_id = ?", target_id)
