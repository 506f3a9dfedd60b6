"""Reading what a timeline needs: a few numbers per post, and texts only for one period."""

import datetime as dt
from collections.abc import Sequence

import pandas as pd

from stance_core.store import extras
from stance_core.store.database import Connection, frame, scalar
from stance_core.store.posts import SAID
from stance_core.vocabulary import STANCES, Target

# A label's source: drawn at random, chosen by the model, picked by a person, or learned by a model that keeps
# no held-out predictions. A positive source is the import that brought it.
AUDIT, QUEUE, PICKED, LEARNED = 0, -1, -2, -3


def numbers(db: Connection, target: Target) -> pd.DataFrame:
    """The target's dated posts: ids, authors and texts as hashes, and stances as positions (-1 for none)."""
    return frame(
        db,
        f"""WITH sources AS (
                SELECT post_id AS id, min(import_id) AS import_id,
                       min(coalesce(imported_at, labelled_at)) <= (
                           SELECT trained_at FROM models
                           WHERE target_id = $1 AND (card->>'cross_validates') = 'false'
                       ) AS is_learned
                FROM labels LEFT JOIN imports ON imports.id = import_id WHERE target_id = $1 GROUP BY 1)
            SELECT hash(id) AS key, created_at, if(author IS NULL, hash(id, 0), hash(author)) AS author,
                   hash(said) AS text, strlen(said)::INTEGER AS length, is_retweet,
                   coalesce(list_position($2, stance) - 1, -1)::TINYINT AS label,
                   CASE WHEN is_learned THEN {LEARNED} WHEN origin = 'audit' THEN {AUDIT}
                        WHEN origin = 'queue' THEN {QUEUE}
                        WHEN origin = 'file' THEN coalesce(import_id, {PICKED}) ELSE {PICKED}
                   END::INTEGER AS source,
                   coalesce(list_position($2, predicted) - 1, -1)::TINYINT AS predicted,
                   p_favor, p_against, p_none
            FROM (SELECT *, {SAID} AS said FROM stances WHERE target_id = $1 AND created_at IS NOT NULL)
            LEFT JOIN sources USING (id)""",
        target.id,
        list(STANCES),
    )


def files(db: Connection, target_ids: list[int]) -> list[str]:
    """The names of the imported files that brought the targets' posts."""
    return frame(
        db,
        """SELECT name FROM imports WHERE id IN (
               SELECT import_id FROM import_posts
               SEMI JOIN (SELECT post_id FROM target_posts WHERE list_contains(?, target_id)) USING (post_id))
           GROUP BY name ORDER BY min(id)""",
        target_ids,
    )["name"].tolist()


# Each of the next three gives posts' `key` and a `value`.


def by_file(db: Connection, names: Sequence[str] = ()) -> pd.DataFrame:
    """The first file, of `names` if any, that brought each post."""
    return frame(
        db,
        """SELECT key, name AS value FROM imports JOIN (
               SELECT hash(post_id) AS key, min(import_id) AS id FROM import_posts
               WHERE len($1::TEXT[]) = 0
                  OR import_id IN (SELECT id FROM imports WHERE list_contains($1, name))
               GROUP BY 1) USING (id)""",
        list(names),
    )


def by_column(db: Connection, name: str) -> pd.DataFrame:
    query = "SELECT hash(id) AS key, extra->>? AS value FROM posts WHERE value <> ''"
    return frame(db, query, extras.pointer(name))


def by_community(db: Connection, communities: pd.DataFrame) -> pd.DataFrame:
    db.register("communities", communities.astype("str"))
    return frame(db, "SELECT hash(id) AS key, community AS value FROM posts JOIN communities USING (author)")


def texts(
    db: Connection, target: Target, keys: pd.Series, between: tuple[dt.datetime, dt.datetime], limit: int
) -> pd.DataFrame:
    """The distinct texts of the posts with these keys: `limit` of each stance, the most repeated first."""
    db.register("wanted", pd.DataFrame({"key": keys}))
    return frame(
        db,
        f"""SELECT coalesce(stance, predicted) AS stance, {SAID} AS text, count(*) AS posts,
                   bool_or(s.stance IS NOT NULL) AS labelled,
                   max(greatest(p_favor, p_against, p_none)) AS confidence,
                   sum(count(*)) OVER (PARTITION BY coalesce(s.stance, predicted))::BIGINT AS stance_posts
            FROM stances s
            WHERE target_id = $1 AND created_at BETWEEN $2 AND $3 AND hash(id) IN (FROM wanted)
            GROUP BY 1, 2
            QUALIFY row_number() OVER (
                PARTITION BY coalesce(s.stance, predicted) ORDER BY posts DESC, labelled DESC, confidence DESC
            ) <= $4
            ORDER BY posts DESC, labelled DESC, confidence DESC, text""",
        *(target.id, *between, limit),
    )


def said(db: Connection, keys: pd.Series) -> list[str]:
    """The distinct texts of the posts with these keys."""
    db.register("wanted", pd.DataFrame({"key": keys}))
    query = f"SELECT DISTINCT {SAID} AS text FROM posts WHERE hash(id) IN (FROM wanted) ORDER BY 1"
    return frame(db, query)["text"].tolist()


def authors_among(db: Connection, names: Sequence[str]) -> set[str]:
    query = """SELECT name FROM unnest(?::TEXT[]) t(name)
               WHERE lower(ltrim(name, '@')) IN (SELECT lower(author) FROM posts)"""
    return set(frame(db, query, list(names))["name"])


def size(db: Connection, target: Target) -> int:
    return scalar(db, "SELECT count(*) FROM target_posts WHERE target_id = ?", target.id)


def has_dates(db: Connection, target: Target) -> bool:
    members = "SELECT post_id FROM target_posts WHERE target_id = ?"
    return bool(
        scalar(db, f"SELECT 1 FROM posts WHERE created_at NOTNULL AND id IN ({members}) LIMIT 1", target.id)
    )
