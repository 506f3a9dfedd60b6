"""Baselines that ignore the text."""

import hashlib
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stance_core.features.source import Features
from stance_core.models.channel import Channel, Learned
from stance_core.models.recipes import Recipe
from stance_core.models.task import Task


@dataclass(frozen=True)
class Majority(Recipe):
    """The commonest class among the target's labels or, if it has none, its sources'."""

    retrains_per_fold = True

    def seconds(self, learned: int, scored: int) -> float:
        return 0.01

    def learn(self, channel: str, task: Task, features: Features) -> Learned | None:
        counts = task.class_counts + 1
        return Learned(Constant(counts / counts.sum())) if task.class_counts.any() else None


@dataclass(frozen=True)
class Random(Recipe):
    needs_labels = False

    def seconds(self, learned: int, scored: int) -> float:
        return 0.01

    def learn(self, channel: str, task: Task, features: Features) -> Learned:
        chance = RandomChannel(len(task.classes), task.seed)
        return Learned(chance, chance.predict(task.labelled, features))


@dataclass(frozen=True)
class Constant(Channel):
    probabilities: np.ndarray

    def predict(self, posts: pd.DataFrame, features: Features) -> np.ndarray:
        return np.tile(self.probabilities, (len(posts), 1))


@dataclass(frozen=True)
class RandomChannel(Channel):
    """Every class is equally likely to win. A text gets the same draw in whichever batch it comes."""

    classes: int
    seed: int

    def predict(self, posts: pd.DataFrame, features: Features) -> np.ndarray:
        digests = (hashlib.shake_128(f"{self.seed} {text}".encode()) for text in posts["text"])
        draws = np.frombuffer(b"".join(d.digest(4 * self.classes) for d in digests), "<u4")
        chances = draws.reshape(-1, self.classes) + 1.0
        return chances / chances.sum(1, keepdims=True)
