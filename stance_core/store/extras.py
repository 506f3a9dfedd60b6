"""The imported columns that have no role of their own: those of each post, and those of its author."""

import re

from stance_core.ingest.columns import key
from stance_core.store.connection import Connection, column

# SQL for the value of a column of `posts LEFT JOIN described_authors`, given SQL for its `pointer`.
VALUE = "coalesce(attributes->>{0}, extra->>{0})".format

_PERSON = "(user|author|account|owner|sender|poster|member|profile|mention|mentioned|from|to|by|page|actor)s?"
_ACCOUNT_COLUMN = re.compile(
    rf"(authors)?((full|first|last|real|display|nick)?name|bio|from|to)|.*(screenname|handle|email|avatar|acct)s?"
    rf"|.*{_PERSON}(ids?|idstr|did|uri|url|link|(full|display)?names?|description|bio|image.*|banner.*)"
    r"|.*(user|author|account|owner|sender|mention|replyto|edby)s?"
)
# In a sample of posts: columns whose values are mostly authors, nearly all accounts that posts link to,
# JSON that may hold anything, or short words that each belong to one author.
_BY_VALUES = r"""
WITH sample AS (
    SELECT author, json_merge_patch(coalesce(extra, '{}'), coalesce(attributes, '{}')) AS given
    FROM posts LEFT JOIN described_authors USING (author)
    WHERE id IN (SELECT id FROM posts ORDER BY hash(id) LIMIT 5000)
), cells AS (
    SELECT key AS name, value->>'$' AS cell, count(DISTINCT author) AS authors,
           if(regexp_full_match(cell, '[\d.,]{1,6}'), '', account_key(cell)) AS cell_key
    FROM sample, json_each(given) WHERE cell <> '' GROUP BY 1, 2
), authors AS (
    SELECT account_key(unnest([account, coalesce(handle, account)])) FROM account_names WHERE is_author
), linked AS (
    SELECT account_key(other) FROM post_links UNION SELECT account_key(target) FROM import_edges
)
SELECT name FROM cells GROUP BY name
HAVING avg((cell_key IN (FROM authors))::INT) > 0.5
    OR avg((cell_key IN (FROM linked))::INT) >= 0.9 AND count(*) > 8
    OR bool_or(regexp_matches(cell, '^\[?\{'))
    OR avg((authors = 1 AND regexp_full_match(cell, '\pL.{0,39}'))::INT) >= 0.95 AND count(*) >= 20
"""


def columns(db: Connection) -> list[str]:
    keys = "SELECT json_keys(extra) k FROM posts UNION SELECT json_keys(attributes) FROM author_attributes"
    return column(db, f"SELECT DISTINCT unnest(k) FROM ({keys}) ORDER BY 1")


def identifying(db: Connection) -> frozenset[str]:
    """The columns whose values name accounts or people, going by each column's name and by its values."""
    if not (names := columns(db)):
        return frozenset()
    return frozenset(
        [*(name for name in names if _ACCOUNT_COLUMN.fullmatch(key(name))), *column(db, _BY_VALUES)]
    )


def pointer(name: str) -> str:
    """The JSON pointer to a column, whatever its name holds."""
    return "/" + name.replace("~", "~0").replace("/", "~1")
