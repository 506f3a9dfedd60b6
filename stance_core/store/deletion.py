"""Removing rows, with everything that was derived from them."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime

from stance_core.store import accounts, edges, experiments, models, post_identity, post_versions, targets
from stance_core.store.connection import Connection, column, record, scalar, set_setting, tables_with
from stance_core.vocabulary import RELATIONS
from stance_core.wording import counted

# Set from the deletion until the file has been written anew, so that a crash cannot leave the text on disk.
PENDING = "erasure_pending"

_LABELS = "SELECT DISTINCT target_id, post_id, stance FROM labels"
_TOTALS = f"""
SELECT (SELECT count(*) FROM posts) AS posts, (SELECT count(*) FROM ({_LABELS})) AS labels,
       (SELECT count(*) FROM edges) AS edges, (SELECT count(*) FROM events) AS events,
       (SELECT count(*) FROM described_authors) AS descriptions,
       (SELECT count(DISTINCT (target_id, post_id, annotator)) FROM machine_labels) AS machine_labels,
       (SELECT count(DISTINCT (date, region, indicator)) FROM levels) AS levels"""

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


@dataclass
class Removal:
    """What went. A row that another import also holds stays, and is not counted."""

    posts: int = 0
    labels: int = 0
    machine_labels: int = 0
    edges: int = 0
    events: int = 0
    levels: int = 0
    descriptions: int = 0  # of authors
    quotations: int = 0  # other posts whose columns quoted or named an erased author
    models: list[str] = field(default_factory=list)  # the targets that need training again
    experiments: int = 0
    texts: list[str] = field(default_factory=list)  # of the posts, for clearing the caches

    @property
    def listed(self) -> str:
        parts = [
            (self.posts, "post", ""),
            (self.labels, "label", ""),
            (self.machine_labels, "machine label", ""),
            (self.edges, "edge", ""),
            (self.events, "event", ""),
            (self.levels, "policy level", ""),
            (self.descriptions, "author's description", "authors' descriptions"),
            (self.quotations, "quotation in another post", "quotations in other posts"),
            (len(self.models), "model", ""),
            (self.experiments, "experiment", ""),
        ]
        return ", ".join(counted(*part) for part in parts if part[0])

    def __str__(self) -> str:
        gone = f"Removed {self.listed}." if self.listed else "Nothing was lost."
        return f"{gone} Train again: {', '.join(self.models)}." if self.models else gone

    __repr__ = __str__


def remove_import(db: Connection, import_id: int, is_replaced: bool = False) -> Removal:
    """Its rows go, unless another import also holds them.

    If it `is_replaced` by a corrected file, models are erased only with posts. Otherwise they become stale.
    """
    db.execute(
        """CREATE OR REPLACE TEMP TABLE erased_posts AS SELECT post_id FROM import_posts WHERE import_id = $1
           EXCEPT SELECT post_id FROM import_posts JOIN imports ON id = import_id
           WHERE id <> $1 AND kind = 'posts'""",
        [import_id],
    )
    # A file of labels loses those of erased posts, so it must be possible to import it again.
    db.execute("""UPDATE imports SET digest = '' WHERE kind IN ('labels', 'predictions') AND id IN (
                      SELECT import_id FROM labels SEMI JOIN erased_posts USING (post_id)
                      UNION SELECT import_id FROM machine_labels SEMI JOIN erased_posts USING (post_id))""")
    since = scalar(db, "DELETE FROM imports WHERE id = ? RETURNING imported_at", import_id)
    rows = dict.fromkeys(tables_with(db, "import_id"), f"import_id = {int(import_id)}")
    return remove(db, rows, since, only_for_posts=is_replaced)


def remove(
    db: Connection, rows: Mapping[str, str], since: datetime | None, only_for_posts: bool = False
) -> Removal:
    """`delete_rows`, and the models and experiments that learned from them after `since`."""
    before = record(db, _TOTALS)
    of_erased = "SELECT DISTINCT target_id FROM {} SEMI JOIN erased_posts USING (post_id)".format
    relabelled, touched = column(db, of_erased("labels")), column(db, of_erased("target_posts"))
    if "labels" in rows and not only_for_posts:
        lost = f"{_LABELS} EXCEPT {_LABELS} WHERE ({rows['labels']}) IS NOT true"
        relabelled += column(db, f"SELECT DISTINCT target_id FROM ({lost})")
    if "machine_labels" in rows and not only_for_posts:
        answers = "SELECT * EXCLUDE (import_id) FROM machine_labels"
        lost = f"{answers} EXCEPT {answers} WHERE NOT ({rows['machine_labels']})"
        touched += column(db, f"SELECT DISTINCT target_id FROM ({lost})")
    texts = column(db, "SELECT text FROM posts WHERE id IN (FROM erased_posts)")
    delete_rows(db, rows)
    after = record(db, _TOTALS)
    removal = Removal(texts=texts)
    for name in before:
        setattr(removal, name, max(before[name] - after[name], 0))

    lost_edges, touched = removal.edges > 0 and not only_for_posts, touched + relabelled
    stale = column(db, _STALE_MODELS, since, lost_edges, touched)
    models.forget(db, stale)
    for table in ("guesses", "summaries"):  # These hold what other models made of a target's labels.
        db.execute(f"DELETE FROM {table} WHERE list_contains(?::INT[], target_id)", [touched + stale])
    for experiment_id in column(db, _STALE_EXPERIMENTS, since, lost_edges, relabelled):
        experiments.delete(db, experiment_id)
        removal.experiments += 1
    removal.models = [target.name for target in targets.all_targets(db) if target.id in stale]
    return removal


def delete_rows(db: Connection, rows: Mapping[str, str]) -> None:
    """Delete the posts in `erased_posts`, and of each table in `rows` those that meet its SQL condition."""
    post_identity.define_macros(db)
    versions = f"SELECT post_id FROM post_versions WHERE {rows.get('post_versions', 'false')}"
    db.execute(f"CREATE OR REPLACE TEMP TABLE to_merge AS {versions}")
    for table, condition in rows.items():
        db.execute(f"DELETE FROM {table} WHERE {condition}")
    for table in tables_with(db, "post_id"):
        db.execute(f"DELETE FROM {table} WHERE post_id IN (FROM erased_posts)")
    db.execute("DELETE FROM posts WHERE id IN (FROM erased_posts)")
    accounts.refresh(db)
    post_versions.merge(db)
    # A post that was stored under a suffix gets its own id once that is free.
    post_versions.rename(
        db,
        """SELECT arg_min(id, (import_id, posts.rowid)) AS old, stem(id) AS new
           FROM posts JOIN import_posts ON post_id = id
           WHERE id <> new AND new NOT IN (SELECT id FROM posts)
             AND new IN (FROM erased_posts UNION ALL FROM to_merge) GROUP BY new""",
    )
    edges.refresh(db, RELATIONS)
    targets.refresh_posts(db)
    set_setting(db, PENDING, secrets.token_hex(8))
