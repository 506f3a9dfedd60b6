"""Distillation as published: `frozen-bert`, from one of three first teachers."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from stance_core.errors import NotReadyError
from stance_core.features.source import Features
from stance_core.models.distillation.loop import DistillationStrategy, with_automatic
from stance_core.models.folds import overlap
from stance_core.models.fusion import Fusion
from stance_core.models.model import Model, Prediction
from stance_core.models.neural.dense import DenseChannel
from stance_core.models.recipes.frozen_bert import FrozenBert
from stance_core.models.task import Task
from stance_core.vocabulary import STANCES

# Over this probability of a positive sentiment a post is in favor; under 0.4 it is against; between, none.
POSITIVE = 0.6


@dataclass(frozen=True, eq=False)
class PaperStrategy(DistillationStrategy):
    """A student starts from its teacher's weights, and trains on the manual and all automatic labels."""

    most_iterations = 10

    recipe: FrozenBert
    borrowed: pd.DataFrame | None = None
    """Another set's labelled posts, to learn from in place of the target's."""
    sentiment: bool = False
    """Whether the `borrowed` posts' favor and against stand for a positive and a negative sentiment."""

    def without(self, posts: pd.DataFrame) -> DistillationStrategy | None:
        if self.borrowed is None:
            return self
        shared = overlap(self.borrowed, posts)
        if self.borrowed["stance"][~shared].nunique() < 2:
            raise NotReadyError(
                "The first teacher cannot be validated: its posts share their texts or authors with one fold "
                "of the target's labels. Choose another source, or label posts by more authors."
            )
        return replace(self, borrowed=self.borrowed[~shared]) if shared.any() else None

    def first_teacher(self, task: Task, features: Features) -> Model:
        if not self.sentiment:
            return _model(self.recipe.fit(self._manual(task), task, features), task)
        channel = self.recipe.fit(self._manual(task), replace(task, classes=STANCES[:2]), features)
        return _model(channel.with_neutral_band(POSITIVE) if "none" in task.classes else channel, task)

    def student(self, teachers: list[Model], automatic: Prediction, task: Task, features: Features) -> Model:
        teacher = teachers[-1].channels["text"]
        assert isinstance(teacher, DenseChannel)
        posts = with_automatic(self._manual(task), task, automatic.stances)
        schedule = replace(self.recipe.schedule(), epochs=self.recipe.student_epochs)
        return _model(teacher.trained(posts, task, features, schedule), task)

    def _manual(self, task: Task) -> pd.DataFrame:
        posts = task.labelled if self.borrowed is None else self.borrowed
        return posts[posts["stance"].isin(task.classes)]


def _model(channel: DenseChannel, task: Task) -> Model:
    return Model(task.classes, {"text": channel}, Fusion("mean", {"text": 1.0}, np.zeros(1), np.ones(1)))
