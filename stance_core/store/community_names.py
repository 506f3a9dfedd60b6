"""The names that the user gave to communities, and the texts from which the other names are made."""

import pandas as pd

from stance_core.store.connection import Connection, frame, scalar

_ANCHORS = 200


def anchors(db: Connection) -> pd.DataFrame:
    return frame(db, "SELECT name, author FROM community_names JOIN posts ON id = post_id")


def forget(db: Connection, names: list[str]) -> None:
    db.execute("DELETE FROM community_names WHERE list_contains(?::TEXT[], name)", [names])


def add(db: Connection, name: str, authors: pd.DataFrame) -> int:
    """Tie the name to one post each of a sample of the `authors`. Returns how many."""
    db.register("members", authors)
    return scalar(
        db,
        f"""INSERT INTO community_names SELECT ?, min(id) FROM posts SEMI JOIN members USING (author)
            GROUP BY author ORDER BY hash(author) LIMIT {_ANCHORS}""",
        name,
    )


def texts_by_author(db: Connection, members: pd.DataFrame, posts_each: int) -> pd.DataFrame:
    """A row for each of `members` (account, community) who has posts: community, and a few own texts."""
    db.register("members", members)
    return frame(
        db,
        """SELECT community, array_to_string(min_by(text, hash(id), ?), ' ') AS text
           FROM posts JOIN members ON account = author WHERE NOT is_retweet
           GROUP BY community, author ORDER BY ALL""",
        posts_each,
    )
