"""From `staged_posts` to posts, their labels and their edges, never merging two posts that share an id."""

from stance_core.errors import InputError
from stance_core.ingest.report import ImportReport
from stance_core.store.connection import Connection, scalar
from stance_core.store.pseudonyms import PREFIX

# A second post with a taken id is stored as `id~1a2b3c4d`, and `stem` gives the id back. A platform's long id
# names one post however its author is keyed, unless it ends in the zeros of a spreadsheet's rounding.
MACROS = r"""
CREATE OR REPLACE TEMP MACRO stem(id) AS if(contains(id, '~'), regexp_replace(id, '~[0-9a-f]{8}$', ''), id);
CREATE OR REPLACE TEMP MACRO is_long(id) AS
    regexp_full_match(id, '\d{15,}|at://.*') AND NOT ends_with(id, '000');
"""

_CONTESTED = """
CREATE OR REPLACE TEMP TABLE contested AS
SELECT place, id, author, created_at, text_key,
       md5(concat_ws('|', text_key, if(is_long(id), '', concat(author, '|', created_at)))) AS version
FROM staged_posts
WHERE id IN (SELECT id FROM staged_posts GROUP BY id HAVING count(*) > 1)
   OR stem(id) IN (SELECT stem(id) FROM posts)
"""

_SETTLED = f"""
CREATE OR REPLACE TEMP TABLE settled AS
WITH held AS (
    SELECT id, stem(id) AS stem, author, created_at, text_key
    FROM posts WHERE stem(id) IN (SELECT stem(id) FROM contested)
), same AS (
    SELECT place, coalesce(min(held.id) FILTER (held.id = c.id), min(held.id)) AS same_as
    FROM contested c JOIN held ON held.stem = stem(c.id) AND held.text_key = c.text_key
    WHERE is_long(c.id) OR (
        coalesce(c.author = '' OR account_of(c.author) = held.author
                 OR starts_with(c.author, '{PREFIX}'), true)
        AND coalesce(abs(epoch(c.created_at - held.created_at)) < 60, true)
    )
    GROUP BY place
), named AS (
    SELECT place, same_as IS NULL AS is_unknown, c.id AS given, coalesce(same_as, if(
        held.id IS NULL AND version = arg_min(version, place) OVER (PARTITION BY c.id),
        c.id, stem(c.id) || '~' || version[:8]
    )) AS id
    FROM contested c LEFT JOIN same USING (place) LEFT JOIN held ON held.id = c.id
)
SELECT place, id, id <> given AS is_renamed,
       is_unknown AND place = min(place) OVER (PARTITION BY id) AND id NOT IN (SELECT id FROM held) AS is_new
FROM named
"""

_INCOMING = """
CREATE OR REPLACE TEMP VIEW incoming AS
SELECT p.* REPLACE (coalesce(s.id, p.id) AS id), coalesce(s.is_new, true) AS is_new, t.target_id
FROM staged_posts p LEFT JOIN settled s USING (place) LEFT JOIN staged_targets t USING (target)
"""

_LINKS = """
INSERT INTO post_links
SELECT DISTINCT ?, id, relation, other, "by" = 'post' FROM staged_links JOIN incoming USING (place)
"""


def load(db: Connection, imported: ImportReport) -> None:
    if scalar(db, "SELECT 1 FROM staged_posts WHERE stance <> '' AND target = '' LIMIT 1"):
        raise InputError(
            f"{imported.name}: it has labels but does not say for which target.",
            "Name it with --target, or leave the labels out with --column stance=.",
        )
    for statement in (MACROS, _CONTESTED, _SETTLED, _INCOMING):
        db.execute(statement)
    imported.added = scalar(
        db,
        """INSERT INTO posts
           SELECT id, coalesce(canonical, nullif(account_key(author), '')), created_at, text,
                  nullif(lang, ''), is_retweet, nullif(extra, ''), text_key, nullif(author, '')
           FROM incoming LEFT JOIN aliases ON alias = account_key(author) WHERE is_new ORDER BY place""",
    )
    if scalar(db, "SELECT 1 FROM settled WHERE NOT is_new LIMIT 1"):
        _fill_gaps(db)
    db.execute("INSERT INTO import_posts SELECT DISTINCT ?, id, target_id FROM incoming", [imported.id])
    imported.labels = scalar(
        db,
        """INSERT INTO labels (target_id, post_id, stance, coder, origin, import_id)
           SELECT DISTINCT target_id, id, stance, ?, 'file', ? FROM incoming WHERE stance <> ''""",
        *(imported.name, imported.id),
    )
    db.execute(_LINKS, [imported.id])
    if renamed := scalar(db, "SELECT count(*) FROM settled WHERE is_renamed AND is_new"):
        imported.notes.append(f"Posts kept with ~ and a code after an id that another post has: {renamed:,}.")


def _fill_gaps(db: Connection) -> None:
    """A post that came first with no author or no date takes them from a later file."""
    db.execute(
        f"""UPDATE posts SET author = coalesce(posts.author, account_of(later.author)),
                            given_author = coalesce(given_author, later.author),
                            created_at = coalesce(posts.created_at, later.created_at)
           FROM (SELECT id, min(created_at) AS created_at,
                        min(author) FILTER (author <> '' AND NOT starts_with(author, '{PREFIX}')) AS author
                 FROM incoming WHERE NOT is_new GROUP BY id) later
           WHERE posts.id = later.id AND (posts.author IS NULL OR posts.created_at IS NULL)"""
    )
