"""The loop that every kind of teacher and student runs (Miao, Last and Litvak 2020)."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import ClassVar

import numpy as np
import pandas as pd

from stance_core.features.source import Features
from stance_core.models.model import Model, Prediction
from stance_core.models.task import Task

STEP = 500
"""How many new posts each teacher labels."""


class School(ABC):
    """A first teacher, and a way to train its students."""

    most_iterations: ClassVar[int]
    patience: ClassVar[int] = 1
    """The loop stops after this many students in a row that fail to beat the best model so far."""

    @property
    def reads_labels(self) -> bool:
        """Whether it learns from the target's own labels."""
        return True

    @abstractmethod
    def first_teacher(self, task: Task, features: Features) -> Model: ...

    @abstractmethod
    def student(self, teachers: list[Model], automatic: Prediction, task: Task, features: Features) -> Model:
        """`automatic` is what the `teachers`, oldest first, said of the task's first unlabelled posts."""

    def generations(self, task: Task, features: Features) -> Iterator[Model]:
        """The first teacher, then each student, trained only when asked for."""
        teachers, said = [self.first_teacher(task, features)], []
        yield teachers[0]
        for start in range(0, len(task.unlabelled), STEP)[: self.most_iterations]:
            said.append(teachers[-1].predict(task.unlabelled.iloc[start : start + STEP], features))
            teachers.append(self.student(teachers, joined(said), task, features))
            yield teachers[-1]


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
    return pd.concat(
        [posts[["author", "text", "stance"]] for posts in (manual, automatic)], ignore_index=True
    )
