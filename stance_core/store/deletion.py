"""Removing an import or an author, with everything that was derived from it."""

from dataclasses import dataclass, replace
from datetime import datetime

from stance_core.errors import InputError
from stance_core.store import accounts, edges, experiments, imports, models, targets
from stance_core.store.connection import Connection, column, scalar, tables_with
from stance_core.vocabulary import RELATIONS
from stance_core.wording import counted

# Tables that hold what some model other than a target's current one made of its labels.
_FITTED = ("guesses", "summaries")

# The key of every name of the author called $1. A handle that several accounts have had stands for them all.
_NAMES = """
CREATE TEMP TABLE names AS
WITH meant AS (
    SELECT account_of($1) AS account
    UNION SELECT account FROM handles WHERE account_key(handle) = account_key($1)
)
SELECT account_key(account) AS name FROM meant
UNION SELECT account_key(handle) FROM handles SEMI JOIN meant USING (account)
"""
_IS_THEIRS = "account_key({}) IN (FROM names)".format


# Made after $1 (if given), and from edges (if $2) or from one of the targets $3.
_STALE_MODELS = """
SELECT target_id FROM models WHERE coalesce(trained_at >= $1::TIMESTAMP, true) AND (
    ($2 AND json_keys(card, 'channels') IS DISTINCT FROM ['text'])
    OR list_has_any($3::INT[], list_append(sources, target_id)))
"""
_STALE_EXPERIMENTS = """
SELECT DISTINCT experiment_id FROM runs JOIN experiments ON id = experiment_id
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
        """CREATE TEMP TABLE erased_posts AS SELECT post_id FROM import_posts WHERE import_id = $1
           EXCEPT SELECT post_id FROM import_posts JOIN imports ON id = import_id
           WHERE id <> $1 AND kind = 'posts'""",
        [import_id],
    )
    own = f"import_id = {imported.id}"
    since = scalar(db, "SELECT imported_at FROM imports WHERE id = ?", import_id)
    removal = _remove(db, dict.fromkeys(tables_with(db, "import_id"), own), since)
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
    db.execute(_NAMES, [name])
    theirs = _IS_THEIRS("author")
    db.execute(
        rf"""CREATE TEMP TABLE erased_posts AS SELECT id AS post_id FROM posts
             WHERE {theirs} OR (is_retweet AND (
                 lower(regexp_extract(text, '^\s*RT @([\w.]+)', 1)) IN (FROM names)
                 OR text_key IN (SELECT text_key FROM posts WHERE {theirs} AND NOT is_retweet)))"""
    )
    described = db.execute(f"FROM author_attributes WHERE {theirs}")
    rows = {
        "import_edges": f"{_IS_THEIRS('source')} OR {_IS_THEIRS('target')}",
        "post_links": f"NOT is_post AND {_IS_THEIRS('other')}",
        "account_names": _IS_THEIRS("account"),
        "author_attributes": theirs,
        "skipped_rows": "EXISTS (FROM names WHERE contains(lower(content), name))",
    }
    removal = _remove(db, rows, since=None)
    if not (removal.texts or removal.edges or described):
        raise InputError(f'No author "{name}" among the posts or the edges.')
    return removal


def _remove(db: Connection, rows: dict[str, str], since: datetime | None) -> Removal:
    """Delete the posts in `erased_posts`, and of each table in `rows` those that meet its SQL condition.

    Models and experiments that learned from any of them after `since` go too, borrowers included.
    """
    labels = f"FROM labels WHERE {rows.get('labels', 'false')} OR post_id IN (FROM erased_posts)"
    relabelled = column(db, f"SELECT DISTINCT target_id {labels}")
    members = "SELECT DISTINCT target_id FROM target_posts SEMI JOIN erased_posts USING (post_id)"
    touched = relabelled + column(db, members)
    texts = column(db, "SELECT text FROM posts WHERE id IN (FROM erased_posts)")
    label_count, edges_before = scalar(db, f"DELETE {labels}"), scalar(db, "SELECT count(*) FROM edges")
    for table, condition in rows.items():
        db.execute(f"DELETE FROM {table} WHERE {condition}")
    for table in tables_with(db, "post_id"):
        db.execute(f"DELETE FROM {table} WHERE post_id IN (FROM erased_posts)")
    db.execute("DELETE FROM posts WHERE id IN (FROM erased_posts)")
    accounts.refresh(db)
    edges.refresh(db, RELATIONS)
    edge_count = max(edges_before - scalar(db, "SELECT count(*) FROM edges"), 0)

    stale = column(db, _STALE_MODELS, since, edge_count > 0, touched)
    models.forget(db, stale)
    for table in _FITTED:
        db.execute(f"DELETE FROM {table} WHERE list_contains(?::INT[], target_id)", [touched + stale])
    for experiment_id in column(db, _STALE_EXPERIMENTS, since, edge_count > 0, relabelled):
        experiments.delete(db, experiment_id)
    untrained = [target.name for target in targets.all_targets(db) if target.id in stale]
    return Removal(texts, label_count, edge_count, untrained)
