"""The imported columns that have no role of their own: those of each post, and those of its author."""

import re

from stance_core.store.connection import Connection, column

# SQL for the value of a column of `posts LEFT JOIN described_authors`, given SQL for its `pointer`.
VALUE = "coalesce(attributes->>{0}, extra->>{0})".format

_PERSON = (
    "(user|author|account|owner|sender|poster|commenter|creator|channel|member|profile|page|actor|parent"
    "|mention|mentioned|from|to|by)s?"
)
# Of a column's name, as lower-case words with a space before each.
_ACCOUNT_COLUMN = re.compile(
    rf"( author s)?( (full|first|last|real|display|nick))? ?name( .* profile)?"
    rf"|.* (screen ?name|user ?name|nickname|handle|e ?mail|avatar|acct|bio)s?"
    rf"|.*(?<! by)(?<! per) {_PERSON}"
    rf"( ?(ids?|did|uri|url|link|list|title|description|(full |display )?names?))?( str)?"
    rf"|.* {_PERSON} (profile )?(image|banner).*"
)
# In a sample of posts: columns whose values are mostly authors, nearly all accounts that posts link to,
# JSON about accounts, or people's names. Counts and truth values never are.
_BY_VALUES = r"""
WITH sample AS (
    SELECT author, json_merge_patch(coalesce(extra, '{}'), coalesce(attributes, '{}')) AS given
    FROM posts LEFT JOIN described_authors USING (author)
    WHERE id IN (SELECT id FROM posts ORDER BY hash(id) LIMIT 5000)
), cells AS (
    SELECT key AS name, value->>'$' AS cell, count(DISTINCT author) AS authors,
           if(regexp_full_match(lower(cell), '[\d.,]{1,6}|true|false|yes|no'), '', account_key(cell))
               AS cell_key
    FROM sample, json_each(given) WHERE cell <> '' GROUP BY 1, 2
), authors AS (
    SELECT account_key(unnest([account, coalesce(handle, account)])) FROM account_names WHERE is_author
), linked AS (
    SELECT account_key(other) FROM post_links UNION SELECT account_key(target) FROM import_edges
)
SELECT name, bool_and(cell_key = ''), avg((cell_key IN (FROM authors))::INT) > 0.5
    OR avg((cell_key IN (FROM linked))::INT) >= 0.9 AND count(*) > 8
    OR bool_or(regexp_matches(cell, '^\[?\{.*(user|author|screen_name|handle|did:)'))
    OR avg((authors = 1 AND regexp_full_match(cell, '\p{Lu}\S+( \p{Lu}\S*){1,2}'))::INT) >= 0.8
       AND count(*) >= 8
FROM cells GROUP BY name
"""


def columns(db: Connection) -> list[str]:
    keys = "SELECT json_keys(extra) k FROM posts UNION SELECT json_keys(attributes) FROM author_attributes"
    return column(db, f"SELECT DISTINCT unnest(k) FROM ({keys}) ORDER BY 1")


def identifying(db: Connection) -> frozenset[str]:
    """The columns whose values name accounts or people, going by each column's name and by its values."""
    if not (names := columns(db)):
        return frozenset()
    by_values = db.execute(_BY_VALUES)
    harmless = {
        name for name, is_count, _ in by_values if is_count and not re.search("id", name, re.IGNORECASE)
    }
    named = {name for name in names if _ACCOUNT_COLUMN.fullmatch(_words(name))}
    return frozenset(named - harmless | {name for name, _, holds_accounts in by_values if holds_accounts})


def _words(name: str) -> str:
    return "".join(f" {word.lower()}" for word in re.findall("[A-Z]+(?![a-z])|[A-Z]?[a-z]+", name))


def pointer(name: str) -> str:
    """The JSON pointer to a column, whatever its name holds."""
    return "/" + name.replace("~", "~0").replace("/", "~1")
