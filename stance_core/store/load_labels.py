"""From `staged_labels` to people's and machines' labels on the posts that they name."""

from stance_core.errors import InputError
from stance_core.ingest.report import ImportReport
from stance_core.store import post_identity, targets
from stance_core.store.connection import Connection, scalar
from stance_core.vocabulary import MACHINE_ORIGIN

# A post answers to every id that it was imported under. Where several came with one id, a label's text picks
# among them, and failing that its target. A label whose id was rounded goes by its text.
_MATCHED = """
CREATE OR REPLACE TEMP TABLE matched AS
WITH given AS (SELECT *, row_number() OVER () AS place FROM staged_labels JOIN staged_targets USING (target)),
ids AS (SELECT id AS post_id, id AS known_id FROM posts
        UNION ALL SELECT post_id, given_id FROM post_versions),
named AS (
    SELECT place, post_id FROM given JOIN ids ON id_key(known_id) = id_key(id)
    WHERE id NOT LIKE 'at://%' OR stem(id) = stem(known_id) OR is_masked(id, known_id, '')
    UNION
    SELECT place, p.id FROM given g JOIN posts p USING (text_key)
    WHERE regexp_matches(g.id, '(?i)^[\\d.,]+e\\+\\d+$')
), candidates AS (
    SELECT place, p.id AS post_id, CASE
        WHEN g.text <> '' AND g.text_key = p.text_key THEN 3 + (p.id = g.id)::INT
        WHEN p.id = g.id AND g.id <> stem(g.id) THEN 2
        ELSE (m.post_id IS NOT NULL)::INT
    END AS fit
    FROM given g JOIN named USING (place) JOIN posts p ON p.id = named.post_id
    LEFT JOIN target_posts m ON m.post_id = p.id AND m.target_id = g.target_id
    QUALIFY fit = max(fit) OVER (PARTITION BY place)
)
SELECT * EXCLUDE (text) FROM given
LEFT JOIN (SELECT place, min(post_id) AS post_id, count(*) AS choices FROM candidates GROUP BY 1)
USING (place)
"""
_DISTINCT = """
SELECT (SELECT count(DISTINCT (target_id, post_id, stance, coder, origin)) FROM labels)
     + (SELECT count(DISTINCT (target_id, post_id, annotator, p_favor, p_against)) FROM machine_labels)
"""


def load(db: Connection, imported: ImportReport) -> None:
    imported.new_targets = targets.name_staged(db, "staged_labels")
    targets.refresh_posts(db)  # for the posts of an earlier file in this transaction
    post_identity.define_macros(db)
    db.execute(_MATCHED)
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
    if db.execute("FROM matched WHERE choices IS NULL LIMIT 1"):  # Its other posts may yet come.
        db.execute("UPDATE imports SET digest = '' WHERE id = ?", [imported.id])
    before = scalar(db, _DISTINCT)
    db.execute(
        """INSERT INTO labels (target_id, post_id, stance, coder, origin, labelled_at, import_id)
           SELECT target_id, post_id, stance, coder, origin, coalesce(max(labelled_at), now()), $1
           FROM (SELECT * REPLACE (coalesce(nullif(coder, ''), $2) AS coder) FROM matched WHERE choices = 1)
           WHERE origin <> $3 GROUP BY target_id, post_id, stance, coder, origin""",
        [imported.id, imported.name, MACHINE_ORIGIN],
    )
    db.execute(
        # Several answers for one post, as from repeated runs of an LLM, are averaged.
        """INSERT INTO machine_labels
           SELECT $1, target_id, post_id, coalesce($4, nullif(coder, ''), $2) AS annotator,
                  avg(p_favor), avg(p_against), avg(p_none)
           FROM matched WHERE choices = 1 AND origin = $3 GROUP BY target_id, post_id, annotator""",
        [imported.id, imported.name, MACHINE_ORIGIN, imported.options.get("name")],
    )
    imported.added = scalar(db, _DISTINCT) - before
