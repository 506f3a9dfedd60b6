"""Reading a sentiment set. Sentiments are not stances, so they are never stored as labels."""

import pandas as pd

from stance_core.store.connection import Connection, frame


def labelled(db: Connection, target_id: int, limit: int) -> pd.DataFrame:
    """A random sample of the target's posts whose `sentiment` column is positive (`favor`) or negative.

    Numbers count only on Sentiment140's scale of 0, 2 and 4: on another, 0 may be neutral or 4 middling.
    """
    return frame(
        db,
        """WITH given AS (
               SELECT id, lower(trim(coalesce(extra->>'sentiment', extra->>'Sentiment'))) AS value FROM posts
               WHERE id IN (SELECT post_id FROM target_posts WHERE target_id = $1)
           ),
           sampled AS (
               FROM given WHERE value IN ('positive', 'negative') OR (
                   value IN ('0', '4') AND NOT EXISTS (FROM given WHERE value NOT IN ('0', '2', '4', '')))
               ORDER BY hash(id) LIMIT $2
           )
           SELECT id, author, text, if(value IN ('positive', '4'), 'favor', 'against') AS stance
           FROM sampled JOIN posts USING (id) ORDER BY id""",
        target_id,
        limit,
    )
