"""What each kind of import stores from its staged tables. Edges and names are stored for every kind."""

from collections.abc import Callable

from stance_core.ingest.report import ImportReport
from stance_core.store import levels, load_labels, load_posts
from stance_core.store.connection import Connection, scalar
from stance_core.wording import SAME_NAMES, counted


def _note_coverage(db: Connection, imported: ImportReport) -> None:
    if not db.execute("FROM posts WHERE author IS NOT NULL LIMIT 1"):
        return
    ((total, matched),) = db.execute(
        """WITH ends AS (SELECT DISTINCT unnest([source, target]) AS name FROM staged_edges)
           SELECT count(*), count_if(author IN (SELECT account_of(name) FROM ends))
           FROM (SELECT DISTINCT author FROM posts WHERE author IS NOT NULL)"""
    )
    note = f"The edges reach {matched:,} of the posts' {total:,} authors ({matched / total:.0%})."
    imported.notes.append(f"{note} {SAME_NAMES}" if matched / total < 0.05 else note)


def _load_authors(db: Connection, imported: ImportReport) -> None:
    before = scalar(db, "SELECT count(*) FROM described_authors")
    rows = "SELECT DISTINCT ?, author, json_merge_patch('{}', attributes) FROM staged_authors"
    db.execute(f"INSERT INTO author_attributes {rows}", [imported.id])
    imported.added = scalar(db, "SELECT count(*) FROM described_authors") - before
    described = scalar(db, "SELECT count(*) FROM posts SEMI JOIN described_authors USING (author)")
    imported.notes.append(f"They describe the authors of {counted(described, 'post')}.")


def _load_events(db: Connection, imported: ImportReport) -> None:
    before = scalar(db, "SELECT count(*) FROM events")
    rows = "SELECT date::DATE, title, min(kind), ? FROM staged_events GROUP BY 1, 2"
    db.execute(f"INSERT INTO import_events {rows}", [imported.id])
    imported.added = scalar(db, "SELECT count(*) FROM events") - before


def _load_levels(db: Connection, imported: ImportReport) -> None:
    _load_events(db, imported)
    imported.added = levels.load(db, imported.id)


LOADERS: dict[str, Callable[[Connection, ImportReport], None]] = {
    "posts": load_posts.load,
    "labels": load_labels.load,
    "predictions": load_labels.load,
    "edges": _note_coverage,
    "events": _load_events,
    "authors": _load_authors,
    "levels": _load_levels,
}
