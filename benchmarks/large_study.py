"""An invented study of any size, for timing. Account n is in camp n modulo `CAMPS`."""

from pathlib import Path

import numpy as np
import pandas as pd

from stance_core import Workspace
from stance_core.locations import DATA
from stance_core.models.model import Prediction
from stance_core.models.scoring import as_rows
from stance_core.store import predictions
from stance_core.vocabulary import STANCES

TARGET, CAMPS, LABELS = "it", 6, 400


def _named(prefix: str, numbers: np.ndarray) -> pd.Series:
    return prefix + pd.Series(numbers).astype("str")


def invent_edges(count: int) -> pd.DataFrame:
    """25 for each author. Popularity is skewed, and a quarter of the ties ignore the camps."""
    random, authors = np.random.default_rng(0), count // 25
    sources = random.integers(authors, size=count)
    targets = (random.random(count) ** 4 * authors * 2.5).astype(int)
    targets += np.where(random.random(count) < 0.75, sources % CAMPS - targets % CAMPS, 0)
    relations = pd.Series(["follows", "likes", "retweets"]).take(random.choice(3, count, p=[0.6, 0.2, 0.2]))
    return pd.DataFrame(
        {"source": _named("u", sources), "target": _named("u", targets), "relation": relations.array}
    )


def invent_study(folder: Path, count: int) -> Workspace:
    """`count` posts over half a year, five edges for each, a real model, and invented predictions."""
    random, workspace = np.random.default_rng(1), Workspace(folder)
    authors, words = random.integers(count // 5, size=count), random.zipf(1.3, (3, count)) % 20_000
    truth = np.where(random.random(count) < 0.6, authors % 2, random.integers(3, size=count))
    text = (
        _named("camp", authors % CAMPS)
        + _named(" w", words[0])
        + _named(" w", words[1])
        + _named(" #w", words[2])
    )
    posts = pd.DataFrame(
        {
            "id": _named("p", np.arange(count)),
            "author": _named("u", authors),
            "created_at": pd.Timestamp("2020-03-01")
            + pd.to_timedelta(random.integers(180 * 86_400, size=count), "s"),
            "text": text + " and a few more words to give it a usual length" * 3,
            "stance": pd.Series(np.array(STANCES)[truth[:LABELS]]),
        }
    )
    workspace.import_posts(posts, target=TARGET)
    workspace.import_edges(invent_edges(5 * count))
    workspace.import_events(DATA / "events.csv")

    model_id = workspace.train(TARGET, recipe="lexical", channels=["text"])["id"]
    chances = random.gamma(1 + 2 * np.eye(3)[truth])
    chances /= chances.sum(1, keepdims=True)
    rows, target_id = (
        as_rows(posts["id"], Prediction(STANCES, chances, {"text": chances})),
        workspace.target(TARGET).id,
    )
    with workspace.services.store.write() as db:
        predictions.add(db, target_id, model_id, rows)
    return workspace
