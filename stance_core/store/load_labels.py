"""From `staged_labels` to labels on the posts that they name."""

from stance_core.errors import InputError
from stance_core.ingest.report import ImportReport
from stance_core.store.connection import Connection, scalar
from stance_core.store.load_posts import MACROS

# Where several posts came with one id, a label's text picks among them, and failing that its target.
_MATCHED = """
CREATE OR REPLACE TEMP TABLE matched AS
WITH given AS (SELECT *, row_number() OVER () AS place FROM staged_labels JOIN staged_targets USING (target)),
candidates AS (
    SELECT place, p.id AS post_id, CASE
        WHEN g.text <> '' AND g.text_key = p.text_key THEN 3 + (p.id = g.id)::INT
        WHEN p.id = g.id AND g.id <> stem(g.id) THEN 2
        ELSE (m.post_id IS NOT NULL)::INT
    END AS fit
    FROM given g JOIN posts p ON stem(p.id) = stem(g.id)
    LEFT JOIN target_posts m ON m.post_id = p.id AND m.target_id = g.target_id
    QUALIFY fit = max(fit) OVER (PARTITION BY place)
)
SELECT * EXCLUDE (text) FROM given
LEFT JOIN (SELECT place, min(post_id) AS post_id, count(*) AS choices FROM candidates GROUP BY 1)
USING (place)
"""


def load(db: Connection, imported: ImportReport) -> None:
    db.execute(MACROS + _MATCHED)
    if not scalar(db, "SELECT count(choices) FROM matched"):
        raise InputError(
            f"{imported.name}: none of its ids is a post in the workspace. Import the posts first."
        )
    db.execute(
        """INSERT INTO skipped_rows
           SELECT ?, file, row,
                  if(choices > 1, 'several posts have this id: add a text column', 'no post has this id'),
                  concat_ws(' | ', id, target, stance), false
           FROM matched WHERE choices IS DISTINCT FROM 1""",
        [imported.id],
    )
    imported.added = scalar(
        db,
        """INSERT INTO labels (target_id, post_id, stance, coder, origin, labelled_at, import_id)
           SELECT target_id, post_id, stance, coder, origin, coalesce(max(labelled_at), now()), $1
           FROM (SELECT * REPLACE (coalesce(nullif(coder, ''), $2) AS coder) FROM matched WHERE choices = 1)
           ANTI JOIN labels USING (target_id, post_id, stance, coder, origin)
           GROUP BY target_id, post_id, stance, coder, origin""",
        *(imported.id, imported.name),
    )
    # A label puts its post under its target.
    db.execute(
        """INSERT INTO import_posts SELECT DISTINCT ?, post_id, target_id FROM matched
           ANTI JOIN target_posts USING (target_id, post_id) WHERE choices = 1""",
        [imported.id],
    )
