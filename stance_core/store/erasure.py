"""Erasing an author, and keeping them out of later imports."""

from stance_core.errors import InputError
from stance_core.ingest.report import ImportReport
from stance_core.store import deletion, post_identity, quotations
from stance_core.store.connection import Connection, column, scalar, setting
from stance_core.store.deletion import Removal
from stance_core.store.pseudonyms import pseudonym
from stance_core.wording import counted

# A keyed hash of a name. Without the workspace's key, nobody can test a guess.
_HASH = "sha256((SELECT value FROM settings WHERE key = 'pseudonym_key') || account_key({}))".format
_THEIRS = "account_key({}) IN (FROM erased_names)".format
_RETWEETED = r"regexp_extract(text, '(?:^|\s)RT @([\w.-]*\w)', 1)"

# The accounts that go by the names $1. A handle that several accounts have had stands for them all.
_ACCOUNTS = """
WITH given AS (SELECT account_key(unnest($1::TEXT[])) AS name)
SELECT account_of(name) FROM given UNION SELECT account FROM handles WHERE account_key(handle) IN (FROM given)
"""
# The key of each name in $1, and of each handle that only those accounts have had.
_NAMES = """
CREATE OR REPLACE TEMP TABLE erased_names AS
SELECT account_key(unnest($1::TEXT[])) AS name
UNION SELECT account_key(handle) FROM handles GROUP BY 1 HAVING bool_and(list_contains($1, account))
"""
_ROWS = f"""
CREATE OR REPLACE TEMP TABLE own_posts AS
SELECT id, text, text_key, is_retweet FROM posts
WHERE {_THEIRS("author")} OR id IN (SELECT post_id FROM post_versions WHERE {_THEIRS("given_author")});

CREATE OR REPLACE TEMP TABLE erased_links AS
SELECT post_id, relation FROM post_links
WHERE if(is_post, other IN (SELECT id FROM own_posts), {_THEIRS("other")});

CREATE OR REPLACE TEMP TABLE retweets_of_them AS
SELECT id, text FROM posts WHERE {_THEIRS(_RETWEETED)}
    OR id IN (SELECT post_id FROM erased_links WHERE relation = 'retweets')
    OR (is_retweet AND text_key IN (SELECT text_key FROM own_posts WHERE NOT is_retweet)
        AND {_RETWEETED} = '' AND id NOT IN (SELECT post_id FROM post_links WHERE relation = 'retweets'));

CREATE OR REPLACE TEMP TABLE erased_posts AS
SELECT id AS post_id FROM own_posts UNION SELECT id FROM retweets_of_them;

CREATE OR REPLACE TEMP TABLE erased_words AS
SELECT DISTINCT letters(without_retweet_mark(text)) AS words
FROM (SELECT text FROM own_posts WHERE NOT is_retweet UNION SELECT text FROM retweets_of_them)
WHERE words <> ''
"""
_DID = "split_part(other, '/', 3)"  # A Bluesky post's address holds its author.
_OTHER_ROWS = {
    "import_edges": f"{_THEIRS('source')} OR {_THEIRS('target')}",
    "post_links": f"if(is_post, {_THEIRS(_DID)}, {_THEIRS('other')})",
    "account_names": _THEIRS("account"),
    "author_attributes": _THEIRS("author"),
}

# Names that are erased together share a `person`, so that any of them readmits all.
_REMEMBER = f"""
INSERT INTO erased_accounts
WITH hashed AS (SELECT name, {_HASH("name")} AS hash, account_of(name) AS account FROM erased_names)
SELECT hash, coalesce(min(person) OVER (PARTITION BY account), min(person) OVER (), min(hash) OVER ()),
       account_key(account) <> name
FROM hashed LEFT JOIN erased_accounts ON name_hash = hash QUALIFY name_hash IS NULL
"""
_COUNT = "SELECT count(DISTINCT post_id) FROM {} SEMI JOIN erased_posts USING (post_id) WHERE import_id {} ?"
# The erased names that import $1 holds. The handle of an erased id is free for another id to take.
_RETURNING = f"""
WITH held AS (
    SELECT DISTINCT account_key(name) AS name FROM (
        SELECT unnest([account, handle]) AS name FROM account_names WHERE import_id = $1
        UNION SELECT other FROM post_links WHERE import_id = $1 AND NOT is_post
        UNION SELECT unnest([source, target]) FROM import_edges WHERE import_id = $1
        UNION SELECT {_RETWEETED} FROM staged_posts)
)
SELECT name FROM held JOIN erased_accounts ON name_hash = {_HASH("name")}
WHERE NOT is_handle OR name NOT IN (SELECT account_key(handle) FROM handles)
"""


def remove_author(db: Connection, author: str) -> Removal:
    """Their posts, retweets and quotations of them, and their edges, under any of their names."""
    if not (name := author.strip().removeprefix("@")):
        raise InputError("Name the author to erase, by id or handle.")
    was_erased = db.execute(f"FROM erased_accounts WHERE name_hash = {_HASH('?')}", [name])
    cleared = _find(db, [name])
    removal = deletion.remove(db, _OTHER_ROWS, since=None)
    removal.quotations = cleared
    if not (removal.listed or was_erased):
        raise InputError(f'No author "{name}" among the posts or the edges.')
    return removal


def leave_out_erased(db: Connection, imported: ImportReport) -> None:
    """Erase again whatever a new import holds of authors who were erased before, and say so."""
    if not db.execute("FROM erased_accounts LIMIT 1") or not (names := column(db, _RETURNING, imported.id)):
        return
    _find(db, names)
    posts, earlier = (scalar(db, _COUNT.format("import_posts", test), imported.id) for test in ("=", "<>"))
    imported.labels -= scalar(db, _COUNT.format("labels", "="), imported.id)
    if imported.kind == "posts":
        imported.added, imported.erased = max(imported.added - posts, 0), imported.erased + posts
    imported.notes.append(
        f"It names authors who were erased. Left out: {counted(posts, 'post')} and all edges of theirs. "
        "To let one in again, readmit them first."
    )
    if earlier:
        imported.notes.append(
            f"It shows that earlier posts were theirs too. {deletion.remove(db, _OTHER_ROWS, None)}"
        )
    else:
        deletion.delete_rows(db, _OTHER_ROWS)


def readmit(db: Connection, author: str) -> None:
    """Let later imports hold an erased author again, also those of files that are already in."""
    person = f"SELECT person FROM erased_accounts WHERE name_hash = {_HASH('?')}"
    if not scalar(db, f"DELETE FROM erased_accounts WHERE person IN ({person})", author.strip()):
        raise InputError(f'No erased author "{author.strip()}". Give the id or handle that they had.')
    db.execute("UPDATE imports SET digest = ''")


def _find(db: Connection, given: list[str]) -> int:
    """Remember these authors as erased, list their rows, and clear other posts' columns of them.

    Returns the number of posts whose columns were cleared.
    """
    post_identity.define_macros(db)
    accounts, key = column(db, _ACCOUNTS, given), setting(db, "pseudonym_key")
    db.execute(_NAMES, [[*given, *accounts, *(pseudonym(key, account) for account in accounts)]])
    db.execute(_REMEMBER)
    db.execute(_ROWS)
    return quotations.clear(db)
