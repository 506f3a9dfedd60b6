"""The model of the data distillation paper (Miao, Last and Litvak 2020)."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from stance_core.features import hub
from stance_core.features.source import Features
from stance_core.models.channel import Learned
from stance_core.models.few_shot import learnable, training_posts
from stance_core.models.folds import FOLDS
from stance_core.models.recipes.neural import Neural
from stance_core.models.schedule import Schedule
from stance_core.models.task import Task

if TYPE_CHECKING:
    from stance_core.models.neural.dense import DenseChannel


@dataclass(frozen=True)
class FrozenBert(Neural):
    """The paper leaves open the epochs and the dense layer's width."""

    encoding_seconds = 0.02

    epochs: int = 60
    learning_rate: float = 1e-5
    student_epochs: int = 10
    hidden: int = 512
    encoder: str = "google-bert/bert-base-cased"

    def schedule(self) -> Schedule:
        return replace(super().schedule(), balanced=True)

    def seconds(self, learned: int, scored: int) -> float:
        return 0.00005 * FOLDS * self.epochs * learned + 0.0001 * scored

    def learn(self, channel: str, task: Task, features: Features) -> Learned | None:
        if not learnable(task):
            return None
        whole = self.fit(training_posts(task), task, features)
        if len(np.unique(task.folds)) == 1 and not task.usable_sources:
            return Learned(whole)
        held_out = np.zeros((len(task.labelled), len(task.classes)))
        for out, rest in task.without_each_fold():
            held_out[out] = self.fit(training_posts(rest), task, features).predict(
                task.labelled[out], features
            )
        return Learned(whole, held_out)

    def fit(self, posts: pd.DataFrame, task: Task, features: Features) -> "DenseChannel":
        """One network, on labelled `posts` of the task's classes."""
        from stance_core.models.neural.dense import DenseChannel

        blank = DenseChannel(hub.locate(self.encoder), self.hidden, len(task.classes), {})
        return blank.trained(posts, task.codes(posts), features, self.schedule(), task.seed)
