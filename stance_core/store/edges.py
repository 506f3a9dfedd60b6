"""The `edges` view: each edge once, whichever imports hold it and however they spell its accounts.

A relation that comes from one file, with every name as it is stored, is read from `import_edges` directly.
That spares the largest files a second copy. Any other relation is merged into `merged_edges`.
"""

import json
from collections.abc import Iterable

from stance_core.store.connection import Connection, scalar, set_setting, setting

# Within a file, repeats of an edge add up; between files, the largest weight counts. An edge drawn from
# posts weighs as many as the posts that reveal it. Joins resolve millions of names faster than `account_of`.
_MERGE = """
INSERT INTO merged_edges
WITH imported AS (
    SELECT coalesce(s.canonical, account_key(source)) AS source,
           coalesce(t.canonical, account_key(target)) AS target, relation, sum(weight) AS weight
    FROM import_edges
    LEFT JOIN aliases s ON s.alias = account_key(source) LEFT JOIN aliases t ON t.alias = account_key(target)
    WHERE relation = $1 GROUP BY import_id, 1, 2, 3
), links AS (
    SELECT post_id, coalesce(canonical, account_key(other)) AS target
    FROM post_links LEFT JOIN aliases ON alias = account_key(other) WHERE relation = $1 AND NOT is_post
    UNION
    SELECT post_id, author FROM post_links JOIN posts ON id = other WHERE relation = $1 AND is_post
)
SELECT source, target, relation, max(weight) FROM (
    FROM imported UNION ALL
    SELECT author, target, $1, count(*) FROM links JOIN posts ON id = post_id
    WHERE author <> target GROUP BY ALL
) GROUP BY ALL
"""
_NEEDS_MERGING = """
SELECT min(import_id) <> max(import_id) OR EXISTS (FROM post_links WHERE relation = $1)
       OR bool_or(source IN (FROM other_spellings) OR target IN (FROM other_spellings))
FROM import_edges WHERE relation = $1
"""
_DIGEST = "SELECT count(*), bit_xor(hash(source, target, relation, weight)) FROM edges"


def add_staged(db: Connection, import_id: int) -> None:
    rows = (
        "SELECT ?, source, target, relation, sum(weight) FROM staged_edges GROUP BY source, target, relation"
    )
    db.execute(f"INSERT INTO import_edges {rows}", [import_id])


def refresh(db: Connection, relations: Iterable[str]) -> None:
    """Bring these relations up to date."""
    if not (relations := sorted(set(relations))):
        return
    for relation in relations:
        for table in ("merged_edges", "merged_relations"):
            db.execute(f"DELETE FROM {table} WHERE relation = ?", [relation])
        if scalar(db, _NEEDS_MERGING, relation):
            db.execute(_MERGE, [relation])
            db.execute("INSERT INTO merged_relations VALUES (?)", [relation])
    if (digest := json.dumps(db.execute(_DIGEST)[0])) != setting(db, "edges_digest"):
        set_setting(db, "edges_digest", digest)
        set_setting(db, "edges_fingerprint", digest)


def fingerprint(db: Connection) -> tuple[int, int | None]:
    """Changes with the edges. Models, experiments and drawings record it, so a migration keeps it."""
    return tuple(json.loads(setting(db, "edges_fingerprint") or "[0, null]"))
