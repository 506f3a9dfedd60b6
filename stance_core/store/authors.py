"""Authors' attributes. Each is copied into the extra columns of the author's posts, as "author's party"."""

from stance_core.ingest.report import ImportReport
from stance_core.store.connection import Connection, scalar
from stance_core.wording import counted

# By id or by handle, whichever the posts use. Where two files disagree, the later one counts.
_COPY = """
UPDATE posts SET extra = json_merge_patch(coalesce(extra, '{}'), attributes)
FROM (
    SELECT name,
           list_reduce(list(attributes ORDER BY import_id), lambda a, b: json_merge_patch(a, b)) AS attributes
    FROM (SELECT *, unnest(list_distinct([lower(author), lower(handle)])) AS name FROM author_attributes)
    GROUP BY name
) known WHERE name = lower(posts.author)
"""


def load(db: Connection, imported: ImportReport) -> None:
    imported.added = scalar(
        db,
        """INSERT INTO author_attributes SELECT DISTINCT ?, author, nullif(handle, ''),
           json_merge_patch('{}', attributes) FROM staged_authors""",
        imported.id,
    )
    imported.notes.append(f"They describe the authors of {counted(copy_to_posts(db), 'post')}.")


def copy_to_posts(db: Connection) -> int:
    """Returns the number of posts whose author has attributes."""
    return scalar(db, _COPY) if scalar(db, "SELECT 1 FROM author_attributes LIMIT 1") else 0


def withdraw(db: Connection, import_id: int) -> None:
    """Take one import's attributes off the posts."""
    names = "SELECT DISTINCT unnest(json_keys(attributes)) AS name FROM author_attributes WHERE import_id = ?"
    if blanks := scalar(db, f"SELECT json_group_object(name, NULL::TEXT) FROM ({names})", import_id):
        db.execute("UPDATE posts SET extra = json_merge_patch(extra, ?) WHERE extra IS NOT NULL", [blanks])
        db.execute("DELETE FROM author_attributes WHERE import_id = ?", [import_id])
        copy_to_posts(db)
