"""RoBERTa fine-tuned on (target, post), as Khiabani and Zubiaga (2023) set it."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

from stance_core.features import hub
from stance_core.features.source import Features
from stance_core.models.channel import Channel, Learned
from stance_core.models.recipes.neural import Neural, Schedule
from stance_core.models.task import Task

_tuned: WeakKeyDictionary[Task, dict[tuple, Learned | None]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Roberta(Neural):
    optimiser = "AdamW"

    epochs: int = 40
    batch_size: int = 128
    learning_rate: float = 3e-5
    dropout: float = 0.2
    encoder: str = "FacebookAI/roberta-base"
    max_tokens: int = 128
    decay: bool = False

    @property
    def shared_work(self) -> tuple[str, int, Schedule]:
        return self.encoder, self.max_tokens, self.schedule()

    def seconds(self, learned: int, scored: int) -> float:
        return 5 + self.epochs * learned * (0.06 + 0.3 / self.batch_size) + 0.02 * scored

    def untrained(self, task: Task, features: Features) -> Channel:
        from stance_core.models.neural.fine_tuned import FineTuned

        return FineTuned(task.topic, len(task.classes), hub.locate(self.encoder), self.max_tokens)

    def learn(self, channel: str, task: Task, features: Features) -> Learned | None:
        tuned = _tuned.setdefault(task, {})
        if self.shared_work not in tuned:
            tuned[self.shared_work] = super().learn(channel, task, features)
        return tuned[self.shared_work]
