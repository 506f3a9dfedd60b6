"""What a workspace holds, in lists and counts."""

from typing import TypedDict

import pandas as pd

from stance_core.store.connection import Connection, frame, record, scalar
from stance_core.store.database import Store


class Counts(TypedDict):
    posts: int
    labelled: int
    scored: int


def has_posts(db: Connection, target_id: int | None) -> bool:
    if target_id is None:
        return bool(scalar(db, "SELECT 1 FROM posts LIMIT 1"))
    return bool(scalar(db, "SELECT 1 FROM target_posts WHERE target_id = ? LIMIT 1", target_id))


def is_synthetic(db: Connection) -> bool:
    return bool(scalar(db, "SELECT 1 FROM imports WHERE synthetic"))


def totals(db: Connection) -> dict[str, int]:
    return record(
        db,
        """SELECT count(*) AS posts, count(DISTINCT author) AS authors,
                  (SELECT count(*) FROM agreed_labels) AS labels, (SELECT count(*) FROM edges) AS edges,
                  (SELECT count(*) FROM events) AS events,
                  count(*) - (SELECT count(DISTINCT post_id) FROM target_posts) AS without_target
           FROM posts""",
    )


def of_target(store: Store, target_id: int) -> Counts:
    """Three queries, so that a new label does not have the predictions counted again."""
    members = "SELECT count(*) FROM {} SEMI JOIN target_posts USING (target_id, post_id) WHERE target_id = ?"
    return {
        "posts": store.look_up(scalar, "SELECT count(*) FROM target_posts WHERE target_id = ?", target_id),
        "labelled": store.look_up(scalar, members.format("agreed_labels"), target_id),
        "scored": store.look_up(scalar, members.format("predictions"), target_id),
    }


def targets(db: Connection) -> pd.DataFrame:
    return frame(
        db,
        """SELECT name, description, if(two_classes, 2, 3) AS classes,
                  (SELECT count(*) FROM target_posts WHERE target_id = id) AS posts,
                  (SELECT count(*) FROM agreed_labels SEMI JOIN target_posts USING (target_id, post_id)
                   WHERE target_id = id) AS labels,
                  array_to_string([array_to_string(g, ', ') FOR g IN keywords], ' AND ') AS keywords,
                  array_to_string(languages, ', ') AS languages
           FROM targets ORDER BY id""",
    )


def imports(db: Connection) -> pd.DataFrame:
    return frame(
        db,
        """SELECT id, kind, name, report->>'format' AS format, (report->>'rows')::BIGINT AS rows,
                  (report->>'added')::BIGINT AS added,
                  (SELECT count(*) FROM skipped_rows WHERE import_id = id AND NOT kept) AS skipped,
                  date_trunc('second', imported_at) AS imported_at, sample,
                  id IN (SELECT import_id FROM labels WHERE origin = 'file') AS has_labels
           FROM imports ORDER BY id""",
    )


def skipped_rows(db: Connection, import_id: int) -> pd.DataFrame:
    query = "SELECT file, row, reason, content, kept FROM skipped_rows WHERE import_id = ? ORDER BY 1, 2"
    return frame(db, query, import_id)


def coverage(db: Connection) -> pd.DataFrame:
    return frame(
        db,
        """WITH authors AS (SELECT DISTINCT author FROM posts WHERE author IS NOT NULL),
           reached AS (
               SELECT relation, count(*) AS authors
               FROM (SELECT relation, source AS author FROM edges UNION SELECT relation, target FROM edges)
               SEMI JOIN authors USING (author) GROUP BY 1)
           SELECT relation, edges, coalesce(reached.authors, 0) AS authors,
                  coalesce(reached.authors / (SELECT count(*) FROM authors), 0) AS share
           FROM (SELECT relation, count(*) AS edges FROM edges GROUP BY 1)
           LEFT JOIN reached USING (relation) ORDER BY share DESC, relation""",
    )
