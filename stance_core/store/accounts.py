"""The one definition of "the same account": its id, its handles and their letter case.

Imports record the names that they hold in `account_names`. From these, `aliases` maps each name to the
spelling that posts and edges are stored under. SQL applies it with `account_of(name)`.
"""

from collections.abc import Sequence

from stance_core.store.connection import Connection, column

# A handle stands for the account that has it, unless several have had it or it is another's id. Of the
# spellings of a name, the earliest that wrote a post is kept, so that pseudonyms do not change.
_ALIASES = """
CREATE OR REPLACE TEMP TABLE wanted_aliases AS
WITH spellings AS (
    SELECT account_key(account) AS alias, arg_min(account, (NOT is_author, import_id, account)) AS canonical
    FROM account_names GROUP BY 1
), claims AS (
    SELECT account_key(handle) AS handle_key, account_key(account) AS owner
    FROM given_handles WHERE handle_key <> owner
), handles AS (
    SELECT handle_key AS alias, min(canonical) AS canonical FROM claims JOIN spellings ON owner = alias
    WHERE handle_key NOT IN (SELECT owner FROM claims) GROUP BY 1 HAVING min(owner) = max(owner)
)
FROM handles UNION ALL FROM spellings ANTI JOIN handles USING (alias) WHERE alias <> canonical
"""


def record(db: Connection, import_id: int, names: str, is_author: bool) -> None:
    """`names` is SQL for rows of `author` and `handle`."""
    db.execute(
        f"""INSERT INTO account_names
            SELECT DISTINCT ?, author, nullif(handle, ''), ? FROM ({names}) WHERE author <> ''""",
        [import_id, is_author],
    )


def refresh(db: Connection) -> list[str]:
    """Bring `aliases` and the posts' authors up to date. Returns the relations whose edges that affects."""
    db.execute(_ALIASES)
    db.execute("""CREATE OR REPLACE TEMP TABLE changed_aliases AS SELECT alias FROM (
        (FROM aliases EXCEPT FROM wanted_aliases) UNION ALL (FROM wanted_aliases EXCEPT FROM aliases))""")
    if not db.execute("FROM changed_aliases LIMIT 1"):
        return []
    db.execute("DELETE FROM aliases; INSERT INTO aliases FROM wanted_aliases")
    changed = "account_key({}) IN (FROM changed_aliases)".format
    db.execute(f"UPDATE posts SET author = account_of(given_author) WHERE {changed('given_author')}")
    affected = f"{changed('source')} OR {changed('target')}"
    return column(db, f"SELECT DISTINCT relation FROM import_edges WHERE {affected}")


def resolve(db: Connection, names: Sequence[str | None]) -> list[str | None]:
    """The account that each id or handle stands for."""
    given = "unnest(?::TEXT[]) WITH ORDINALITY t(name, place)"
    return column(db, f"SELECT account_of(trim(name)) FROM {given} ORDER BY place", list(names))
