"""Erasing an author, and keeping them out of later imports."""

import re

from stance_core.errors import InputError
from stance_core.ingest.report import ImportReport
from stance_core.store import deletion, extras
from stance_core.store.connection import Connection, column, scalar
from stance_core.store.deletion import Removal
from stance_core.wording import counted

# A keyed hash of a name. Without the workspace's key, nobody can test a guess.
_HASH = "sha256((SELECT value FROM settings WHERE key = 'pseudonym_key') || account_key({}))".format
_THEIRS = "account_key({}) IN (FROM erased_names)".format

# The key of every name of the accounts $1. A handle that several accounts have had stands for them all.
_NAMES = """
CREATE OR REPLACE TEMP TABLE erased_names AS
WITH given AS (SELECT account_key(unnest($1::TEXT[])) AS name), meant AS (
    SELECT account_of(name) AS account FROM given
    UNION SELECT account FROM handles WHERE account_key(handle) IN (FROM given)
)
FROM given UNION SELECT account_key(account) FROM meant
UNION SELECT account_key(handle) FROM handles SEMI JOIN meant USING (account)
"""
_LINKED = f"""SELECT post_id FROM post_links WHERE if(
    is_post, other IN (SELECT id FROM posts WHERE {_THEIRS("author")}), {_THEIRS("other")})"""
_RETWEETED = r"regexp_extract(text, '^\s*RT @([\w.-]+)', 1)"
_POSTS = f"""
CREATE OR REPLACE TEMP TABLE erased_posts AS
WITH own AS (
    FROM posts WHERE {_THEIRS("author")}
    OR id IN (SELECT post_id FROM post_versions WHERE {_THEIRS("given_author")})
)
SELECT id AS post_id FROM posts WHERE id IN (SELECT id FROM own) OR (is_retweet AND (
    {_THEIRS(_RETWEETED)} OR id IN ({_LINKED} AND relation = 'retweets')
    OR (text_key IN (SELECT text_key FROM own WHERE NOT is_retweet)
        AND id NOT IN (SELECT post_id FROM post_links WHERE relation = 'retweets'))))
"""
_STAGED_NAMES = """
SELECT account_key(name) AS name FROM (
    SELECT unnest([account, handle]) AS name FROM account_names WHERE import_id = $1
    UNION SELECT other FROM post_links WHERE import_id = $1 AND NOT is_post
    UNION SELECT unnest([source, target]) FROM import_edges WHERE import_id = $1)
"""
# The extra columns of other posts that repeat an erased text or name an erased account. If a post quotes or
# answers them, all its columns about that other post go, apart from counts.
_THEIR_CELLS = f"""
CREATE OR REPLACE TEMP TABLE patches AS
WITH cells AS (
    SELECT t.rowid AS place, t.{{id}} AS patched_id, j.key AS name, j.value->>'$' AS cell,
           regexp_matches(name, '(?i)quot|retweet|repost|reblog|reply|parent') AS of_another_post,
           {{is_quote}} OR (regexp_matches(cell, $named) AND (
               list_contains($columns::TEXT[], name) OR regexp_matches(cell, '[@/]'))) AS is_theirs
    FROM {{table}} t, json_each(extra) j WHERE t.{{id}} NOT IN (FROM erased_posts)
), sources AS (
    SELECT place FROM cells WHERE of_another_post AND (is_theirs OR patched_id IN ({_LINKED}))
)
SELECT place, patched_id, json_group_object(name, NULL::TEXT) AS patch FROM cells
WHERE is_theirs OR (of_another_post AND place IN (FROM sources) AND NOT regexp_full_match(cell, '\\d+'))
GROUP BY ALL
"""
# Shorter texts are not theirs alone. A quotation may be cut, so only its start is looked for.
_SHORTEST_QUOTE, _QUOTE_COMPARED, _QUOTES_A_PATTERN = 20, 60, 500


def remove_author(db: Connection, author: str) -> Removal:
    """Their posts, retweets and quotations of them, and their edges, under any of their names."""
    if not (name := author.strip().removeprefix("@")):
        raise InputError("Name the author to erase, by id or handle.")
    was_erased = db.execute(f"FROM erased_accounts WHERE name_hash = {_HASH('?')}", [name])
    rows, quotations = _prepare(db, [name])
    removal = deletion.remove(db, rows, since=None)
    removal.quotations = quotations
    if not (removal.listed or was_erased):
        raise InputError(f'No author "{name}" among the posts or the edges.')
    db.execute(
        f"""INSERT INTO erased_accounts SELECT {_HASH("name")}, {_HASH("?")} FROM erased_names
            WHERE {_HASH("name")} NOT IN (SELECT name_hash FROM erased_accounts)""",
        [name],
    )
    return removal


def leave_out_erased(db: Connection, imported: ImportReport) -> None:
    """Erase again whatever a new import holds of authors who were erased before, and say so."""
    if not db.execute("FROM erased_accounts LIMIT 1"):
        return
    erased = f"FROM ({_STAGED_NAMES}) WHERE {_HASH('name')} IN (SELECT name_hash FROM erased_accounts)"
    if names := column(db, erased, imported.id):
        rows, _ = _prepare(db, names)
        own = "SELECT count(DISTINCT post_id) FROM {} WHERE import_id = ? AND post_id IN (FROM erased_posts)"
        posts = scalar(db, own.format("import_posts"), imported.id)
        imported.labels -= scalar(db, own.format("labels"), imported.id)
        deletion.delete_rows(db, rows)
        if imported.kind == "posts":
            imported.added, imported.erased = max(imported.added - posts, 0), imported.erased + posts
        imported.notes.append(
            f"It names authors who were erased. Left out: {counted(posts, 'post')} and all edges of theirs. "
            "To let one in again, readmit them first."
        )


def readmit(db: Connection, author: str) -> None:
    """Let later imports hold an erased author again, also those of files that are already in."""
    person = f"SELECT person FROM erased_accounts WHERE name_hash = {_HASH('?')}"
    if not scalar(db, f"DELETE FROM erased_accounts WHERE person IN ({person})", author.strip()):
        raise InputError(f'No erased author "{author.strip()}". Give the id or handle that they had.')
    db.execute("UPDATE imports SET digest = ''")


def _prepare(db: Connection, given: list[str]) -> tuple[dict[str, str], int]:
    """Fill `erased_names` and `erased_posts`, and clear skipped rows and other posts' columns of them.

    Returns the other rows to delete, by table, and the number of posts whose columns were cleared.
    """
    db.execute(_NAMES, [given])
    db.execute(_POSTS)
    names = "|".join(map(re.escape, column(db, "FROM erased_names")))
    named = rf"(?i)(^|[^\w.:-])({names})($|[^\w-])"
    starts = f"""SELECT DISTINCT regexp_escape(trim(text)[:{_QUOTE_COMPARED}]) FROM posts
                 WHERE id IN (FROM erased_posts) AND length(trim(text)) >= {_SHORTEST_QUOTE}"""
    quotes = column(db, starts)
    patterns = {
        f"quotes{first}": "|".join(quotes[first : first + _QUOTES_A_PATTERN])
        for first in range(0, len(quotes), _QUOTES_A_PATTERN)
    }
    is_quote = " OR ".join(f"regexp_matches(cell, ${name})" for name in patterns) or "false"
    patterns["named"] = named

    skipped = f"SELECT rowid FROM (SELECT rowid, content AS cell FROM skipped_rows) WHERE {is_quote}"
    db.execute(
        f"DELETE FROM skipped_rows WHERE rowid IN ({skipped} OR regexp_matches(cell, $named))", patterns
    )
    cleared, columns = set(), sorted(extras.identifying(db))
    for table, key in (("posts", "id"), ("post_versions", "post_id")):
        db.execute(
            _THEIR_CELLS.format(table=table, id=key, is_quote=is_quote), {**patterns, "columns": columns}
        )
        db.execute(f"""UPDATE {table} SET extra = json_merge_patch(extra, patch)
                       FROM patches WHERE {table}.rowid = place""")
        cleared.update(column(db, "SELECT patched_id FROM patches"))
    did = "split_part(other, '/', 3)"  # A Bluesky post's address holds its author.
    rows = {
        "import_edges": f"{_THEIRS('source')} OR {_THEIRS('target')}",
        "post_links": f"if(is_post, {_THEIRS(did)}, {_THEIRS('other')})",
        "account_names": _THEIRS("account"),
        "author_attributes": _THEIRS("author"),
    }
    return rows, len(cleared)
