"""Clearing an erased author from rows that stay: other posts' extra columns, and skipped rows."""

import re

from stance_core.store import extras
from stance_core.store.connection import Connection, column

# A cell goes if it repeats one of their texts or names their account. If a post quotes, repeats or answers
# them, all its columns about that other post go too, apart from counts.
_PATCHES = r"""
CREATE OR REPLACE TEMP TABLE patches AS
WITH cells AS (
    SELECT t.rowid AS place, t.{id} AS post_id, j.key AS name, j.value->>'$' AS cell, letters(cell) AS plain,
           CASE WHEN name ILIKE '%quot%' THEN 'quotes'
                WHEN regexp_matches(name, '(?i)retweet|repost|reblog') THEN 'retweets'
                WHEN regexp_matches(name, '(?i)reply|parent') THEN 'replies' END AS relation,
           {is_quote} OR (relation NOTNULL AND plain IN (FROM erased_words))
           OR regexp_matches(cell, $mentioned)
           OR (list_contains($columns::TEXT[], name) AND regexp_matches(cell, $named)) AS is_theirs
    FROM {table} t, json_each(extra) j WHERE t.{id} NOT IN (FROM erased_posts)
), about_them AS (
    FROM erased_links UNION SELECT post_id, relation FROM cells WHERE is_theirs AND relation NOTNULL
)
SELECT place, post_id AS patched_id, json_group_object(name, NULL::TEXT) AS patch FROM cells
WHERE is_theirs OR (
    relation NOTNULL AND (post_id, relation) IN (SELECT (post_id, relation) FROM about_them)
    AND NOT regexp_full_match(cell, '\d{{1,6}}'))
GROUP BY ALL
"""
_SKIPPED = """
DELETE FROM skipped_rows WHERE rowid IN (
    SELECT rowid FROM (SELECT rowid, content, letters(content) AS plain FROM skipped_rows)
    WHERE {is_quote} OR regexp_matches(content, $named))
"""
# In letters. A shorter text is not theirs alone. A quotation may be cut, so only its start is looked for.
_SHORTEST, _COMPARED = 16, 50
_QUOTES_A_PATTERN = 500


def clear(db: Connection) -> int:
    """By the tables `erased_names`, `erased_words` and `erased_links`. Returns how many posts changed."""
    starts = f"SELECT DISTINCT words[:{_COMPARED}] FROM erased_words WHERE length(words) >= {_SHORTEST}"
    quotes = column(db, starts)
    patterns: dict[str, object] = {
        f"quotes{first}": "|".join(quotes[first : first + _QUOTES_A_PATTERN])
        for first in range(0, len(quotes), _QUOTES_A_PATTERN)
    }
    is_quote = " OR ".join(f"regexp_matches(plain, ${name})" for name in patterns) or "false"
    names = "|".join(map(re.escape, column(db, "FROM erased_names")))
    patterns["named"] = rf"(?i)(^|[^\w.:-])({names})($|[^\w-])"
    db.execute(_SKIPPED.format(is_quote=is_quote), patterns)

    patterns["mentioned"] = rf"(?i)(@|\.com/|\bat://|\b(u|users?|profile)/)({names})($|[^\w-])"
    patterns["columns"], cleared = sorted(extras.identifying(db)), set()
    for table, key in (("posts", "id"), ("post_versions", "post_id")):
        db.execute(_PATCHES.format(table=table, id=key, is_quote=is_quote), patterns)
        db.execute(f"""UPDATE {table} SET extra = json_merge_patch(extra, patch)
                       FROM patches WHERE {table}.rowid = place""")
        cleared.update(column(db, "SELECT patched_id FROM patches"))
    return len(cleared)
