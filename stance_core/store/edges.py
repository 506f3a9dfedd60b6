"""The `edges` table, which is derived from what the imports hold."""

import json
from collections.abc import Iterable

from stance_core.store.connection import Connection, set_setting, setting

# Within a file, repeats of an edge add up; between files, the largest weight counts. An edge drawn from
# posts weighs as many as the posts that reveal it. Joins resolve millions of names faster than `account_of`.
_EDGES = """
INSERT INTO edges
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
_DIGEST = "SELECT count(*), bit_xor(hash(source, target, relation, weight)) FROM edges"


def refresh(db: Connection, relations: Iterable[str]) -> None:
    """Bring these relations up to date."""
    if not (relations := sorted(set(relations))):
        return
    before = db.execute(_DIGEST)
    for relation in relations:
        db.execute("DELETE FROM edges WHERE relation = ?", [relation])
        db.execute(_EDGES, [relation])
    if (after := db.execute(_DIGEST)) != before:
        set_setting(db, "edges_fingerprint", json.dumps(after[0]))


def fingerprint(db: Connection) -> tuple[int, int | None]:
    """Changes with the edges. Models, experiments and drawings record it."""
    return tuple(json.loads(setting(db, "edges_fingerprint") or "[0, null]"))
