"""What the recipes that train a torch network share. It needs no torch itself."""

import math
from abc import abstractmethod
from dataclasses import dataclass, fields
from typing import Any

import pandas as pd

from stance_core.errors import InputError
from stance_core.features.source import Features
from stance_core.models.channel import Learned
from stance_core.models.recipes import Recipe
from stance_core.models.task import Task


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_size: int
    learning_rate: float
    dropout: float = 0.0
    """For the network to apply."""
    optimiser: str = "SGD"
    """A class of `torch.optim`, with its default settings."""
    decay: bool = False
    """Raise the learning rate over the first tenth of the steps, then lower it to zero."""
    balanced: bool = False
    """Weigh each class by its rarity."""

    def __post_init__(self) -> None:
        if not 0 < self.learning_rate < math.inf:
            raise InputError(f"The learning rate must be above 0; found {self.learning_rate}.")
        if not 0 <= self.dropout < 1:
            raise InputError(f"Dropout must be at least 0 and below 1; found {self.dropout}.")


@dataclass(frozen=True)
class Neural(Recipe):
    """A subclass gives these settings its paper's values."""

    epochs: int = 1
    batch_size: int = 32
    learning_rate: float = 1e-3
    dropout: float = 0.0

    optimiser, decay, balanced = "Adam", False, False

    def __post_init__(self) -> None:
        """Refuse a bad setting now, not after the runs before it."""
        self.schedule()
        for name, value in vars(self).items():
            if type(value) is int and value < 1:
                raise InputError(f"The setting {name} must be 1 or more; found {value}.")

    def schedule(self) -> Schedule:
        return Schedule(*(getattr(self, field.name) for field in fields(Schedule)))

    @abstractmethod
    def untrained(self, task: Task, features: Features) -> Any:
        """A `NeuralChannel`. Import it here, since pages import the recipes and must not wait for torch."""

    def learn(self, channel: str, task: Task, features: Features) -> Learned | None:
        return Learned(self.fit(task.training_posts, task, features)) if task.has_two_classes else None

    def fit(self, posts: pd.DataFrame, task: Task, features: Features) -> Any:
        """The channel, trained on labelled `posts` of the task's classes."""
        return self.untrained(task, features).trained(posts, task, features, self.schedule())
