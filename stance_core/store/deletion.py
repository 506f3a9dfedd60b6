"""Removing an import or an author, with everything that was derived from it."""

from dataclasses import dataclass, replace
from datetime import datetime

from stance_core.errors import InputError
from stance_core.store import authors, experiments, extras, imports, models, targets
from stance_core.store.connection import Connection, scalar, tables_with
from stance_core.wording import counted

# Tables that hold what some model other than a target's current one made of its labels.
_FITTED = ("guesses", "summaries")

# Every name of the author called $1: as keyed, by handle, and in the lower case of edges drawn from text.
_NAMES = """
CREATE TEMP TABLE names AS
WITH accounts AS (
    SELECT DISTINCT author, coalesce({handle}, author) AS handle FROM posts WHERE author IS NOT NULL
), meant AS (
    FROM accounts WHERE lower($1) IN (lower(author), lower(handle))
    QUALIFY (author = $1) = bool_or(author = $1) OVER ()
)
SELECT unnest([author, handle, lower(handle)]) AS name FROM accounts SEMI JOIN meant USING (author)
EXCEPT SELECT author FROM accounts ANTI JOIN meant USING (author)
UNION SELECT $1
"""


# Made after $1 (if given), and from edges (if $2) or from one of the targets $3.
_STALE_MODELS = """
SELECT target_id FROM models WHERE coalesce(trained_at >= $1::TIMESTAMP, true) AND (
    ($2 AND json_keys(card, 'channels') IS DISTINCT FROM ['text'])
    OR list_has_any($3::INT[], list_append(sources, target_id)))
"""
_STALE_EXPERIMENTS = """
SELECT experiment_id FROM runs JOIN experiments ON id = experiment_id
WHERE coalesce(started_at >= $1::TIMESTAMP, true) AND (
    $2 OR list_contains($3::INT[], target_id)
    OR source IN (SELECT name FROM targets WHERE list_contains($3::INT[], targets.id)))
"""


@dataclass(frozen=True)
class Removal:
    """What went. `texts` lets the caller clear the caches too."""

    texts: list[str]
    labels: int
    edges: int
    models: list[str]  # the names of the targets that need training again

    def __str__(self) -> str:
        posts, labels = counted(len(self.texts), "post"), counted(self.labels, "label")
        gone = f"Removed {posts}, {labels} and {counted(self.edges, 'edge')}."
        return f"{gone} Train again: {', '.join(self.models)}." if self.models else gone

    __repr__ = __str__


def remove_import(db: Connection, import_id: int) -> Removal:
    """Its posts go too, unless another import of posts also holds them."""
    imported = imports.report(db, import_id)

    db.execute(
        """CREATE TEMP TABLE doomed AS SELECT post_id FROM import_posts WHERE import_id = $1
           EXCEPT SELECT post_id FROM import_posts JOIN imports ON id = import_id
           WHERE id <> $1 AND kind = 'posts'""",
        [import_id],
    )
    own = f"import_id = {imported.id}"
    since = scalar(db, "SELECT imported_at FROM imports WHERE id = ?", import_id)
    removal = _remove(db, labels=own, edges=own, since=since)
    authors.withdraw(db, import_id)
    for table in tables_with(db, "import_id"):
        db.execute(f"DELETE FROM {table} WHERE import_id = ?", [import_id])
    db.execute("DELETE FROM imports WHERE id = ?", [import_id])
    targets.refresh_posts(db)
    for target in targets.all_targets(db):
        in_use = (
            "SELECT 1 FROM target_posts WHERE target_id = $1 UNION SELECT 1 FROM labels WHERE target_id = $1"
        )
        if target.id in imported.new_targets and not scalar(db, in_use, target.id):
            targets.delete(db, target)
    return replace(removal, models=[name for name in removal.models if targets.find(db, name)])


def remove_author(db: Connection, author: str) -> Removal:
    """Their posts, others' retweets of them, and every edge from or to them. `author` may be a handle."""
    name = author.strip().removeprefix("@")
    db.execute(_NAMES.format(handle=extras.handle_sql(db)), [name])
    db.execute(
        r"""CREATE TEMP TABLE doomed AS SELECT id AS post_id FROM posts
           WHERE author IN (FROM names) OR (is_retweet AND (
               lower(regexp_extract(text, '^\s*RT @([\w.]+)', 1)) IN (SELECT lower(name) FROM names)
               OR text IN (SELECT text FROM posts WHERE author IN (FROM names) AND NOT is_retweet)))"""
    )
    removal = _remove(
        db, labels="false", edges="source IN (FROM names) OR target IN (FROM names)", since=None
    )
    described = scalar(
        db,
        """DELETE FROM author_attributes
           WHERE lower(author) IN (SELECT lower(name) FROM names)
              OR lower(handle) IN (SELECT lower(name) FROM names)""",
    )
    if not (removal.texts or removal.edges or described):
        raise InputError(f'No author "{name}" among the posts or the edges.')
    db.execute("DELETE FROM skipped_rows WHERE EXISTS (FROM names WHERE contains(content, name))")
    return removal


def _remove(db: Connection, labels: str, edges: str, since: datetime | None) -> Removal:
    """Delete the posts in `doomed`, and the labels and edges that meet these SQL conditions.

    Models and experiments that learned from any of them after `since` go too, borrowers included.
    """
    labels = f"({labels}) OR post_id IN (FROM doomed)"
    relabelled = _ids(db, f"SELECT target_id FROM labels WHERE {labels}")
    touched = relabelled + _ids(db, "SELECT target_id FROM target_posts SEMI JOIN doomed USING (post_id)")
    label_count = scalar(db, f"DELETE FROM labels WHERE {labels}")
    edge_count = scalar(db, f"DELETE FROM edges WHERE {edges}")
    stale = _ids(db, _STALE_MODELS, since, edge_count > 0, touched)
    models.forget(db, stale)
    for table in _FITTED:
        db.execute(f"DELETE FROM {table} WHERE list_contains(?::INT[], target_id)", [touched + stale])
    for experiment_id in _ids(db, _STALE_EXPERIMENTS, since, edge_count > 0, relabelled):
        experiments.delete(db, experiment_id)
    texts = db.select("SELECT text FROM posts WHERE id IN (FROM doomed)").to_arrow_table()["text"].to_pylist()
    for table in tables_with(db, "post_id"):
        db.execute(f"DELETE FROM {table} WHERE post_id IN (FROM doomed)")
    db.execute("DELETE FROM posts WHERE id IN (FROM doomed)")
    untrained = [target.name for target in targets.all_targets(db) if target.id in stale]
    return Removal(texts, label_count, edge_count, untrained)


def _ids(db: Connection, query: str, *parameters: object) -> list[int]:
    return [found for (found,) in db.execute(f"SELECT DISTINCT * FROM ({query})", parameters)]
