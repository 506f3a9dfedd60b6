"""A corpus whose every stance is known, as a user would see it: a few labels, and `auto`'s predictions."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import corpora
from benchmarks.harness import CACHE
from stance_core.features.hub import Checkpoint
from stance_core.features.nli import NliFeatures
from stance_core.features.source import Features
from stance_core.models import queue
from stance_core.models.active_learning import query_order
from stance_core.models.model import Trained, train
from stance_core.models.recipes import get_recipe
from stance_core.models.task import Task
from stance_core.opinion.posts import UNKNOWN, Posts
from stance_core.store.timeline import AUDIT, QUEUE
from stance_core.vocabulary import PROBABILITIES, STANCES

FILE = 1  # the import that brings a draw's labels
_POOL, _REFITS = 1500, 8


class _Remembering(Features):
    def nli_features(self, checkpoint: Checkpoint, topic: str, texts: Iterable[str]) -> NliFeatures:
        key, read = tuple(texts), super().nli_features
        if len(key) <= _POOL // 2:
            return read(checkpoint, topic, key)
        return self.remember(key, lambda: read(checkpoint, topic, key))


@dataclass(frozen=True)
class Draw:
    posts: Posts
    truth: np.ndarray


class Corpus:
    def __init__(self, rows: pd.DataFrame) -> None:
        self.rows = rows.reset_index(drop=True)
        self.truth = pd.Index(STANCES).get_indexer(self.rows["stance"])
        self.times = pd.to_datetime(self.rows["created_at"], utc=True).dt.tz_localize(None)
        self.features = _Remembering(CACHE)

    def draw(self, design: str, labels: int, seed: int, as_file: bool = True) -> Draw:
        """Labelled posts hold out-of-fold predictions, as in a workspace.

        Unless `as_file`, the labels are known to come from the Label page's audit and queue.
        """
        chosen, probabilities = self.features.remember(
            (design, labels, seed), lambda: self._label(design, labels, np.random.default_rng(seed))
        )
        label = np.full(len(self.rows), UNKNOWN)
        label[chosen] = self.truth[chosen]
        source = np.full(len(self.rows), FILE if as_file else QUEUE)
        if not as_file:
            source[chosen[: labels // queue.AUDIT_EVERY]] = AUDIT
        table = self._unlabelled.assign(label=label, source=source, predicted=probabilities.argmax(1))
        table[list(PROBABILITIES)] = probabilities
        return Draw(Posts.of(table, "UTC", len(STANCES)), self.truth)

    def train(self, chosen: np.ndarray) -> Trained:
        task = Task(self.rows["target"][0], STANCES, self.rows.iloc[chosen])
        return train(get_recipe("auto"), task, self.features, ["text"])

    def _label(self, design: str, labels: int, random: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        chosen = DESIGNS[design](self, labels, random)
        model, held_out = self.train(chosen)
        probabilities = model.predict(self.rows, self.features).probabilities
        assert held_out
        probabilities[chosen] = held_out.probabilities
        return chosen, probabilities

    @cached_property
    def _unlabelled(self) -> pd.DataFrame:
        text, own_names = self.rows["text"], self.rows.index.to_series().astype("str")
        return pd.DataFrame(
            {
                "key": self.rows.index,
                "created_at": self.times,
                "author": self.rows["author"].fillna(own_names),
                "text": text,
                "length": text.str.encode("utf-8").map(len),
                "is_retweet": text.str.startswith("RT @"),
            }
        )


def _random(corpus: Corpus, labels: int, random: np.random.Generator) -> np.ndarray:
    return random.choice(len(corpus.rows), labels, replace=False)


def _balanced(corpus: Corpus, labels: int, random: np.random.Generator) -> np.ndarray:
    classes = (np.flatnonzero(corpus.truth == stance) for stance in range(len(STANCES)))
    return np.concatenate([random.permutation(rows)[: labels // len(STANCES)] for rows in classes])


def _first_week(corpus: Corpus, labels: int, random: np.random.Generator) -> np.ndarray:
    early = corpus.times < corpus.times.min().normalize() + pd.Timedelta(days=7)
    return random.choice(np.flatnonzero(early), labels, replace=False)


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
    "balanced": _balanced,
    "first week": _first_week,
    "queue": _queue,
}


def covid_cq(folder: Path) -> Corpus:
    return Corpus(corpora.covid_cq(folder))


def covid19_stance(folder: Path) -> list[Corpus]:
    """One corpus per target, with all its official splits together."""
    splits = [corpora.covid(folder, split) for split in ("train", "val", "test")]
    return [Corpus(pd.concat([split[target] for split in splits])) for target in splits[0]]
