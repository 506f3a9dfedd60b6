"""The posts waiting to be labelled: a few thousand rows, so that a key press costs the same in any workspace.

The audit sample is the start of one random order of the target's posts, apart from those labelled in a file.
"""

import pandas as pd

from stance_core.store import summaries
from stance_core.store.connection import Connection, column, frame, scalar
from stance_core.vocabulary import Question, Target

POOL = 2000
# A draw is stale once the version of one of these tables has changed.
DRAWN_FROM = ("target_posts", "imports")
# Where most posts repeat others, the draw grows up to this size in search of `POOL / 2` different texts.
_LARGEST_DRAW = 16_000
# More labels than this would slow a refit, and not change which posts are worth asking.
_MOST_LABELS = 5000

_QUEUE = "(FROM queue WHERE target_id = $1)"
_LABELS = "(FROM labels WHERE target_id = $1)"
_UNANSWERED = f"""(FROM {_QUEUE} WHERE place IS NOT NULL
                   AND text_key NOT IN (SELECT text_key FROM {_QUEUE} SEMI JOIN {_LABELS} USING (post_id)))"""
_SKIPPED = f"""(SELECT text_key FROM {_QUEUE}
                SEMI JOIN (FROM skips WHERE target_id = $1 AND coder = $2) USING (post_id))"""


def is_stale(db: Connection, target: Target, versions: object, share_left: float) -> bool:
    """Whether the target's posts have changed since the draw, or no more than this share of it is left."""
    drawn = summaries.get(db, target.id, "draw")
    if not drawn or drawn["from"] != versions:
        return True
    return not drawn["whole"] and _texts_left(db, target.id) <= share_left * drawn["texts"]


def draw(db: Connection, target: Target, versions: object) -> None:
    size = POOL + scalar(db, f"SELECT count(*) FROM {_LABELS} WHERE origin <> 'file'", target.id)
    while True:
        whole, texts = _draw(db, target.id, size) < size, _texts_left(db, target.id)
        if whole or texts >= (POOL // 2 if size < _LARGEST_DRAW else 1):
            break
        size *= 4
    summaries.put(db, target.id, "draw", {"from": versions, "whole": whole, "texts": texts})


def include(db: Connection, target_id: int, post_id: str) -> bool:
    """Add a post that is labelled out of turn, so as not to ask its repeats. False if the target lacks it."""
    queued = f"SELECT count(*) FROM {_QUEUE} WHERE post_id = $2"
    added = """INSERT INTO queue SELECT $1, id, author, created_at, text, text_key, NULL FROM posts
                WHERE id = $2 AND EXISTS (FROM target_posts WHERE target_id = $1 AND post_id = $2)"""
    return any(scalar(db, count, target_id, post_id) for count in (queued, added))


def next_random(db: Connection, target_id: int, coder: str) -> str | None:
    first = f"SELECT arg_min(post_id, place) FROM {_UNANSWERED} WHERE text_key NOT IN {_SKIPPED}"
    return scalar(db, first, target_id, coder)


def next_by_priority(db: Connection, target_id: int, coder: str) -> str | None:
    first = f"""SELECT arg_min(post_id, priority) FROM {_UNANSWERED} JOIN guesses USING (target_id, post_id)
                WHERE text_key NOT IN {_SKIPPED}"""
    return scalar(db, first, target_id, coder)


def next_of_others(db: Connection, target_id: int, coder: str) -> str | None:
    """A random one of the texts that others have labelled and this coder has not."""
    first = f"""SELECT arg_min(post_id, hash(text_key)) FROM {_QUEUE} SEMI JOIN {_LABELS} USING (post_id)
                WHERE text_key NOT IN {_SKIPPED} AND text_key NOT IN (
                    SELECT text_key FROM {_QUEUE} JOIN {_LABELS} USING (post_id) WHERE coder = $2)"""
    return scalar(db, first, target_id, coder)


def question(db: Connection, target_id: int, post_id: str, origin: str) -> Question | None:
    found = db.execute(
        f"""SELECT text, created_at, predicted, greatest(p_favor, p_against, p_none)
            FROM {_QUEUE} LEFT JOIN guesses USING (target_id, post_id) WHERE post_id = $2""",
        [target_id, post_id],
    )
    return Question(post_id, origin, *found[0]) if found else None


def with_repeats(db: Connection, target_id: int, post_id: str) -> list[str]:
    """The post, and the labelled posts that have its text."""
    repeats = f"""SELECT post_id FROM {_QUEUE} SEMI JOIN {_LABELS} USING (post_id)
                  WHERE post_id <> $2 AND text_key IN (SELECT text_key FROM {_QUEUE} WHERE post_id = $2)"""
    return [post_id, *column(db, repeats, target_id, post_id)]


def extend_audit(db: Connection, target_id: int, post_id: str) -> None:
    """Take into the audit sample the posts before this one in the random order, whose answers were known.

    Passing over them would rob the sample of the hard posts that the model chose, and of much-repeated texts.
    """
    passed = f"(FROM {_QUEUE} WHERE place <= (SELECT place FROM {_QUEUE} WHERE post_id = $2))"
    db.execute(
        f"""UPDATE labels SET origin = 'audit'
            WHERE target_id = $1 AND origin IN ('queue', 'review')
              AND post_id IN (SELECT post_id FROM {passed})""",
        [target_id, post_id],
    )
    db.execute(
        f"""INSERT INTO labels (target_id, post_id, stance, coder, origin, labelled_at, import_id)
            SELECT $1, repeat.post_id, stance, coder, if(origin = 'settled', origin, 'audit'),
                   labelled_at, import_id
            FROM (FROM {passed} ANTI JOIN {_LABELS} USING (post_id)) repeat
            JOIN (SELECT text_key, min(post_id) AS original FROM {_QUEUE} SEMI JOIN {_LABELS} USING (post_id)
                  GROUP BY text_key) USING (text_key)
            JOIN {_LABELS} given ON given.post_id = original""",
        [target_id, post_id],
    )


def candidates(db: Connection, target_id: int) -> pd.DataFrame:
    """One post for each unanswered text, in the random order."""
    texts = f"SELECT DISTINCT ON (text_key) post_id AS id, author, text FROM {_UNANSWERED} ORDER BY place"
    return frame(db, f"{texts} LIMIT {POOL}", target_id)


def labelled(db: Connection, target: Target) -> pd.DataFrame:
    """As `posts.labelled`, but at most `_MOST_LABELS` of them."""
    return frame(
        db,
        f"""SELECT post_id AS id, author, text, stance, origin
            FROM {_QUEUE} JOIN agreed_labels USING (target_id, post_id) WHERE list_contains($2, stance)
            ORDER BY hash(post_id, 1) LIMIT {_MOST_LABELS}""",
        target.id,
        list(target.classes),
    )


def replace_guesses(db: Connection, target_id: int, guessed: pd.DataFrame) -> None:
    db.register("guessed", guessed)
    db.execute("DELETE FROM guesses WHERE target_id = ?", [target_id])
    db.execute(
        f"""INSERT INTO guesses SELECT $1, id, predicted, p_favor, p_against, p_none, priority FROM guessed
            WHERE id IN (SELECT post_id FROM {_QUEUE})""",
        [target_id],
    )


def _draw(db: Connection, target_id: int, size: int) -> int:
    """Returns how many posts got a place. The order is that of `posts.unlabelled`, to share its cache."""
    db.execute("DELETE FROM queue WHERE target_id = ?", [target_id])
    db.execute(
        f"""INSERT INTO queue
            WITH members AS (
                SELECT post_id, hash(post_id, 0::BIGINT) AS sort_key FROM target_posts WHERE target_id = $1
            ),
            drawn AS (
                SELECT post_id, row_number() OVER (ORDER BY sort_key) AS place FROM (
                    FROM members ANTI JOIN (FROM {_LABELS} WHERE origin = 'file') USING (post_id)
                    ORDER BY sort_key LIMIT $2)
            ),
            labelled AS (
                SELECT post_id, bool_or(origin <> 'file') OR min(stance) <> max(stance)
                                OR row_number() OVER (ORDER BY min(sort_key)) <= {_MOST_LABELS} AS wanted
                FROM members JOIN {_LABELS} USING (post_id) GROUP BY post_id
            ),
            texts AS (
                SELECT post_id, author, created_at, text, text_key, place, wanted
                FROM (FROM drawn FULL JOIN labelled USING (post_id)) JOIN posts ON id = post_id
            )
            SELECT $1, * EXCLUDE (wanted) FROM texts
            WHERE wanted OR text_key IN (SELECT text_key FROM texts WHERE place IS NOT NULL)""",
        [target_id, size],
    )
    return scalar(db, f"SELECT count(place) FROM {_QUEUE}", target_id)


def _texts_left(db: Connection, target_id: int) -> int:
    left = f"SELECT count(DISTINCT text_key) FROM {_UNANSWERED} ANTI JOIN skips USING (target_id, post_id)"
    return scalar(db, left, target_id)
