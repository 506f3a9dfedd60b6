"""The loop that every kind of teacher and student runs (Miao, Last and Litvak 2020)."""

import math
from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np
import pandas as pd

from stance_core.features.source import Features
from stance_core.models.model import Model, Prediction
from stance_core.models.task import Task

STEP = 500
"""How many new posts each teacher labels."""


class DistillationStrategy(ABC):
    """How to train the first teacher and each student."""

    most_iterations: ClassVar[int]
    patience: ClassVar[int] = 1
    """The loop stops after this many students in a row that fail to beat the best model so far."""

    def without(self, posts: pd.DataFrame) -> "DistillationStrategy | None":
        """The strategy for a run that will be judged on `posts`. `None` if the run on all labels will do."""
        return self

    @abstractmethod
    def first_teacher(self, task: Task, features: Features) -> Model: ...

    @abstractmethod
    def student(self, teachers: list[Model], automatic: Prediction, task: Task, features: Features) -> Model:
        """`automatic` is the predictions of the `teachers` (oldest first) for the first unlabelled posts."""


class Generations:
    """The first teacher (0) and the students of one run, each trained when it is first asked for."""

    def __init__(self, strategy: DistillationStrategy, task: Task, features: Features) -> None:
        self._strategy, self._task, self._features = strategy, task, features
        self._models = [strategy.first_teacher(task, features)]
        self._automatic: list[Prediction] = []
        self.last = min(strategy.most_iterations, math.ceil(len(task.unlabelled) / STEP))

    def __getitem__(self, iteration: int) -> Model:
        for start in range(len(self._automatic) * STEP, iteration * STEP, STEP):
            posts = self._task.unlabelled.iloc[start : start + STEP]
            self._automatic.append(self._models[-1].predict(posts, self._features))
            automatic = joined(self._automatic)
            self._models.append(self._strategy.student(self._models, automatic, self._task, self._features))
        return self._models[iteration]


def joined(predictions: list[Prediction]) -> Prediction:
    """One after another. A channel that some of the models lack abstains on their posts."""
    names = dict.fromkeys(name for prediction in predictions for name in prediction.parts)
    parts = {
        name: np.concatenate([p.parts.get(name, np.full_like(p.probabilities, np.nan)) for p in predictions])
        for name in names
    }
    return Prediction(predictions[0].classes, np.concatenate([p.probabilities for p in predictions]), parts)


def with_automatic(manual: pd.DataFrame, task: Task, stances: np.ndarray) -> pd.DataFrame:
    """The manual labels, then the task's first unlabelled posts with these stances."""
    automatic = task.unlabelled.head(len(stances)).assign(stance=stances)
    return pd.concat([manual, automatic], ignore_index=True).filter(["author", "text", "lang", "stance"])
