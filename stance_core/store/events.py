"""Policy events."""

import pandas as pd

from stance_core.store.connection import Connection, frame


def all_events(db: Connection) -> pd.DataFrame:
    return frame(db, "SELECT date::TIMESTAMP_S AS date, title, kind FROM events ORDER BY date, title")


def replace(db: Connection, events: pd.DataFrame) -> None:
    """Make these the events. One that is unchanged still belongs to its import, and leaves with it."""
    db.register("edited", events)
    db.execute("CREATE TEMP VIEW wanted AS SELECT DISTINCT date::DATE AS date, title, kind FROM edited")
    db.execute("DELETE FROM events WHERE (date, title, kind) NOT IN (SELECT (date, title, kind) FROM wanted)")
    db.execute("INSERT INTO events BY NAME FROM wanted ANTI JOIN events USING (date, title, kind)")
