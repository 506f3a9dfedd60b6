"""Telling that an import is a new version of an earlier one, and how the two differ."""

from stance_core.ingest.report import Difference
from stance_core.store.connection import Connection, column, scalar

# By kind, the rows that the imports $1 hold: a `key` that a correction leaves alone, and the `row` as text.
_ROWS = {
    "posts": """
        SELECT import_id, post_id AS key, concat_ws(
            ' | ', strftime(if(v.text ISNULL, p.created_at, v.created_at), '%Y-%m-%d %H:%M'),
            if(v.text ISNULL, p.author, account_of(v.given_author)), coalesce(v.text, p.text), stance) AS row
        FROM import_posts JOIN posts p ON id = post_id LEFT JOIN post_versions v USING (import_id, post_id)
        LEFT JOIN labels USING (import_id, post_id, target_id)""",
    "labels": """SELECT import_id, post_id || target_id AS key, concat_ws(' | ', text, name, stance) AS row
                 FROM labels JOIN posts p ON p.id = post_id JOIN targets t ON t.id = target_id""",
    "predictions": """SELECT import_id, concat_ws(' ', post_id, target_id, annotator) AS key,
                             concat_ws(' | ', text, p_favor, p_against, p_none) AS row
                      FROM machine_labels JOIN posts ON id = post_id""",
    "edges": """SELECT import_id, concat_ws(' ', source, relation, target) AS key,
                       key || ' | ' || weight AS row
                FROM import_edges""",
    "events": "SELECT import_id, title AS key, concat_ws(' | ', date, title, kind) AS row FROM import_events",
    "authors": """SELECT import_id, account_key(author) AS key, key || ' | ' || attributes AS row
                  FROM author_attributes""",
}
_SHOWN = 10


def earlier_version(db: Connection, import_id: int, kind: str) -> int | None:
    """The import that this one seems to correct: it has most of its rows, or some and its name, but not all.

    A file of labels under another name is more likely another coder's.
    """
    others = column(db, "SELECT id FROM imports WHERE kind = ? AND id < ?", kind, import_id)
    if not others or kind not in _ROWS:
        return None
    keys = "SELECT import_id, post_id AS key FROM import_posts" if kind == "posts" else _ROWS[kind]
    found = scalar(
        db,
        f"""WITH rows AS (SELECT import_id, hash(key) AS key FROM ({keys})), shares AS (
                SELECT import_id, avg((key IN (SELECT key FROM rows WHERE import_id = $1))::INT) AS share
                FROM rows WHERE list_contains($2, import_id) GROUP BY 1)
            SELECT id, name = (SELECT name FROM imports WHERE id = $1) AS same_name
            FROM shares JOIN imports ON id = import_id
            WHERE (same_name AND share > 0) OR (share >= 0.5 AND kind <> 'labels')
            ORDER BY same_name DESC, share DESC, id DESC""",
        *(import_id, others),
    )
    if found and any(row["earlier"] for row in differences(db, kind, found, import_id)):
        return found
    return None


def differences(db: Connection, kind: str, earlier: int, later: int) -> list[Difference]:
    """The first rows that were changed, removed and added."""
    if kind not in _ROWS:
        return []
    rows = db.select(
        f"""WITH rows AS (FROM ({_ROWS[kind]}) WHERE import_id IN ($1, $2)),
            a AS (SELECT key, row FROM rows WHERE import_id = $1),
            b AS (SELECT key, row FROM rows WHERE import_id = $2)
            SELECT CASE WHEN b.row ISNULL THEN 'removed' WHEN a.row ISNULL THEN 'added' ELSE 'changed' END
                       AS change,
                   a.row AS earlier, b.row AS later, count(*) OVER (PARTITION BY change) AS rows
            FROM (FROM a EXCEPT FROM b) a FULL JOIN (FROM b EXCEPT FROM a) b USING (key)
            QUALIFY row_number() OVER (PARTITION BY change ORDER BY key) <= {_SHOWN}
            ORDER BY list_position(['changed', 'removed', 'added'], change), key""",
        [earlier, later],
    )
    return rows.to_arrow_table().to_pylist()
