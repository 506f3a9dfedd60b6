"""Machine labels: stances that an LLM or another model gave. They are kept apart from people's labels."""

import pandas as pd

from stance_core.store.connection import Connection, frame
from stance_core.vocabulary import Target

# Each annotator's latest answer for the posts of the target $1. With two classes ($2), "none" is no answer.
_CURRENT = """(
    FROM (
        FROM machine_labels SEMI JOIN target_posts USING (target_id, post_id) WHERE target_id = $1
        QUALIFY row_number() OVER (PARTITION BY post_id, annotator ORDER BY import_id DESC) = 1
    ) WHERE p_favor NOTNULL AND NOT ($2 AND p_none > greatest(p_favor, p_against))
)"""
_LIKELIEST = """CASE greatest(p_favor, p_against, p_none)
                WHEN p_favor THEN 'favor' WHEN p_against THEN 'against' ELSE 'none' END"""


def current(db: Connection, target: Target) -> pd.DataFrame:
    """A row per post and annotator: id, text_key, annotator, the likeliest stance, and the probabilities."""
    columns = f"id, text_key, annotator, {_LIKELIEST} AS predicted, p_favor, p_against, p_none"
    query = f"SELECT {columns} FROM {_CURRENT} JOIN posts ON id = post_id ORDER BY id, annotator"
    return frame(db, query, target.id, target.two_classes)


def sample(db: Connection, target: Target, limit: int) -> pd.DataFrame:
    """Distinct texts with a machine label, in random order: id, author, text, lang."""
    return frame(
        db,
        f"""SELECT id, author, text, lang FROM posts WHERE id IN (
                SELECT arg_min(id, hash(id)) FROM {_CURRENT} JOIN posts ON id = post_id
                GROUP BY text_key ORDER BY hash(text_key) LIMIT $3)
            ORDER BY hash(text_key)""",
        *(target.id, target.two_classes, limit),
    )


def fingerprint(db: Connection, target: Target) -> list[tuple[int, int]]:
    """Changes with any of the target's machine labels. Empty if it has none."""
    row = "concat_ws('|', post_id, annotator, p_favor, p_against, p_none)"
    query = f"SELECT count(*) AS labels, bit_xor(md5_number({row})) FROM {_CURRENT} HAVING labels > 0"
    return db.execute(query, [target.id, target.two_classes])
