"""What `annotate` has asked and been told. The answers to one prompt are one import, and its cache."""

import json
from collections.abc import Mapping
from dataclasses import asdict, astuple, dataclass

import numpy as np
import pandas as pd

from stance_core.ingest.report import ImportReport
from stance_core.store.connection import Connection, column, frame, next_number, scalar
from stance_core.vocabulary import Target

# The answer of the import $1 for each text that it has asked about.
_ANSWERED = """(
    SELECT DISTINCT ON (text_key) text_key, p_favor, p_against, p_none
    FROM machine_labels JOIN posts ON id = post_id WHERE import_id = $1 ORDER BY p_favor IS NULL, id
)"""


@dataclass(frozen=True)
class Run:
    """A row of `annotator_prompts`. Its `url` is only recorded: a model that moves keeps its answers."""

    target_id: int
    annotator: str
    url: str
    model: str
    prompt: str


def find(db: Connection, run: Run) -> int | None:
    """The id of the run's import."""
    query = (
        "SELECT import_id FROM annotator_prompts WHERE (target_id, annotator, model, prompt) = (?, ?, ?, ?)"
    )
    return scalar(db, query, run.target_id, run.annotator, run.model, run.prompt)


def unasked(db: Connection, run: Run, budget: int, retry: bool) -> tuple[pd.DataFrame, int, int]:
    """The distinct texts to ask about next; how many were asked before; and how many the budget leaves out.

    People's random labels come first, with up to half of the budget, so that the annotator can be measured.
    The rest are in a fixed random order. With `retry`, a text that got no stance counts as not asked.
    """
    asked = f"(SELECT text_key FROM {_ANSWERED} WHERE p_favor NOTNULL OR NOT $2)"
    given = find(db, run), retry, run.target_id
    ((done, left),) = db.execute(
        f"""SELECT (SELECT count(*) FROM {asked}), count(DISTINCT text_key)
            FROM target_posts JOIN posts ON id = post_id ANTI JOIN {asked} USING (text_key)
            WHERE target_id = $3""",
        given,
    )
    texts = frame(
        db,
        f"""WITH texts AS (
                SELECT text_key, arg_min(id, (is_retweet, id)) AS id,
                       count_if(origin IN ('file', 'audit')) > 0 AS is_checked
                FROM stances WHERE target_id = $3 GROUP BY 1
            ), ranked AS (
                SELECT id, text_key, is_checked AND $4 >= row_number()
                    OVER (PARTITION BY is_checked ORDER BY hash(text_key)) AS is_first
                FROM texts
            ), chosen AS (
                FROM ranked ANTI JOIN {asked} USING (text_key) ORDER BY is_first DESC, hash(text_key) LIMIT $5
            )
            SELECT text_key, text FROM chosen JOIN posts USING (id, text_key)
            ORDER BY is_first DESC, hash(text_key)""",
        *(*given, budget // 2, max(budget - done, 0)),
    )
    return texts, done, left - len(texts)


def add(db: Connection, run: Run, answers: Mapping[int, str | None]) -> ImportReport | None:
    """Give each of the target's posts the answer for its text key, new or stored. `None` if there is none."""
    if not (import_id := find(db, run)):
        if not answers:
            return None
        import_id = next_number(db, "imports")
        db.execute(
            "INSERT INTO imports (id, kind, name, digest) VALUES (?, 'predictions', ?, '')",
            [import_id, run.annotator],
        )
    if answers:
        row = "SELECT ?::INT, ?::INT, ?::TEXT, ?::TEXT, ?::TEXT, ?::TEXT EXCEPT FROM annotator_prompts"
        db.execute(f"INSERT INTO annotator_prompts {row}", [import_id, *astuple(run)])
    keys, stances = np.fromiter(answers, np.uint64), pd.array(list(answers.values()), "str")
    db.register("answers", pd.DataFrame({"text_key": keys, "stance": stances}))
    db.execute(
        """DELETE FROM machine_labels WHERE import_id = ? AND p_favor IS NULL
           AND post_id IN (SELECT id FROM posts SEMI JOIN answers USING (text_key))""",
        [import_id],
    )
    db.execute(
        f"""INSERT INTO machine_labels
            SELECT $1, target_id, post_id, $3, p_favor, p_against, p_none
            FROM target_posts JOIN posts ON id = post_id JOIN (
                FROM {_ANSWERED} UNION ALL
                SELECT text_key, (stance = 'favor')::INT, (stance = 'against')::INT, (stance = 'none')::INT
                FROM answers ANTI JOIN {_ANSWERED} USING (text_key)
            ) USING (text_key)
            WHERE target_id = $2
              AND post_id NOT IN (SELECT post_id FROM machine_labels WHERE import_id = $1)""",
        [import_id, run.target_id, run.annotator],
    )
    report = _report(db, import_id, run)
    db.execute("UPDATE imports SET report = ? WHERE id = ?", [json.dumps(asdict(report)), import_id])
    return report


def prompts(db: Connection, target: Target) -> pd.DataFrame:
    query = "SELECT * EXCLUDE (target_id) FROM annotator_prompts WHERE target_id = ? ORDER BY import_id, url"
    return frame(db, query, target.id)


def counts(db: Connection, run: Run) -> tuple[int, int]:
    """The posts that got a stance, and those that got none."""
    query = "SELECT count(p_favor), count(*) - count(p_favor) FROM machine_labels WHERE import_id = ?"
    return db.execute(query, [find(db, run)])[0]


def _report(db: Connection, import_id: int, run: Run) -> ImportReport:
    labelled, failed = counts(db, run)
    urls = column(db, "SELECT url FROM annotator_prompts WHERE import_id = ? ORDER BY url", import_id)
    notes = [f'The model "{run.model}" was asked at {" and ".join(urls)}.']
    if failed:
        notes.append(f"Posts left without a machine label, since the answer was no stance: {failed:,}.")
    described = import_id, "predictions", run.annotator, "answers of an LLM"
    return ImportReport(
        *described, columns={}, rows=labelled, added=labelled, notes=notes, options={"name": run.annotator}
    )
