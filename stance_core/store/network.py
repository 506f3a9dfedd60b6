"""Reading authors, their stances and their edges, for the Network page."""

import hashlib

import pandas as pd

from stance_core.store.database import Connection, frame
from stance_core.vocabulary import RELATIONS


def edge_counts(db: Connection) -> dict[str, int]:
    """By relation, for the relations that have an edge between two accounts."""
    found = dict(
        db.execute(
            "SELECT relation, count(*) FROM edges WHERE source <> target AND weight > 0 GROUP BY 1"
        ).fetchall()
    )
    return {relation: found[relation] for relation in RELATIONS if relation in found}


def fingerprint(db: Connection) -> str:
    """A token that changes with the edges and the authors, but not with labels or predictions."""
    state = db.execute(
        """FROM (SELECT count(*), sum(import_id) FROM edges),
                (SELECT bit_xor(DISTINCT hash(author)) FROM posts)"""
    )
    return hashlib.sha256(repr(state.fetchall()).encode()).hexdigest()[:16]


def authors(db: Connection) -> pd.DataFrame:
    """Each author, with their handle where the posts are keyed by id and carry one."""
    return frame(
        db,
        """SELECT author,
               max(coalesce(extra->>'username', extra->>'screen_name', extra->>'"author.username"')) AS handle
           FROM posts WHERE author IS NOT NULL GROUP BY author""",
    )
