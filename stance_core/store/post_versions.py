"""Posts that their imports hold in different forms.

Each such import's form is kept in `post_versions`, and the row in `posts` is merged from them. So removing an
import leaves what the others alone would have made. A post has a version for each of its imports, or none.
"""

from stance_core.store.connection import Connection, tables_with

_FIELDS = "created_at, text, lang, is_retweet, extra, text_key"
# Rows of `incoming` in the order of the columns of `posts`, from `created_at` on.
INCOMING_FIELDS = (
    "created_at, text, nullif(lang, ''), is_retweet, nullif(extra, ''), text_key, nullif(author, '')"
)

_DIFFERING = f"""
CREATE OR REPLACE TEMP TABLE differing AS
SELECT DISTINCT ON (id) id AS post_id, given_id, {INCOMING_FIELDS} FROM incoming
WHERE id IN (
    SELECT id FROM incoming n JOIN posts p USING (id) WHERE NOT is_new AND (
        (stem(given_id), nullif(n.author, ''), n.created_at, n.text, n.is_retweet, nullif(n.extra, ''))
        IS DISTINCT FROM (stem(id), given_author, p.created_at, p.text, p.is_retweet, p.extra::TEXT)
        OR nullif(n.lang, '') <> coalesce(p.lang, '') OR id IN (SELECT post_id FROM post_versions))
) ORDER BY created_at IS NULL, author = '', place
"""

# The earliest import counts, but a whole text beats a cut one, plain text beats HTML, real names beat
# pseudonyms, and a given id beats a made one. `arg_min` passes over missing values.
_MERGED = """
CREATE OR REPLACE TEMP TABLE merged AS
WITH versions AS (
    SELECT *, (is_masked(given_id, given_author, text), import_id) AS age,
           (age[1], is_cut(text), regexp_matches(text, '&(amp|lt|gt);|</p>'), import_id) AS text_order
    FROM post_versions WHERE post_id IN (FROM to_merge)
)
SELECT post_id, arg_min(given_id, (is_made_id(given_id), is_made_id(given_id) AND length(given_id) = 16, age))
           AS given_id,
       arg_min(given_author, age) AS given_author, arg_min(created_at, age) AS created_at,
       arg_min(text, text_order) AS text, arg_min(text_key, text_order) AS text_key,
       arg_min(lang, age) AS lang, bool_or(is_retweet) AS is_retweet,
       list_reduce(list(extra ORDER BY age DESC) FILTER (extra NOTNULL), lambda a, b: json_merge_patch(a, b))
           AS extra
FROM versions GROUP BY post_id
"""


def add(db: Connection, import_id: int) -> None:
    """Keep the rows of `incoming` that differ from their stored posts, and merge those posts again."""
    db.execute(_DIFFERING)
    db.execute(
        f"""INSERT INTO post_versions
            SELECT DISTINCT import_id, post_id, stem(post_id), {_FIELDS}, given_author
            FROM import_posts JOIN posts ON id = post_id SEMI JOIN differing USING (post_id)
            ANTI JOIN post_versions USING (post_id) WHERE import_id <> ?""",
        [import_id],
    )
    db.execute("INSERT INTO post_versions SELECT ?, * FROM differing", [import_id])
    db.execute("CREATE OR REPLACE TEMP TABLE to_merge AS SELECT post_id FROM differing")
    merge(db)


def merge(db: Connection) -> None:
    """Bring the posts in `to_merge` up to date with their versions."""
    db.execute(_MERGED)
    reworded = "SELECT id FROM posts p JOIN merged m ON post_id = id WHERE p.text_key <> m.text_key"
    for table in ("predictions", "guesses", "queue"):
        db.execute(f"DELETE FROM {table} WHERE post_id IN ({reworded})")
    new = "m.given_author, m.created_at, m.text, coalesce(m.lang, p.lang), m.is_retweet, m.extra, m.text_key"
    old = "p.given_author, p.created_at, p.text, p.lang, p.is_retweet, p.extra, p.text_key"
    db.execute(f"""UPDATE posts p SET ({old.replace("p.", "")}, author) = ({new}, account_of(m.given_author))
                   FROM merged m WHERE post_id = id AND ({new}) IS DISTINCT FROM ({old})""")
    rename(db, "SELECT post_id AS old, given_id AS new FROM merged WHERE stem(post_id) <> stem(given_id)")


def rename(db: Connection, wanted: str) -> None:
    """Give posts new ids, in every table. `wanted` is SQL for `old` and `new`. A taken id gets a suffix."""
    db.execute(f"""
        CREATE OR REPLACE TEMP TABLE renamed AS WITH wanted AS ({wanted})
        SELECT old, if(
            new IN (SELECT id FROM posts EXCEPT SELECT old FROM wanted)
            OR old > min(old) OVER (PARTITION BY new),
            stem(new) || '~' || md5(old)[:8], new
        ) AS new FROM wanted""")
    if db.execute("FROM renamed LIMIT 1"):
        for table, name in [("posts", "id"), *((table, "post_id") for table in tables_with(db, "post_id"))]:
            db.execute(f"UPDATE {table} SET {name} = new FROM renamed WHERE {name} = old")
