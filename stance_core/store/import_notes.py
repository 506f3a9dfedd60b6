"""What the imports of this transaction, which have no report yet, did to targets and their labels."""

from dataclasses import replace

from stance_core.store import targets
from stance_core.store.connection import Connection, scalar

TWO_CLASS_ROWS = 50

_JUST_ADDED = "import_id IN (SELECT id FROM imports WHERE report IS NULL)"
_NEW_LABELS = f"(SELECT DISTINCT target_id, post_id, coder FROM labels WHERE {_JUST_ADDED})"
_COUNTS = {
    "Posts whose labels now disagree, and count for nothing until settled on the Label page": f"""
        SELECT DISTINCT target_id, post_id FROM {_NEW_LABELS}
        ANTI JOIN agreed_labels USING (target_id, post_id)""",
    "Labels that replace another by the same coder, or from a file of the same name": f"""
        SELECT DISTINCT target_id, post_id FROM labels
        SEMI JOIN {_NEW_LABELS} USING (target_id, post_id, coder)
        ANTI JOIN current_labels USING (target_id, post_id, coder, stance)""",
    "Posts that their target leaves out, since they lack its keywords": f"""
        FROM import_posts JOIN targets t ON t.id = target_id ANTI JOIN target_posts USING (target_id, post_id)
        WHERE {_JUST_ADDED} AND NOT takes_imported AND len(languages) = 0""",
}


def infer_classes(db: Connection, labelled_before: list[int]) -> list[str]:
    """A target's first labels make it two-class if they are many and lack `none`. Any `none` undoes that."""
    counts = (
        f"SELECT target_id, count(*), list(DISTINCT stance ORDER BY stance) FROM labels WHERE {_JUST_ADDED}"
    )
    labels = {target_id: (count, stances) for target_id, count, stances in db.execute(f"{counts} GROUP BY 1")}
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


def on_labels_and_targets(db: Connection) -> list[str]:
    counts = {note: scalar(db, f"SELECT count(*) FROM ({rows})") for note, rows in _COUNTS.items()}
    return [f"{note}: {count:,}." for note, count in counts.items() if count]
