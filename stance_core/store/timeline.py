"""Reading what a timeline needs: a few numbers per post, and texts only for one period."""

from collections.abc import Sequence

import pandas as pd
from pandas.api.extensions import take

from stance_core.store import extras
from stance_core.store.connection import Connection, column, frame, scalar
from stance_core.store.database import Store
from stance_core.vocabulary import STANCES, Target

_LAST_IMPORT = 2**31 - 1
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
_ARRIVALS = "SELECT hash(post_id) AS key, arrival FROM new_rows"
_LABELS = f"""
WITH sources AS (
    SELECT post_id, min(import_id) AS import_id, max(sample) AS sample, min(labelled_at) AS labelled_at,
           min(coalesce(imported_at, labelled_at)) <= (
               SELECT trained_at FROM models WHERE target_id = $1 AND (card->>'cross_validates') = 'false'
           ) AS is_learned
    FROM labels LEFT JOIN imports ON imports.id = import_id WHERE target_id = $1 GROUP BY 1)
SELECT hash(post_id) AS key, {_POSITION.format("stance")} AS label, coalesce(import_id, 0) AS import_id,
       CASE WHEN is_learned THEN 'learned' WHEN origin = 'audit' THEN 'random'
            WHEN origin = 'queue' THEN 'queue'
            WHEN origin = 'file' AND import_id NOTNULL THEN coalesce(sample, 'undeclared') ELSE 'picked'
       END AS design,
       if(origin = 'audit', (SELECT coalesce(max(id), 0) FROM imports WHERE imported_at <= labelled_at),
          {_LAST_IMPORT}) AS frame
FROM agreed_labels JOIN sources USING (post_id) WHERE target_id = $1"""


def numbers(store: Store, target: Target) -> pd.DataFrame:
    """The target's dated posts: ids, authors and texts as hashes, predictions as positions (-1: none)."""
    posts = store.fetch_appended(("target_posts", "posts"), _POSTS, target.id)
    posts = _joined(posts, store.fetch_appended(("predictions",), _PREDICTIONS, target.id), predicted=-1)
    if store.look_up(scalar, "SELECT count(*) FROM imports WHERE kind = 'posts'") < 2:
        return posts.assign(arrival=0)
    return _joined(
        posts, store.fetch_appended(("import_posts",), _ARRIVALS).drop_duplicates("key"), arrival=0
    )


def labels(db: Connection, target: Target) -> pd.DataFrame:
    """The agreed labels: each post's `key`, its `label` as a position, and how it was drawn.

    `design` is what the file `import_id` declares, or "undeclared"; "random" for the audit; "queue" or
    "picked" for the app's other labels; and "learned" if a model with no held-out predictions learned it.
    `frame` is the last import whose posts could have been drawn.
    """
    return frame(db, _LABELS, target.id)


def channel_predictions(db: Connection, target: Target, channel: str) -> pd.DataFrame:
    """What one channel of the model says by itself, with the columns that `numbers` has for predictions."""
    return frame(
        db,
        """SELECT hash(post_id) AS key, list_position(p, list_max(p)) - 1 AS predicted,
                  p[1] AS p_favor, p[2] AS p_against, coalesce(p[3], 0) AS p_none
           FROM (SELECT post_id, (parts->$2)::FLOAT[] AS p FROM predictions WHERE target_id = $1)
           WHERE p NOTNULL""",
        target.id,
        channel,
    )


def posts_with(db: Connection, keys: pd.Series, columns: str = "id, author, text") -> pd.DataFrame:
    db.register("wanted", pd.DataFrame({"key": keys}))
    return frame(db, f"SELECT hash(id) AS key, {columns} FROM posts WHERE hash(id) IN (FROM wanted)")


def grouping_columns(db: Connection, target_id: int) -> list[str]:
    """The imported columns that put most of a sample of the posts into a few named groups, fullest first."""
    if not scalar(
        db, "SELECT 1 FROM posts WHERE extra NOTNULL UNION ALL SELECT 1 FROM author_attributes LIMIT 1"
    ):
        return []
    return column(
        db,
        """WITH sample AS (
               SELECT json_merge_patch(coalesce(extra, '{}'), coalesce(attributes, '{}')) AS given
               FROM posts LEFT JOIN described_authors USING (author)
               WHERE id IN (
                   SELECT post_id FROM target_posts WHERE target_id = ? ORDER BY hash(post_id) LIMIT 2000)
           ), cells AS (
               SELECT key AS name, value->>'$' AS cell FROM sample, json_each(given) WHERE cell <> '')
           SELECT name FROM cells GROUP BY name
           HAVING count(DISTINCT cell) BETWEEN 2 AND 30 AND count(*) >= (SELECT 0.8 * count(*) FROM sample)
              AND bool_and(regexp_matches(cell, '\\pL|\\d *[-+]') AND strlen(cell) <= 60)
           ORDER BY bool_and(lower(cell) IN ('true', 'false')), count(*) DESC, name""",
        target_id,
    )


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


def texts(db: Connection, target: Target, keys: pd.Series, limit: int) -> pd.DataFrame:
    """The distinct texts of the posts with these keys: `limit` of each stance, the most repeated first."""
    db.register("wanted", pd.DataFrame({"key": keys}))
    return frame(
        db,
        f"""SELECT coalesce(stance, predicted) AS stance, min({_BODY}) AS text, count(*) AS posts,
                   bool_or(s.stance IS NOT NULL) AS labelled,
                   max(greatest(p_favor, p_against, p_none)) AS confidence,
                   sum(count(*)) OVER (PARTITION BY coalesce(s.stance, predicted))::BIGINT AS stance_posts
            FROM stances s
            WHERE target_id = $1 AND hash(id) IN (FROM wanted)
            GROUP BY 1, text_key
            QUALIFY row_number() OVER (
                PARTITION BY coalesce(s.stance, predicted) ORDER BY posts DESC, labelled DESC, confidence DESC
            ) <= $2
            ORDER BY posts DESC, labelled DESC, confidence DESC, text""",
        target.id,
        limit,
    )


def distinct_texts(db: Connection, keys: pd.Series) -> list[str]:
    """The distinct texts of the posts with these keys."""
    db.register("wanted", pd.DataFrame({"key": keys}))
    query = (
        f"SELECT min({_BODY}) AS text FROM posts WHERE hash(id) IN (FROM wanted) GROUP BY text_key ORDER BY 1"
    )
    return frame(db, query)["text"].tolist()


def size(db: Connection, target: Target) -> int:
    return scalar(db, "SELECT count(*) FROM target_posts WHERE target_id = ?", target.id)


def has_dates(db: Connection, target: Target) -> bool:
    members = "SELECT post_id FROM target_posts WHERE target_id = ?"
    return bool(
        scalar(db, f"SELECT 1 FROM posts WHERE created_at NOTNULL AND id IN ({members}) LIMIT 1", target.id)
    )
