"""Reading authors, their stances and their edges, for the Network page."""

import hashlib

import pandas as pd

from stance_core.store import edges as stored_edges
from stance_core.store.connection import Connection, frame, scalar
from stance_core.store.pseudonyms import PREFIX
from stance_core.vocabulary import RELATIONS, STANCES, Target

_BY_TEXT = """from_json(parts, '{"text": ["FLOAT"]}').text"""
_VOTE = "CASE {} WHEN 'favor' THEN 1 WHEN 'against' THEN -1 ELSE 0 END".format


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
    latest = "SELECT account, arg_max(handle, (import_id, handle)) AS handle FROM handles"
    return frame(db, f"{latest} WHERE NOT starts_with(handle, '{PREFIX}') GROUP BY 1")


def authors_on(db: Connection, target: Target) -> pd.Series:
    members = "SELECT post_id FROM target_posts WHERE target_id = ?"
    return frame(db, f"SELECT DISTINCT author FROM posts WHERE id IN ({members})", target.id)["author"]


def votes(db: Connection, target: Target, own_words: bool, of_labels: bool) -> pd.DataFrame:
    """For each author, their posts in favor minus those against (`balance`), by the predictions.

    With `of_labels`: what the labels change in that, so that a new label needs only those read again.
    With `own_words`, retweets are left out and only the text channel predicts, so that no tie has a say.
    """
    predicted = (
        f"{list(STANCES)}[list_position({_BY_TEXT}, list_max({_BY_TEXT}))]" if own_words else "predicted"
    )
    rows, known, vote = "predictions", predicted, _VOTE(predicted)
    if of_labels:
        rows, known = "agreed_labels LEFT JOIN predictions USING (target_id, post_id)", "stance"
        vote = f"{_VOTE('stance')} - {vote}"
    return frame(
        db,
        f"""SELECT author, sum({vote})::INTEGER AS balance
            FROM {rows} SEMI JOIN target_posts USING (target_id, post_id) JOIN posts ON id = post_id
            WHERE target_id = ? AND author NOTNULL AND {known} NOTNULL AND NOT (? AND is_retweet)
            GROUP BY 1""",
        *(target.id, own_words),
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
