"""What each target's current model predicts for its posts."""

from collections.abc import Sequence

import pandas as pd

from stance_core.errors import NotReadyError, check_choice
from stance_core.store.connection import Connection, frame, scalar

ORDERS = {
    "least sure": "greatest(p_favor, p_against, p_none), id",
    "most sure": "greatest(p_favor, p_against, p_none) DESC, id",
    "newest": "created_at DESC, id",
}


def add(db: Connection, target_id: int, model_id: str, scored: pd.DataFrame) -> None:
    """Store predictions for the posts that still exist and have none."""
    if scalar(db, "SELECT id FROM models WHERE target_id = ?", target_id) != model_id:
        raise NotReadyError("The model was replaced while it was scoring. Predict again to use the new one.")
    db.register("scored", scored)
    db.execute(
        # The merge drops the channels that abstained, which are null.
        """INSERT INTO predictions
           SELECT $1, id, predicted, p_favor, p_against, p_none, json_merge_patch('{}', parts::JSON)
           FROM scored
           SEMI JOIN posts USING (id)
           ANTI JOIN (SELECT post_id AS id FROM predictions WHERE target_id = $1) USING (id)""",
        [target_id],
    )


def find(
    db: Connection,
    target_id: int,
    predicted: Sequence[str],
    containing: str,
    disagreeing: bool,
    order: str,
    limit: int | None,
) -> pd.DataFrame:
    check_choice("order", order, ORDERS)
    return frame(
        db,
        f"""SELECT id, author, created_at, text, stance, predicted, p_favor, p_against, p_none, parts
            FROM stances
            WHERE target_id = $1 AND list_contains($2::TEXT[], predicted)
              AND ($3 = '' OR contains(lower(text), lower($3)) OR author = account_of($3))
              AND (NOT $4 OR stance <> predicted)
            ORDER BY {ORDERS[order]} LIMIT $5""",
        *(target_id, list(predicted), containing, disagreeing, limit),
    )
