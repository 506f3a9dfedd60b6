"""Labels and skips given one post at a time, and the labels that need a second look."""

import pandas as pd

from stance_core.store.connection import Connection, frame, record, scalar
from stance_core.vocabulary import Target

_OF_POST = "target_id = $1 AND post_id = $2"
# Each coder's latest label of each text. A repeated text counts once.
_LATEST_BY_CODER = """(
    SELECT coalesce(text_key, hash(post_id)) AS item, coder, arg_max(stance, labelled_at) AS stance
    FROM labels LEFT JOIN queue USING (target_id, post_id)
    WHERE target_id = $1 AND origin <> 'settled' GROUP BY item, coder)"""


def put(db: Connection, target_id: int, post_id: str, stance: str, coder: str, origin: str) -> None:
    """Replace the coder's earlier label. A ruling stands beside the labels, and replaces only a ruling.

    A post that was drawn or chosen by the queue stays so when it is labelled again.
    """
    if origin == "settled":
        drop_ruling(db, target_id, post_id)
    else:
        asked = f"SELECT min(origin) FROM labels WHERE {_OF_POST} AND origin IN ('audit', 'queue')"
        origin = scalar(db, asked, target_id, post_id) or origin
        db.execute(
            f"DELETE FROM labels WHERE {_OF_POST} AND coder = $3 AND origin <> 'settled'",
            [target_id, post_id, coder],
        )
    db.execute(
        "INSERT INTO labels (target_id, post_id, stance, coder, origin) VALUES (?, ?, ?, ?, ?)",
        [target_id, post_id, stance, coder, origin],
    )


def drop_ruling(db: Connection, target_id: int, post_id: str) -> None:
    db.execute(f"DELETE FROM labels WHERE {_OF_POST} AND origin = 'settled'", [target_id, post_id])


def skip(db: Connection, target_id: int, post_id: str, coder: str, origin: str) -> None:
    db.execute("INSERT INTO skips VALUES (?, ?, ?, ?, now())", [target_id, post_id, coder, origin])


def forget_skips(db: Connection, target_id: int, coder: str) -> None:
    db.execute("DELETE FROM skips WHERE target_id = ? AND coder = ?", [target_id, coder])


def undo(db: Connection, target_id: int, coder: str) -> tuple[str, str] | None:
    """Remove the coder's latest skip or label, with its copies. Returns its post and origin."""
    theirs = "target_id = $1 AND coder = $2"
    given = f"{theirs} AND import_id IS NULL AND origin <> 'settled'"
    latest = db.execute(
        f"""SELECT labelled_at, post_id, origin FROM labels WHERE {given}
            UNION ALL SELECT skipped_at, post_id, origin FROM skips WHERE {theirs}
            ORDER BY 1 DESC, 3, 2 LIMIT 1""",
        [target_id, coder],
    )
    if not latest:
        return None
    moment, post_id, origin = latest[0]
    db.execute(f"DELETE FROM skips WHERE {theirs} AND skipped_at = $3", [target_id, coder, moment])
    # A ruling on a label goes with it, or it would overrule the new answer unseen.
    db.execute(
        f"""DELETE FROM labels WHERE target_id = $1 AND origin = 'settled'
            AND post_id IN (SELECT post_id FROM labels WHERE {given} AND labelled_at = $3)""",
        [target_id, coder, moment],
    )
    db.execute(f"DELETE FROM labels WHERE {given} AND labelled_at = $3", [target_id, coder, moment])
    return post_id, origin


def count_usable(db: Connection, target: Target) -> int:
    """How many a model of the target would learn from."""
    count = """SELECT count(*) FROM agreed_labels SEMI JOIN target_posts USING (target_id, post_id)
               WHERE target_id = ? AND list_contains(?, stance)"""
    return scalar(db, count, target.id, list(target.classes))


def tally(db: Connection, target_id: int, coder: str) -> dict[str, int]:
    """Posts that are `labelled`, by `audit` and by `queue`; the coder's own `answers` and `skipped` posts."""
    return record(
        db,
        """SELECT count(DISTINCT post_id) AS labelled,
                  count(DISTINCT post_id) FILTER (origin = 'audit') AS audit,
                  count(DISTINCT post_id) FILTER (origin = 'queue') AS queue,
                  count(DISTINCT labelled_at)
                      FILTER (coder = $2 AND import_id IS NULL AND origin <> 'settled') AS answers,
                  (SELECT count(*) FROM skips WHERE target_id = $1 AND coder = $2) AS skipped
           FROM labels WHERE target_id = $1""",
        target_id,
        coder,
    )


def pairs(db: Connection, target_id: int) -> pd.DataFrame:
    """For two coders and a stance by each, how many texts they labelled so."""
    return frame(
        db,
        f"""SELECT a.coder AS first, b.coder AS second, a.stance AS first_stance, b.stance AS second_stance,
                   count(*) AS texts
            FROM {_LATEST_BY_CODER} a JOIN {_LATEST_BY_CODER} b ON a.item = b.item AND a.coder < b.coder
            GROUP BY ALL ORDER BY ALL""",
        target_id,
    )


def coders(db: Connection, target_id: int) -> pd.DataFrame:
    return frame(
        db,
        f"""SELECT coder, count(*) AS texts, count(*) FILTER (stance = 'favor') AS favor,
                   count(*) FILTER (stance = 'against') AS against,
                   count(*) FILTER (stance = 'none') AS "none"
            FROM {_LATEST_BY_CODER} GROUP BY coder ORDER BY texts DESC, coder""",
        target_id,
    )


def disagreements(db: Connection, target_id: int) -> pd.DataFrame:
    return _with_texts(
        db,
        """SELECT post_id, min(labelled_at) AS sort_key,
                  array_to_string(list_sort(list(DISTINCT coder || ': ' || stance)), ', ') AS labels
           FROM current_labels ANTI JOIN agreed_labels USING (target_id, post_id)
           WHERE target_id = $1 GROUP BY post_id""",
        target_id,
    )


def suspects(db: Connection, target_id: int) -> pd.DataFrame:
    """Labels with no ruling, where a model that did not see them is unusually sure of another stance.

    That is two to one or more, and no less than it is on average of the posts that have that stance.
    """
    return _with_texts(
        db,
        """WITH judged AS (
               SELECT *, if(stance = 'favor', p_favor, if(stance = 'against', p_against, p_none)) AS sort_key
               FROM agreed_labels JOIN guesses USING (target_id, post_id) WHERE target_id = $1
           )
           SELECT post_id, stance, predicted, greatest(p_favor, p_against, p_none) AS certainty, sort_key
           FROM judged
           JOIN (SELECT stance AS predicted, avg(sort_key) AS usual FROM judged GROUP BY 1) USING (predicted)
           ANTI JOIN (FROM labels WHERE origin = 'settled') USING (target_id, post_id)
           WHERE predicted <> stance AND certainty >= greatest(usual, 2 / 3)""",
        target_id,
    )


def _with_texts(db: Connection, listed: str, target_id: int) -> pd.DataFrame:
    """The rows of `listed` by their `sort_key`, each text once."""
    return frame(
        db,
        f"""SELECT DISTINCT ON (text_key) post_id AS id, text, listed.* EXCLUDE (post_id, sort_key)
            FROM ({listed}) listed JOIN (FROM queue WHERE target_id = $1) USING (post_id)
            ORDER BY sort_key, post_id""",
        target_id,
    )
