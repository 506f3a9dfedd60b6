"""Reading authors, their stances and their edges, for the Network page."""

import hashlib

import pandas as pd

from stance_core.store import edges as stored_edges
from stance_core.store.connection import Connection, frame, scalar
from stance_core.vocabulary import RELATIONS, STANCES, Target

_POST_STANCES = "SELECT author, coalesce(stance, predicted) AS side FROM stances WHERE target_id = ?"
_TEXT_STANCES = f"""
SELECT author, coalesce(stance, {list(STANCES)}[list_position(by_text, list_max(by_text))]) AS side
FROM (SELECT author, stance, from_json(parts, '{{"text": ["FLOAT"]}}').text AS by_text
      FROM stances WHERE target_id = ? AND NOT is_retweet)"""


def edge_counts(db: Connection) -> dict[str, int]:
    """By relation, for the relations that have an edge between two accounts."""
    found = dict(db.execute("SELECT relation, count(*) FROM edges GROUP BY 1"))
    any_tie = "SELECT 1 FROM edges WHERE relation = ? AND source <> target LIMIT 1"
    return {name: found[name] for name in RELATIONS if name in found and scalar(db, any_tie, name)}


def fingerprint(db: Connection) -> str:
    """A token that changes with the edges and the authors, but not with labels or predictions."""
    names = """FROM (SELECT bit_xor(DISTINCT hash(author)) FROM posts),
                    (SELECT bit_xor(DISTINCT hash(account, handle)) FROM handles)"""
    return hashlib.sha256(repr((stored_edges.fingerprint(db), db.execute(names))).encode()).hexdigest()[:16]


def authors(db: Connection) -> pd.Series:
    return frame(db, "SELECT DISTINCT author FROM posts WHERE author IS NOT NULL")["author"]


def handles(db: Connection) -> pd.DataFrame:
    return frame(db, "SELECT account, arg_max(handle, (import_id, handle)) AS handle FROM handles GROUP BY 1")


def authors_on(db: Connection, target: Target) -> pd.Series:
    members = "SELECT post_id FROM target_posts WHERE target_id = ?"
    return frame(db, f"SELECT DISTINCT author FROM posts WHERE id IN ({members})", target.id)["author"]


def author_stances(db: Connection, target: Target, own_words: bool) -> pd.DataFrame:
    """Each author's stance: the side that more of their posts take, else none. A label outranks a prediction.

    With `own_words`, retweets are left out and only the text channel predicts, so that no tie has a say.
    """
    return frame(
        db,
        f"""SELECT author, CASE sign(count_if(side = 'favor') - count_if(side = 'against'))
                           WHEN 1 THEN 'favor' WHEN -1 THEN 'against' ELSE 'none' END AS stance
            FROM ({_TEXT_STANCES if own_words else _POST_STANCES})
            GROUP BY author HAVING count(side) > 0 AND author IS NOT NULL""",
        target.id,
    )


def sample_texts(db: Connection, members: pd.DataFrame, target: Target | None, size: int) -> pd.DataFrame:
    """Up to `size` random posts, not retweets, for each community of `members`: community, text."""
    db.register("members", members)
    return frame(
        db,
        """WITH sample AS (
               SELECT community, unnest(min_by(id, hash(id), $2)) AS id
               FROM posts JOIN members ON account = author
               WHERE NOT is_retweet
                 AND ($1 IS NULL OR id IN (SELECT post_id FROM target_posts WHERE target_id = $1))
               GROUP BY community)
           SELECT community, text FROM posts JOIN sample USING (id)""",
        target.id if target else None,
        size,
    )


def edges(db: Connection, relations: list[str], account: str | None = None) -> pd.DataFrame:
    """The edges between two accounts. With `account`, only those from or to it."""
    return frame(
        db,
        """SELECT source, target, relation, weight FROM edges WHERE source <> target
           AND list_contains($1, relation) AND ($2 IS NULL OR $2 IN (source, target))""",
        relations,
        account,
    )


def posts_by(db: Connection, author: str, limit: int) -> pd.DataFrame:
    """An author's latest posts, once for each target that takes them."""
    return frame(
        db,
        """SELECT created_at, text, name AS target, stance AS label, predicted
           FROM stances JOIN targets ON targets.id = target_id
           WHERE author = ? ORDER BY created_at DESC, stances.id, name LIMIT ?""",
        author,
        limit,
    )
