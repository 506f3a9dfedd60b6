"""Labels given one post at a time."""

from stance_core.store.database import Connection, scalar


def put(db: Connection, target_id: int, post_id: str, stance: str, coder: str, origin: str) -> None:
    """Replace the coder's earlier label. A ruling stands beside the labels, and replaces only a ruling.

    How a post came to be labelled does not change when it is labelled again.
    """
    post = "target_id = $1 AND post_id = $2"
    if origin == "settled":
        db.execute(f"DELETE FROM labels WHERE {post} AND origin = 'settled'", [target_id, post_id])
    else:
        drawn = f"SELECT min(origin) FROM labels WHERE {post} AND origin IN ('audit', 'queue')"
        origin = scalar(db, drawn, target_id, post_id) or origin
        db.execute(
            f"DELETE FROM labels WHERE {post} AND coder = $3 AND origin <> 'settled'",
            [target_id, post_id, coder],
        )
    db.execute(
        "INSERT INTO labels (target_id, post_id, stance, coder, origin) VALUES (?, ?, ?, ?, ?)",
        [target_id, post_id, stance, coder, origin],
    )


def belongs(db: Connection, target_id: int, post_id: str) -> bool:
    found = "SELECT count(*) FROM target_posts WHERE target_id = ? AND post_id = ?"
    return bool(scalar(db, found, target_id, post_id))
