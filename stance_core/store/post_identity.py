"""The one definition of "the same post": which stored post each row of `staged_posts` is, if any.

A row is matched by its id if the rest agrees. Where the id is missing or rounded, it is matched by its text,
author and time. Two posts that share an id are never merged.
"""

from collections.abc import Sequence
from pathlib import Path

from stance_core.store.connection import Connection

_ROW = """id, created_at, text, text_key, is_retweet,
          if({0} = '' OR starts_with({0}, 'anon-'), NULL, {1}) AS account,
          is_masked(id, {0}, text) AS masked"""
_STAGED, _STORED = _ROW.format("author", "account_of(author)"), _ROW.format("author", "author")

_CONTESTED = f"""
CREATE OR REPLACE TEMP TABLE contested AS
SELECT place, {_STAGED},
       md5(concat_ws('|', text_key, if(is_platform_id(id), '', concat(author, '|', created_at)))) AS version
FROM staged_posts
WHERE id IN (SELECT id FROM staged_posts GROUP BY id HAVING count(*) > 1)
   OR id_key(id) IN (SELECT id_key(id) FROM posts)
"""

_BY_ID = f"""
CREATE OR REPLACE TEMP TABLE matches AS
WITH held AS (
    SELECT {_STORED} FROM posts WHERE id_key(id) IN (SELECT id_key(id) FROM contested)
), candidates AS (
    -- An id that many posts share is no evidence, so there only equal texts are compared.
    SELECT c, held FROM contested c JOIN held ON id_key(held.id) = id_key(c.id) AND held.text_key = c.text_key
    UNION ALL
    SELECT c, held FROM contested c
    JOIN (FROM held QUALIFY count(*) OVER (PARTITION BY id_key(id)) <= 10) held
    ON id_key(held.id) = id_key(c.id) AND held.text_key <> c.text_key
), compared AS (
    SELECT c.place, held.id, held.id = c.id AS is_exact, c.account = held.account AS same_author,
           abs(epoch(c.created_at - held.created_at)) < 60 AS same_time,
           is_platform_id(c.id) AND (stem(c.id) = stem(held.id) OR c.id NOT LIKE 'at://%') AS is_decisive,
           c.text_key = held.text_key AS same_key,
           CASE WHEN same_key THEN true
                WHEN c.masked OR held.masked THEN (same_time AND contains(c.text || held.text, 'anon-'))
                    OR letters(without_retweet_mark(c.text)) = letters(without_retweet_mark(held.text))
                ELSE is_whole_of(c.text, held.text) OR is_whole_of(held.text, c.text) END AS same_text,
           c.text AS new_text, held.text
    FROM candidates WHERE c.id NOT LIKE 'at://%' OR stem(c.id) = stem(held.id) OR c.masked OR held.masked
), same AS (
    SELECT place, arg_min(id, (NOT same_key, same_time IS NOT true, NOT is_exact, id)) AS same_as
    FROM compared
    WHERE CASE WHEN same_text THEN is_decisive OR coalesce(same_author, same_time, true)
               WHEN same_author AND same_time THEN is_decisive OR edits(new_text, text) <= 2 END
    GROUP BY place
), named AS (
    SELECT place, same_as IS NULL AS is_unknown, coalesce(same_as, if(
        held.id IS NULL AND version = arg_min(version, place) OVER (PARTITION BY c.id),
        c.id, stem(c.id) || '~' || version[:8]
    )) AS id
    FROM contested c LEFT JOIN same USING (place) LEFT JOIN held ON held.id = c.id
)
SELECT place, id,
       is_unknown AND place = min(place) OVER (PARTITION BY id) AND id NOT IN (SELECT id FROM held) AS is_new
FROM named
"""

_INCOMING = """
CREATE OR REPLACE TEMP TABLE pairs (new_id TEXT, held_id TEXT);
CREATE OR REPLACE TEMP VIEW incoming AS
SELECT p.* REPLACE (coalesce(held_id, m.id, p.id) AS id), p.id AS given_id,
       coalesce(m.is_new, true) AND held_id IS NULL AS is_new, t.target_id
FROM staged_posts p LEFT JOIN matches m USING (place) LEFT JOIN pairs ON new_id = coalesce(m.id, p.id)
LEFT JOIN staged_targets t USING (target)
"""

# New rows and stored posts that agree on `keys` are paired one to one, in order of time.
_PAIRS = """
INSERT INTO pairs
WITH n AS (SELECT *, {keys} AS key FROM unmatched_new WHERE id NOT IN (SELECT new_id FROM pairs)),
h AS (SELECT *, {keys} AS key FROM unmatched_held WHERE id NOT IN (SELECT held_id FROM pairs) AND {scope})
SELECT new_id, held_id FROM (
    SELECT n.id AS new_id, h.id AS held_id, abs(epoch(n.created_at - h.created_at)) AS gap,
           {condition} AS fits
    FROM (SELECT *, {rank} FROM n) n JOIN (SELECT *, {rank} FROM h) h USING (key, rank)
) WHERE fits
"""
_RANK = "row_number() OVER (PARTITION BY key ORDER BY created_at, account, text, id) AS rank"
_MINUTE, _NO_ID = "date_trunc('minute', created_at)", "(is_made_id(n.id) OR is_made_id(h.id))"
_SAME_KIND = "n.is_retweet = h.is_retweet"

# Each rule: what must be equal, and what else must hold of the new row `n` and the held post `h`.
_WITHOUT_IDS = (
    (f"(text_key, account, {_MINUTE})", f"{_NO_ID} AND n.account NOTNULL AND n.created_at NOTNULL"),
    (f"(text_key, {_MINUTE})", f"{_NO_ID} AND n.created_at NOTNULL AND (n.account = h.account) ISNULL"),
    (
        "(text_key, account)",
        f"{_NO_ID} AND {_SAME_KIND} AND n.account NOTNULL AND (n.created_at = h.created_at) ISNULL",
    ),
    # One file has only the day, which is stored as noon.
    (
        "(text_key, account, created_at::DATE)",
        f"{_NO_ID} AND n.account NOTNULL AND '12:00' IN (n.created_at::TIME, h.created_at::TIME)",
    ),
    # One file was read in another time zone: a good part of it is off by the same quarter hours.
    (
        "(text_key, account)",
        f"""{_NO_ID} AND n.account NOTNULL AND gap <= 14 * 3600 AND gap % 900 = 0
            AND count(DISTINCT n.text_key) OVER (PARTITION BY gap)
                >= greatest(2, (SELECT count(*) / 5 FROM n))""",
    ),
)
_IN_THE_SAME_FILE = (("(text_key, account)", "true"), ("text_key", "true"))
_IN_A_CORRECTED_FILE = (
    (f"(text_key, account, {_MINUTE})", "true"),
    ("stem(id)", "is_platform_id(n.id) OR is_edit_of(n.text, h.text)"),
    ("(text_key, account)", "true"),
    ("text_key", "n.created_at = h.created_at OR n.account ISNULL OR h.account ISNULL"),
    ("stem(id)", "n.account = h.account AND n.created_at = h.created_at"),
    *(
        (f"({end}, account, {_MINUTE})", "is_edit_of(n.text, h.text)")
        for end in ("left(text, 12)", "right(text, 12)", "true")
    ),
)


def define_macros(db: Connection) -> None:
    db.execute(Path(__file__).with_suffix(".sql").read_text("utf-8"))


def match(db: Connection, same_files: list[int], replaced: int | None) -> None:
    """Make the view `incoming`: the staged rows with the `id` of their post, and whether it `is_new`.

    `same_files` are the imports of the same bytes under other options, and `replaced` the one that this
    file corrects. Their posts are matched more freely.
    """
    define_macros(db)
    for statement in (_CONTESTED, _BY_ID, _INCOMING):
        db.execute(statement)
    held_by = "id IN (SELECT post_id FROM import_posts GROUP BY 1 HAVING {}(import_id IN {}))".format
    held_texts = "true" if replaced else "text_key IN (SELECT text_key FROM staged_posts)"
    db.execute(f"""CREATE OR REPLACE TEMP TABLE unmatched_held AS SELECT {_STORED} FROM posts
                   WHERE {held_texts} AND id NOT IN (SELECT id FROM matches)""")
    if not db.execute("FROM unmatched_held LIMIT 1"):
        return
    _pair(db, "is_new", _WITHOUT_IDS, "true")
    if same_files:
        _pair(db, "is_new", _IN_THE_SAME_FILE, held_by("bool_or", same_files))
    if replaced:
        only_there = held_by("bool_and", [replaced])
        _pair(db, "is_new", _IN_A_CORRECTED_FILE, only_there)
        # Where the corrected row is already here from another import, the old post's labels move to it.
        _pair(db, f"NOT is_new AND NOT {held_by('bool_or', [replaced])}", _IN_A_CORRECTED_FILE, only_there)
        moved = "FROM pairs WHERE new_id IN (SELECT id FROM unmatched_new)"
        db.execute(f"""UPDATE labels SET post_id = new_id {moved}
                       AND post_id = held_id AND import_id IS DISTINCT FROM {replaced}""")
        db.execute(f"DELETE {moved}")


def _pair(db: Connection, rows: str, rules: Sequence[tuple[str, str]], scope: str) -> None:
    """Pair those `rows` of `incoming` with the stored posts in `scope`, by each of the rules in turn."""
    db.execute(f"""CREATE OR REPLACE TEMP TABLE unmatched_new AS
                   SELECT DISTINCT ON (id) {_STAGED} FROM incoming WHERE {rows}""")
    for keys, condition in rules:
        db.execute(_PAIRS.format(keys=keys, condition=condition, scope=scope, rank=_RANK))
