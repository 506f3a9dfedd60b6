"""Taking staged files into the workspace. The caller's transaction makes it all or nothing.

A row belongs to every import that holds it, and counts once however many do.
"""

import glob
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from stance_core.errors import InputError, check_choice
from stance_core.ingest.report import ImportReport
from stance_core.ingest.staging import Staged
from stance_core.store import (
    accounts,
    deletion,
    edges,
    erasure,
    import_notes,
    loaders,
    pseudonyms,
    revisions,
    targets,
)
from stance_core.store.connection import Connection, column, next_number, scalar
from stance_core.store.deletion import Removal
from stance_core.vocabulary import SAMPLES

# Of the ends of edges, only those that are not spelled as their key need recording.
_OTHER_NAMES = """
FROM staged_names UNION ALL SELECT author, handle FROM staged_authors UNION ALL
SELECT name, '' FROM (SELECT unnest([source, target]) AS name FROM staged_edges)
WHERE name <> account_key(name)
"""
_WITH_TARGETS = ("import_posts", "labels", "machine_labels")
_OF_TARGETS = ("posts", "labels", "predictions")
_TWIN = """SELECT a.id FROM imports a JOIN imports b USING (digest)
            WHERE b.id = ? AND a.report NOTNULL AND digest <> ''"""
_OVERRULED = """FROM (FROM labels WHERE import_id = ?)
                ANTI JOIN current_labels USING (target_id, post_id, coder, stance) LIMIT 1"""
_JOINS_THE_DEMO = """
WITH invented AS (
    SELECT account_key(account) FROM account_names JOIN imports ON id = import_id WHERE synthetic
)
FROM staged_posts WHERE EXISTS (FROM invented) AND account_key(author) NOT IN (FROM invented)
    AND text_key NOT IN (SELECT text_key FROM posts) LIMIT 1
"""


@dataclass(frozen=True)
class Incoming:
    """A staged file, and what the user said of it as a whole."""

    staged: Staged
    sample: str | None = None
    replaces: int | None = None
    synthetic: bool = False


def add(db: Connection, files: Sequence[Incoming]) -> tuple[list[ImportReport], list[Removal]]:
    """Returns a report for each file, and what went with each import that was replaced."""
    labelled_before = column(db, "SELECT DISTINCT target_id FROM labels")
    reports = [_repeat(db, file) or _add_one(db, file) for file in files]
    removals = []
    for replaced, imported in {imported.replaces: imported for imported in reports}.items():
        if replaced:
            imported.differences = revisions.differences(db, imported.kind, replaced, imported.id)
            imported.new_targets += report(db, replaced).new_targets
            removals.append(remove(db, replaced, is_replaced=True))
            imported.notes.append(f"It replaces import {replaced}. {removals[-1]}")
            if twin := scalar(db, _TWIN, imported.id):  # The file was already in, beside the old one.
                deletion.remove_import(db, imported.id, is_replaced=True)
                imported.id = twin
    if with_labels := [imported for imported in reports if imported.kind in _OF_TARGETS]:
        targets.refresh_posts(db)
        last = max(
            reversed(with_labels), key=lambda imported: imported.kind == "labels" or imported.labels > 0
        )
        last.notes += import_notes.infer_classes(db, labelled_before) + import_notes.on_labels_and_targets(db)
    for imported in reports:
        stored = json.dumps(
            asdict(replace(imported, differences=[]))
        )  # They quote rows, which may be erased.
        db.execute("UPDATE imports SET report = ? WHERE id = ? AND report IS NULL", [stored, imported.id])
    return reports, removals


def remove(db: Connection, import_id: int, is_replaced: bool = False) -> Removal:
    """With the targets that it created, if they are left empty."""
    created = report(db, import_id).new_targets
    removal = deletion.remove_import(db, import_id, is_replaced)
    in_use = "SELECT 1 FROM target_posts WHERE target_id = $1 UNION SELECT 1 FROM labels WHERE target_id = $1"
    for target in targets.all_targets(db):
        if target.id in created and not scalar(db, in_use, target.id):
            targets.delete(db, target)
    removal.models = [name for name in removal.models if targets.find(db, name)]
    return removal


def report(db: Connection, import_id: int) -> ImportReport:
    if stored := scalar(db, "SELECT report FROM imports WHERE id = ?", import_id):
        return ImportReport(**json.loads(stored))
    raise InputError(f"No import {import_id}.", "`stance imports` lists them.")


def sole_target(db: Connection, import_id: int) -> str | None:
    """The name of the import's target, if it has just one."""
    fed = " UNION ".join(f"SELECT target_id FROM {table} WHERE import_id = $1" for table in _WITH_TARGETS)
    names = column(db, f"SELECT name FROM ({fed}) LEFT JOIN targets ON id = target_id", import_id)
    return names[0] if len(names) == 1 else None


def set_sample(db: Connection, import_id: int, sample: str | None) -> None:
    """Record how an import's labels were drawn. `None` takes the declaration back."""
    if sample is not None:
        check_choice("sample", sample, SAMPLES)
    if not scalar(
        db, "UPDATE imports SET sample = ? WHERE id = ? AND kind IN ('posts', 'labels')", sample, import_id
    ):
        raise InputError(f"Import {import_id} is no file of posts or labels.", "`stance imports` lists them.")


def allow_reimport(db: Connection, target_id: int) -> None:
    """Let the files that fed a target be imported anew, since removing it takes their labels."""
    fed = " UNION ".join(f"SELECT import_id FROM {table} WHERE target_id = $1" for table in _WITH_TARGETS)
    db.execute(f"UPDATE imports SET digest = '' WHERE id IN ({fed})", [target_id])


def _repeat(db: Connection, file: Incoming) -> ImportReport | None:
    """The same file with the same options is the same import. Its digest is cleared once it has lost rows."""
    rows = db.execute(
        "SELECT id, name, report, content FROM imports WHERE digest = ? ORDER BY id", [file.staged.digest]
    )
    if not rows or file.replaces:
        return None
    import_id, name, stored, content = rows[-1]
    if db.execute(_OVERRULED, [import_id]):  # The user is going back to this file's labels.
        return None
    if file.sample:
        set_sample(db, import_id, file.sample)
    repeat = _new_report(import_id, file.staged)
    earlier = report(db, import_id) if stored else repeat  # The same file twice in one import has none yet.
    notes = [f"Already imported as {name}: nothing was added."]
    if not content:
        notes.append(f"An earlier release read it. To read it anew, replace import {import_id} with it.")
    if db.execute("FROM erased_accounts LIMIT 1"):
        notes.append("Authors who were erased stay out.")
    return replace(repeat, skipped=earlier.skipped, incomplete=earlier.incomplete, notes=notes)


def _new_report(import_id: int, staged: Staged) -> ImportReport:
    formats, notes = (list(dict.fromkeys(items)) for items in (staged.formats, staged.notes))
    described = staged.kind, staged.name, ", ".join(formats), staged.columns, staged.rows
    return ImportReport(import_id, *described, notes=notes, options=staged.options)


def _add_one(db: Connection, file: Incoming) -> ImportReport:
    staged = file.staged
    imported = replace(_new_report(next_number(db, "imports"), staged), replaces=file.replaces)
    for table, path in staged.tables().items():
        db.register(f"staged_{table}", db.raw.read_parquet(glob.escape(str(path)), hive_partitioning=False))
    if not file.synthetic and db.execute(_JOINS_THE_DEMO):
        raise InputError(
            f"{staged.name}: this workspace holds the demo's invented posts, and your own must not mix with "
            "them. Import the file into a new workspace.",
            "Name one with --workspace DIR.",
        )
    db.execute(
        "INSERT INTO imports (id, kind, name, digest, content, synthetic) VALUES (?, ?, ?, ?, ?, ?)",
        [imported.id, staged.kind, staged.name, staged.digest, staged.content, file.synthetic],
    )
    if file.sample:
        set_sample(db, imported.id, file.sample)
    _load(db, imported)
    reasons = """SELECT reason, count(*) FROM skipped_rows WHERE import_id = ? AND kept = ?
                 GROUP BY 1 ORDER BY 2 DESC, 1"""
    imported.skipped, imported.incomplete = (
        dict(db.execute(reasons, [imported.id, kept])) for kept in (False, True)
    )
    if not file.replaces and (earlier := revisions.earlier_version(db, imported.id, imported.kind)):
        imported.resembles = earlier
        imported.differences = revisions.differences(db, imported.kind, earlier, imported.id)
    return imported


def _load(db: Connection, imported: ImportReport) -> None:
    edges_before = scalar(db, "SELECT count(*) FROM edges")
    db.execute("INSERT INTO skipped_rows SELECT ?, * FROM staged_skipped", [imported.id])
    edges.add_staged(db, imported.id)
    accounts.record(db, imported.id, "FROM staged_posts", is_author=True)
    accounts.record(db, imported.id, _OTHER_NAMES, is_author=False)
    pseudonyms.recognise(db, imported.id)
    relations = accounts.refresh(db) + column(db, "SELECT DISTINCT relation FROM staged_edges")
    loaders.LOADERS[imported.kind](db, imported)
    if imported.kind == "posts":
        relations += column(db, "SELECT DISTINCT relation FROM post_links")
        if db.execute("FROM post_versions WHERE import_id = ? LIMIT 1", [imported.id]):
            relations += accounts.refresh(db)  # A post that two files share may join an id to a handle.
    erasure.leave_out_erased(db, imported)
    edges.refresh(db, relations)
    new_edges = max(scalar(db, "SELECT count(*) FROM edges") - edges_before, 0)
    if imported.kind == "edges":
        imported.added = new_edges
    elif imported.kind == "posts":
        imported.edges = new_edges
