"""Taking staged files into the workspace. The caller's transaction makes it all or nothing."""

import glob
import json
from collections.abc import Sequence
from dataclasses import asdict, replace

from stance_core.errors import InputError
from stance_core.ingest.report import ImportReport
from stance_core.ingest.staging import Staged
from stance_core.store import accounts, edges, levels, load_labels, load_posts, targets
from stance_core.store.connection import Connection, column, next_number, scalar
from stance_core.wording import SAME_NAMES, counted

TWO_CLASS_ROWS = 50

_EVENTS_LEFT = "SELECT count(*) FROM events WHERE import_id = ?"
# Of the ends of edges, only those that are not spelled as their key need recording.
_OTHER_NAMES = """
FROM staged_names UNION ALL SELECT author, handle FROM staged_authors UNION ALL
SELECT name, '' FROM (SELECT unnest([source, target]) AS name FROM staged_edges)
WHERE name <> account_key(name)
"""
_JUST_ADDED = "import_id IN (SELECT id FROM imports WHERE report IS NULL)"


def add(db: Connection, files: Sequence[Staged], synthetic: bool) -> list[ImportReport]:
    labelled_before = column(db, "SELECT DISTINCT target_id FROM labels")
    reports = [_repeat(db, staged) or _add_one(db, staged, synthetic) for staged in files]
    if with_labels := [imported for imported in reports if imported.kind in ("posts", "labels")]:
        last = max(
            reversed(with_labels), key=lambda imported: imported.kind == "labels" or imported.labels > 0
        )
        last.notes += _infer_classes(db, labelled_before) + _disputes(db)
        targets.refresh_posts(db)
    for imported in reports:
        db.execute(
            "UPDATE imports SET report = ? WHERE id = ? AND report IS NULL",
            [json.dumps(asdict(imported)), imported.id],
        )
    return reports


def report(db: Connection, import_id: int) -> ImportReport:
    if stored := scalar(db, "SELECT report FROM imports WHERE id = ?", import_id):
        return ImportReport(**json.loads(stored))
    raise InputError(f"No import {import_id}.", "`stance imports` lists them.")


def allow_reimport(db: Connection, target_id: int) -> None:
    """Let the files that fed a target be imported anew, since removing it takes their labels."""
    fed = " UNION ".join(
        f"SELECT import_id FROM {table} WHERE target_id = $1" for table in ("import_posts", "labels")
    )
    db.execute(f"UPDATE imports SET digest = '' WHERE id IN ({fed})", [target_id])


def _repeat(db: Connection, staged: Staged) -> ImportReport | None:
    """The same file again adds nothing, not even an erased author's posts. Deleted events do come back."""
    rows = db.execute("SELECT id, name, report FROM imports WHERE digest = ? ORDER BY id", [staged.digest])
    if not rows:
        return None
    import_id, name, stored = rows[-1]
    repeat = _new_report(import_id, staged)
    earlier = report(db, import_id) if stored else repeat  # The same file twice in one import has none yet.
    if staged.kind == "events" and earlier.added > scalar(db, _EVENTS_LEFT, import_id):
        return None
    return replace(repeat, skipped=earlier.skipped, notes=[f"Already imported as {name}: nothing was added."])


def _new_report(import_id: int, staged: Staged) -> ImportReport:
    formats, notes = (list(dict.fromkeys(items)) for items in (staged.formats, staged.notes))
    return ImportReport(
        import_id, staged.kind, staged.name, ", ".join(formats), staged.columns, staged.rows, notes=notes
    )


def _add_one(db: Connection, staged: Staged, synthetic: bool) -> ImportReport:
    import_id = next_number(db, "imports")
    db.execute(
        "INSERT INTO imports (id, kind, name, digest, synthetic) VALUES (?, ?, ?, ?, ?)",
        [import_id, staged.kind, staged.name, staged.digest, synthetic],
    )
    for table, path in staged.tables().items():
        db.register(f"staged_{table}", db.raw.read_parquet(glob.escape(str(path)), hive_partitioning=False))
    db.execute("INSERT INTO skipped_rows SELECT ?, * FROM staged_skipped", [import_id])
    imported = _new_report(import_id, staged)
    if staged.kind in ("posts", "labels"):
        imported.new_targets = _name_targets(db, f"staged_{staged.kind}")
    if staged.kind == "labels":
        targets.refresh_posts(db)  # for the posts of an earlier file in this transaction
    accounts.record(db, import_id, "FROM staged_posts", is_author=True)
    accounts.record(db, import_id, _OTHER_NAMES, is_author=False)
    relations = accounts.refresh(db)
    edges_before = scalar(db, "SELECT count(*) FROM edges")
    loaders = {
        "posts": load_posts.load,
        "labels": load_labels.load,
        "edges": _note_coverage,
        "events": _load_events,
        "authors": _load_authors,
        "levels": _load_levels,
    }
    loaders[staged.kind](db, imported)
    db.execute("INSERT INTO import_edges SELECT ?, * FROM staged_edges", [import_id])
    relations += column(db, "SELECT DISTINCT relation FROM staged_edges")
    if staged.kind == "posts":
        relations += column(db, "SELECT DISTINCT relation FROM post_links")
    edges.refresh(db, relations)
    new_edges = max(scalar(db, "SELECT count(*) FROM edges") - edges_before, 0)
    if staged.kind == "edges":
        imported.added = new_edges
    elif staged.kind == "posts":
        imported.edges = new_edges
    reasons = """SELECT reason, count(*) FROM skipped_rows WHERE import_id = ? AND NOT kept
                 GROUP BY 1 ORDER BY 2 DESC, 1"""
    imported.skipped = dict(db.execute(reasons, [import_id]))
    return imported


def _name_targets(db: Connection, staged_table: str) -> list[int]:
    """Fill `staged_targets` with the id for each name in the file. Returns those it had to create."""
    db.execute("CREATE OR REPLACE TEMP TABLE staged_targets (target TEXT, target_id INTEGER)")
    known = {target.id for target in targets.all_targets(db)}
    names = f"SELECT target FROM {staged_table} WHERE target <> '' GROUP BY 1 ORDER BY count(*) DESC, 1"
    ids = set()
    for (name,) in db.execute(names):
        target = targets.find(db, name) or targets.create(db, name)
        db.execute("INSERT INTO staged_targets VALUES (?, ?)", [name, target.id])
        ids.add(target.id)
    return sorted(ids - known)


def _note_coverage(db: Connection, imported: ImportReport) -> None:
    ((total, matched),) = db.execute(
        """WITH ends AS (SELECT DISTINCT unnest([source, target]) AS name FROM staged_edges)
           SELECT count(*), count_if(author IN (SELECT account_of(name) FROM ends))
           FROM (SELECT DISTINCT author FROM posts WHERE author IS NOT NULL)"""
    )
    if total:
        note = f"The edges reach {matched:,} of the posts' {total:,} authors ({matched / total:.0%})."
        imported.notes.append(f"{note} {SAME_NAMES}" if matched / total < 0.05 else note)


def _load_authors(db: Connection, imported: ImportReport) -> None:
    rows = "SELECT DISTINCT ?, author, json_merge_patch('{}', attributes) FROM staged_authors"
    imported.added = scalar(db, f"INSERT INTO author_attributes {rows}", imported.id)
    described = scalar(db, "SELECT count(*) FROM posts SEMI JOIN described_authors USING (author)")
    imported.notes.append(f"They describe the authors of {counted(described, 'post')}.")


def _load_events(db: Connection, imported: ImportReport) -> None:
    imported.added = scalar(
        db,
        """INSERT INTO events (date, title, kind, import_id)
           SELECT date, title, min(kind), ? FROM (SELECT date::DATE AS date, title, kind FROM staged_events)
           ANTI JOIN events USING (date, title) GROUP BY date, title""",
        imported.id,
    )


def _load_levels(db: Connection, imported: ImportReport) -> None:
    _load_events(db, imported)
    imported.added = levels.load(db, imported.id)


def _infer_classes(db: Connection, labelled_before: list[int]) -> list[str]:
    """A target's first labels make it two-class if they are many and lack `none`. Any `none` undoes that."""
    counts = (
        f"SELECT target_id, count(*), list(DISTINCT stance ORDER BY stance) FROM labels WHERE {_JUST_ADDED}"
    )
    rows = db.execute(f"{counts} GROUP BY 1")
    labels = {target_id: (count, stances) for target_id, count, stances in rows}
    notes = []
    for target in targets.all_targets(db):
        count, stances = labels.get(target.id, (0, []))
        if target.two_classes and "none" in stances:
            targets.update(db, replace(target, two_classes=False))
            notes.append(f'"{target.name}" now has three classes, since some labels say none.')
        elif target.id not in labelled_before and count >= TWO_CLASS_ROWS and stances == ["against", "favor"]:
            targets.update(db, replace(target, two_classes=True))
            notes.append(f'"{target.name}" has two classes, since no label says none.')
    return notes


def _disputes(db: Connection) -> list[str]:
    count = scalar(
        db,
        f"""SELECT count(*) FROM (SELECT DISTINCT target_id, post_id FROM labels WHERE {_JUST_ADDED})
            ANTI JOIN agreed_labels USING (target_id, post_id)""",
    )
    note = (
        f"Posts whose labels now disagree, and count for nothing until settled on the Label page: {count:,}."
    )
    return [note] if count else []
