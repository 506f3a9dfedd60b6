"""A corpus whose every stance is known, as a user would see it: a few labels, and a model's predictions."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import corpora
from benchmarks.harness import CACHE, WORK
from stance_core.features.hub import Checkpoint
from stance_core.features.nli import NliFeatures
from stance_core.features.source import Features
from stance_core.identity import text_keys
from stance_core.models import queue
from stance_core.models.active_learning import query_order
from stance_core.models.model import Trained, train
from stance_core.models.recipes import get_recipe
from stance_core.models.task import Task
from stance_core.opinion.estimate import Opinion
from stance_core.opinion.posts import VALUE, Posts
from stance_core.vocabulary import PROBABILITIES, STANCES

PREDICTIONS = WORK / "draws"
AGAINST = STANCES.index("against")
_POOL, _REFITS = 1500, 8


class _Remembering(Features):
    def nli_features(self, checkpoint: Checkpoint, topic: str, texts: Iterable[str]) -> NliFeatures:
        key, read = tuple(texts), super().nli_features
        if len(key) <= _POOL // 2:
            return read(checkpoint, topic, key)
        return self.remember(key, lambda: read(checkpoint, topic, key))


@dataclass(frozen=True)
class Draw:
    table: pd.DataFrame
    """The posts as the store gives them to the statistics, with each one's `truth`."""
    labelled: np.ndarray
    """Rows of `table`, in the order in which they were labelled."""

    def opinion(self, design: str = "undeclared", group: pd.Series | None = None) -> Opinion:
        """The labels come in one file with this `design`. "app" is the Label page's audit and queue."""
        labels = self.table.iloc[self.labelled]
        labels = labels[["key"]].assign(label=labels["truth"], design=design, import_id=1, frame=1)
        if design == "app":
            labels["design"] = np.where(
                np.arange(len(labels)) < len(labels) // queue.AUDIT_EVERY, "random", "queue"
            )
        posts = Posts.of(self.table, "UTC", len(STANCES))
        if group is None:
            return Opinion.of(posts, labels)
        number, names = pd.factorize(group)
        return Opinion.of(posts.split(number[self._rows(posts)]), labels, tuple(names))

    def values(self, opinion: Opinion) -> np.ndarray:
        """The true value of each of the opinion's posts."""
        return VALUE[self.table["truth"].to_numpy()[self._rows(opinion.posts)]]

    def _rows(self, posts: Posts) -> np.ndarray:
        return pd.Index(self.table["key"]).get_indexer(posts.key)


class Corpus:
    def __init__(self, name: str, rows: pd.DataFrame, recipe: str = "auto") -> None:
        self.name, self.rows, self.recipe = name, rows.reset_index(drop=True), recipe
        self.truth = pd.Index(STANCES).get_indexer(self.rows["stance"])
        self.times = pd.to_datetime(self.rows["created_at"], utc=True).dt.tz_localize(None)
        self.day = (self.times - self.times.min().normalize()).dt.days.to_numpy()
        self.features = _Remembering(CACHE)

    def draw(self, design: str, labels: int, seed: int) -> Draw:
        """Labelled posts hold out-of-fold predictions, as in a workspace. Predictions are kept on disk."""
        file = PREDICTIONS / f"{self.name}, {design}, {labels}, {seed}.npz"
        if not file.exists():
            chosen = DESIGNS[design](self, labels, np.random.default_rng(seed))
            model, held_out = self.train(chosen, seed)
            probabilities = model.predict(self.rows, self.features).probabilities
            if held_out:
                probabilities[chosen] = held_out.probabilities
            PREDICTIONS.mkdir(parents=True, exist_ok=True)
            np.savez(file, chosen=chosen, probabilities=probabilities.astype(np.float32))
        with np.load(file) as saved:
            chosen, probabilities = saved["chosen"], saved["probabilities"]
        columns = dict(zip(PROBABILITIES, probabilities.T, strict=True))
        return Draw(self._unscored.assign(predicted=probabilities.argmax(1), **columns), chosen)

    def train(self, chosen: np.ndarray, seed: int = 0) -> Trained:
        others = self.rows.drop(chosen).sample(frac=1, random_state=seed).head(_POOL)
        task = Task(self.rows["target"][0], STANCES, self.rows.iloc[chosen], unlabelled=others, seed=seed)
        return train(get_recipe(self.recipe), task, self.features, ["text"])

    @cached_property
    def _unscored(self) -> pd.DataFrame:
        text, own_names = self.rows["text"], self.rows.index.to_series().astype("str")
        return pd.DataFrame(
            {
                "key": pd.util.hash_array(self.rows.index.to_numpy()),
                "created_at": self.times,
                "author": pd.util.hash_array(self.rows["author"].fillna(own_names).to_numpy()),
                "text": text_keys(text),
                "length": text.str.encode("utf-8").map(len),
                "is_retweet": text.str.startswith("RT @"),
                "arrival": 1,
                "truth": self.truth,
            }
        )


def _random(corpus: Corpus, labels: int, random: np.random.Generator) -> np.ndarray:
    return random.choice(len(corpus.rows), labels, replace=False)


def _by_class(corpus: Corpus, labels: int, random: np.random.Generator) -> np.ndarray:
    classes = (np.flatnonzero(corpus.truth == stance) for stance in range(len(STANCES)))
    return np.concatenate([random.permutation(rows)[: labels // len(STANCES)] for rows in classes])


def _first_week(corpus: Corpus, labels: int, random: np.random.Generator) -> np.ndarray:
    return random.choice(np.flatnonzero(corpus.day < 7), labels, replace=False)


def _first_rows(corpus: Corpus, labels: int, random: np.random.Generator) -> np.ndarray:
    """Posts in a row by date. So that draws differ, the run starts anywhere in the first tenth."""
    start = random.integers(len(corpus.rows) // 10)
    return corpus.times.argsort().to_numpy()[start : start + labels]


def _random_then_picked(corpus: Corpus, labels: int, random: np.random.Generator) -> np.ndarray:
    """Two thirds at random from the first half of the dates, and the rest "against" from the second."""
    early = corpus.day <= corpus.day.max() // 2
    pools = {2 * labels // 3: early, labels // 3: ~early & (corpus.truth == AGAINST)}
    return np.concatenate([random.permutation(np.flatnonzero(pool))[:size] for size, pool in pools.items()])


def _queue(corpus: Corpus, labels: int, random: np.random.Generator) -> np.ndarray:
    """The audit sample, then what the Label page's rule picks from a pool, refitting `_REFITS` times."""
    order, audits = random.permutation(len(corpus.rows)), labels // queue.AUDIT_EVERY
    pool, picked = order[-_POOL:], order[:0]
    for refit in range(1, _REFITS + 1):
        asked = np.concatenate([order[: audits * refit // _REFITS], picked])
        chances = corpus.train(asked).model.predict(corpus.rows.iloc[pool], corpus.features).probabilities
        left = ~np.isin(pool, picked)
        texts = (corpus.rows["text"][rows].tolist() for rows in (pool[left], asked))
        ranked = pool[left][query_order(chances[left], *texts)]
        picked = np.concatenate([picked, ranked[: (labels - audits) * refit // _REFITS - len(picked)]])
    return np.concatenate([order[:audits], picked])


DESIGNS: dict[str, Callable[[Corpus, int, np.random.Generator], np.ndarray]] = {
    "random": _random,
    "by class": _by_class,
    "first week": _first_week,
    "first rows": _first_rows,
    "random then picked": _random_then_picked,
    "queue": _queue,
}


def covid_cq(folder: Path) -> Corpus:
    return Corpus("COVID-CQ", corpora.covid_cq(folder))


def flat(folder: Path) -> Corpus:
    """COVID-CQ with its posts' dates shuffled, so that opinion does not change."""
    rows = corpora.covid_cq(folder)
    return Corpus("flat", rows.assign(created_at=np.random.default_rng(0).permutation(rows["created_at"])))


def one_class(folder: Path) -> Corpus:
    """COVID-CQ's posts in favor, and enough of the others to leave those at 95%."""
    rows = corpora.covid_cq(folder)
    favor = rows["stance"] == "favor"
    others = rows[~favor].sample(favor.sum() // 19, random_state=0)
    return Corpus("one class", pd.concat([rows[favor], others]))


def busy_account(folder: Path) -> Corpus:
    """COVID-CQ with 600 of its posts against moved to one account, on 18 April."""
    rows = corpora.covid_cq(folder)
    moved = rows[rows["stance"] == "against"].sample(600, random_state=0).index
    rows.loc[moved, ["author", "created_at"]] = "busy", "2020-04-18 12:00:00+00:00"
    return Corpus("busy account", rows)


def covid19_stance(folder: Path) -> list[Corpus]:
    """One corpus per target, with all its official splits together."""
    splits = [corpora.covid(folder, split) for split in ("train", "val", "test")]
    return [Corpus(target, pd.concat([split[target] for split in splits])) for target in splits[0]]


def unseen(folder: Path) -> list[Corpus]:
    """Two corpora on which no constant of the estimator was chosen."""
    columns = ["stance", "id", "created_at", "query", "author", "text"]
    moods = corpora.table(folder / "sentiment140" / "sample.csv", names=columns, encoding_errors="replace")
    moods = moods.assign(
        stance=moods["stance"].map({"4": "favor", "0": "against"}),
        created_at=pd.to_datetime(moods["created_at"], format="%a %b %d %H:%M:%S PDT %Y"),
        target="it",
    )
    vaccines = corpora.posts(folder / "vaxxstance_spanish" / "posts.csv")
    return [Corpus("VaxxStance, Spanish", vaccines, "lexical"), Corpus("Sentiment140", moods, "lexical")]


def airlines(folder: Path) -> Corpus:
    return Corpus("airlines", corpora.posts(folder / "airlines" / "posts.csv").assign(target="the airline"))
