"""The model of the data distillation paper (Miao, Last and Litvak 2020)."""

from dataclasses import dataclass

from stance_core.features import hub
from stance_core.features.source import Features
from stance_core.models.channel import Channel
from stance_core.models.folds import FOLDS
from stance_core.models.recipes.neural import Neural
from stance_core.models.task import Task


@dataclass(frozen=True)
class FrozenBert(Neural):
    """The paper leaves open the epochs and the dense layer's width."""

    encoding_seconds = 0.02
    balanced = True
    retrains_per_fold = True

    epochs: int = 60
    learning_rate: float = 1e-5
    student_epochs: int = 10
    hidden: int = 512
    encoder: str = "google-bert/bert-base-cased"

    def seconds(self, learned: int, scored: int) -> float:
        return 0.00005 * FOLDS * self.epochs * learned + 0.0001 * scored

    def untrained(self, task: Task, features: Features) -> Channel:
        from stance_core.models.neural.dense import DenseChannel

        return DenseChannel(task.topic, len(task.classes), hub.locate(self.encoder), self.hidden)
