"""From `staged_posts` to posts, their labels and their links."""

from stance_core.errors import InputError
from stance_core.ingest.report import ImportReport
from stance_core.store import deletion, post_identity, post_versions, targets
from stance_core.store.connection import Connection, column, scalar, set_setting, setting
from stance_core.vocabulary import find_time_zone

_POSTS = f"""
INSERT INTO posts SELECT id, nullif(author, ''), {post_versions.INCOMING_FIELDS} FROM incoming WHERE is_new
"""
_HOLDINGS = """
INSERT INTO import_posts SELECT DISTINCT $1, id, target_id, coalesce(arrival, $1) FROM incoming
LEFT JOIN (SELECT post_id AS id, min(arrival) AS arrival FROM import_posts GROUP BY 1) USING (id)
"""
# An export's pseudonyms would otherwise stand beside the real accounts that its posts already link to.
_LINKS = """
INSERT INTO post_links
SELECT DISTINCT ?, id, relation, other, "by" = 'post' FROM staged_links JOIN incoming USING (place)
WHERE is_new OR NOT is_masked(given_id, author, text)
"""
# Format 1 kept no digest of the bytes alone, so such an import is known by its name and its number of rows.
_SAME_FILES = """
SELECT a.id FROM imports a, imports b WHERE b.id = $1 AND a.id <> $1
AND coalesce(a.content = b.content, a.name = b.name AND (a.report->>'rows')::BIGINT = $2)
"""


def load(db: Connection, imported: ImportReport) -> None:
    if db.execute("FROM staged_posts WHERE stance <> '' AND target = '' LIMIT 1"):
        raise InputError(
            f"{imported.name}: it has labels but does not say for which target.",
            "Name it with --target, or leave the labels out with --column stance=.",
        )
    imported.new_targets = targets.name_staged(db, "staged_posts")
    _adopt_time_zone(db, imported)
    post_identity.match(db, column(db, _SAME_FILES, imported.id, imported.rows), imported.replaces)
    imported.added = scalar(db, _POSTS)
    db.execute("UPDATE posts SET author = account_of(author) WHERE author IN (FROM other_spellings)")
    db.execute(_HOLDINGS, [imported.id])
    imported.labels = scalar(
        db,
        """INSERT INTO labels (target_id, post_id, stance, coder, origin, import_id)
           SELECT DISTINCT target_id, id, stance, ?, 'file', ? FROM incoming WHERE stance <> ''""",
        *(imported.name, imported.id),
    )
    db.execute(_LINKS, [imported.id])
    if db.execute("SELECT 1 FROM matches WHERE NOT is_new UNION ALL SELECT 1 FROM pairs LIMIT 1"):
        post_versions.add(db, imported.id)
    suffixed = "SELECT count(*) FROM incoming WHERE is_new AND id <> given_id"
    if not imported.replaces and db.execute("FROM matches LIMIT 1") and (count := scalar(db, suffixed)):
        imported.notes.append(f"Posts kept with ~ and a code after an id that another post has: {count:,}.")
    _drop_deleted(db, imported)


def _adopt_time_zone(db: Connection, imported: ImportReport) -> None:
    """The zone given with a workspace's first posts is also the one in which its days are cut."""
    if not (given := imported.options.get("time_zone")):
        return
    zone, current = find_time_zone(str(given)), setting(db, "time_zone")
    if current == "UTC" and not db.execute("FROM posts WHERE created_at IS NOT NULL LIMIT 1"):
        set_setting(db, "time_zone", zone)
        imported.notes.append(f"Days are now cut in the time zone {zone}.")
    elif zone != current:
        imported.notes.append(f"Days are still cut in the workspace's time zone, {current}.")


def _drop_deleted(db: Connection, imported: ImportReport) -> None:
    """Erase the posts that this or an earlier file says were deleted, whichever import brought them."""
    db.execute("INSERT INTO deleted_posts SELECT md5(id) FROM staged_deleted EXCEPT FROM deleted_posts")
    deleted = """CREATE OR REPLACE TEMP TABLE erased_posts AS
                 SELECT id AS post_id FROM posts WHERE md5(stem(id)) IN (FROM deleted_posts)"""
    if db.execute("FROM deleted_posts LIMIT 1") and (count := scalar(db, deleted)):
        imported.erased = scalar(
            db, "SELECT count(*) FROM incoming WHERE is_new AND id IN (FROM erased_posts)"
        )
        imported.added -= imported.erased
        deletion.delete_rows(db, {})
        imported.notes.append(f"Posts erased, since a file says that their authors deleted them: {count:,}.")
