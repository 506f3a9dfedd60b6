"""Reading what a timeline needs: a few numbers per post, and texts only for one period."""

import datetime as dt
from collections.abc import Sequence

import pandas as pd
from pandas.api.extensions import take

from stance_core.store import extras
from stance_core.store.connection import Connection, frame, scalar
from stance_core.store.database import Store
from stance_core.vocabulary import STANCES, Target

# A label's source: drawn at random, chosen by the model, picked by a person, or learned by a model that keeps
# no held-out predictions. A positive source is the import that brought it.
AUDIT, QUEUE, PICKED, LEARNED = 0, -1, -2, -3


# A post's text without the "RT @name: " of a retweet.
_BODY = "if(starts_with(text, 'RT @') AND contains(text, ': '), text[strpos(text, ': ') + 2:], text)"
_POSITION = f"coalesce(list_position({list(STANCES)}, {{}}) - 1, -1)::TINYINT"
_POSTS = f"""
SELECT hash(id) AS key, created_at, if(author IS NULL, hash(id, 0), hash(author)) AS author,
       text_key AS text, strlen({_BODY})::INTEGER AS length, is_retweet
FROM new_rows JOIN posts ON id = post_id WHERE target_id = ? AND created_at IS NOT NULL"""
_PREDICTIONS = f"""
SELECT hash(post_id) AS key, {_POSITION.format("predicted")} AS predicted, p_favor, p_against, p_none
FROM new_rows WHERE target_id = ?"""
_LABELS = f"""
WITH sources AS (
    SELECT post_id, min(import_id) AS import_id, min(coalesce(imported_at, labelled_at)) <= (
        SELECT trained_at FROM models WHERE target_id = $1 AND (card->>'cross_validates') = 'false'
    ) AS is_learned
    FROM labels LEFT JOIN imports ON imports.id = import_id WHERE target_id = $1 GROUP BY 1)
SELECT hash(post_id) AS key, {_POSITION.format("stance")} AS label,
       CASE WHEN is_learned THEN {LEARNED} WHEN origin = 'audit' THEN {AUDIT}
            WHEN origin = 'queue' THEN {QUEUE}
            WHEN origin = 'file' THEN coalesce(import_id, {PICKED}) ELSE {PICKED}
       END::INTEGER AS source
FROM agreed_labels JOIN sources USING (post_id) WHERE target_id = $1"""


def numbers(store: Store, target: Target) -> pd.DataFrame:
    """The target's dated posts: ids, authors and texts as hashes, and stances as positions (-1 for none)."""

    def scored() -> pd.DataFrame:
        posts = store.fetch_appended(("target_posts", "posts"), _POSTS, target.id)
        predictions = store.fetch_appended(("predictions",), _PREDICTIONS, target.id)
        return _joined(posts, predictions, predicted=-1)

    posts = store.cached_large((numbers, target.id), scored)
    return _joined(posts, store.query(_LABELS, target.id), label=-1, source=PICKED)


def _joined(posts: pd.DataFrame, other: pd.DataFrame, **fill: int) -> pd.DataFrame:
    """A left join on `key` that keeps the columns' types. `fill` gives their values where no row matches."""
    rows = pd.Index(other["key"]).get_indexer(posts["key"])
    columns = {name: other[name].to_numpy() for name in other.columns.drop("key")}
    return posts.assign(
        **{
            name: take(values, rows, allow_fill=True, fill_value=fill.get(name))
            for name, values in columns.items()
        }
    )


def files(db: Connection, target_ids: Sequence[int]) -> list[str]:
    """The names of the imported files that brought the targets' posts."""
    return frame(
        db,
        """SELECT name FROM imports WHERE id IN (
               SELECT import_id FROM import_posts
               SEMI JOIN (SELECT post_id FROM target_posts WHERE list_contains(?, target_id)) USING (post_id))
           GROUP BY name ORDER BY min(id)""",
        list(target_ids),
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
    query = """SELECT hash(id) AS key, coalesce(attributes->>$1, extra->>$1) AS value
               FROM posts LEFT JOIN described_authors USING (author) WHERE value <> ''"""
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
        f"""SELECT coalesce(stance, predicted) AS stance, min({_BODY}) AS text, count(*) AS posts,
                   bool_or(s.stance IS NOT NULL) AS labelled,
                   max(greatest(p_favor, p_against, p_none)) AS confidence,
                   sum(count(*)) OVER (PARTITION BY coalesce(s.stance, predicted))::BIGINT AS stance_posts
            FROM stances s
            WHERE target_id = $1 AND created_at BETWEEN $2 AND $3 AND hash(id) IN (FROM wanted)
            GROUP BY 1, text_key
            QUALIFY row_number() OVER (
                PARTITION BY coalesce(s.stance, predicted) ORDER BY posts DESC, labelled DESC, confidence DESC
            ) <= $4
            ORDER BY posts DESC, labelled DESC, confidence DESC, text""",
        *(target.id, *between, limit),
    )


def distinct_texts(db: Connection, keys: pd.Series) -> list[str]:
    """The distinct texts of the posts with these keys."""
    db.register("wanted", pd.DataFrame({"key": keys}))
    query = (
        f"SELECT min({_BODY}) AS text FROM posts WHERE hash(id) IN (FROM wanted) GROUP BY text_key ORDER BY 1"
    )
    return frame(db, query)["text"].tolist()


def authors_among(db: Connection, names: Sequence[str]) -> set[str]:
    query = "SELECT name FROM unnest(?::TEXT[]) t(name) WHERE account_of(name) IN (SELECT author FROM posts)"
    return set(frame(db, query, list(names))["name"])


def has_dates(db: Connection, target: Target) -> bool:
    members = "SELECT post_id FROM target_posts WHERE target_id = ?"
    return bool(
        scalar(db, f"SELECT 1 FROM posts WHERE created_at NOTNULL AND id IN ({members}) LIMIT 1", target.id)
    )
