"""Daily policy levels."""

import pandas as pd

from stance_core.store.connection import Connection, frame, scalar


def load(db: Connection, import_id: int) -> int:
    """Store the staged levels. Returns how many no earlier import holds."""
    staged = "SELECT date::DATE AS date, region, indicator, level FROM staged_levels"
    new = scalar(
        db, f"SELECT count(*) FROM ({staged}) ANTI JOIN levels USING (date, region, indicator, level)"
    )
    db.execute(f"INSERT INTO levels BY NAME SELECT ? AS import_id, * FROM ({staged})", [import_id])
    return new


def all_levels(db: Connection) -> pd.DataFrame:
    """Where imports disagree, the latest holds."""
    return frame(
        db,
        """SELECT date::TIMESTAMP_S AS date, region, indicator, arg_max(level, import_id) AS level
           FROM levels GROUP BY ALL ORDER BY region, indicator, date""",
    )
