"""Policy events."""

import pandas as pd

from stance_core.store.connection import Connection, frame


def all_events(db: Connection) -> pd.DataFrame:
    return frame(db, "SELECT date::TIMESTAMP_S AS date, title, kind FROM events ORDER BY date, title")


def replace(db: Connection, events: pd.DataFrame) -> None:
    """Make these the events. One that is unchanged still belongs to its imports, and leaves with the last."""
    db.register("edited", events)
    db.execute("CREATE TEMP VIEW wanted AS SELECT DISTINCT date::DATE AS date, title, kind FROM edited")
    dropped = """FROM import_events
                 WHERE (date, title) IN (SELECT (date, title) FROM (FROM events EXCEPT FROM wanted))"""
    db.execute(
        f"UPDATE imports SET digest = '' WHERE id IN (SELECT import_id {dropped})"
    )  # to import it again
    db.execute(f"DELETE {dropped}")
    db.execute("INSERT INTO import_events BY NAME FROM wanted ANTI JOIN events USING (date, title, kind)")
