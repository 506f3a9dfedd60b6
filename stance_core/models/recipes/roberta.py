"""RoBERTa fine-tuned on (target, post), as Khiabani and Zubiaga (2023) set it."""

from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from stance_core.features import hub
from stance_core.features.source import Features
from stance_core.models.channel import Channel, Learned
from stance_core.models.few_shot import learnable, training_posts
from stance_core.models.recipes.neural import Neural
from stance_core.models.schedule import Schedule
from stance_core.models.task import Task

_tuned: WeakKeyDictionary[Task, dict[tuple, Channel]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Roberta(Neural):
    epochs: int = 40
    batch_size: int = 128
    learning_rate: float = 3e-5
    dropout: float = 0.2
    encoder: str = "FacebookAI/roberta-base"
    max_tokens: int = 128
    decay: bool = False

    def schedule(self) -> Schedule:
        return replace(super().schedule(), optimiser="AdamW", decay=self.decay)

    @property
    def shared_work(self) -> tuple[str, int, Schedule]:
        return self.encoder, self.max_tokens, self.schedule()

    def seconds(self, learned: int, scored: int) -> float:
        return 5 + self.epochs * learned * (0.06 + 0.3 / self.batch_size) + 0.02 * scored

    def learn(self, channel: str, task: Task, features: Features) -> Learned | None:
        from stance_core.models.neural.fine_tuned import FineTuned, fine_tune

        if not learnable(task):
            return None
        checkpoint, posts, classes = hub.locate(self.encoder), training_posts(task), len(task.classes)
        tuned = _tuned.setdefault(task, {})
        if self.shared_work not in tuned:
            weights = fine_tune(
                posts, task.codes(posts), classes, checkpoint, self.max_tokens, self.schedule(), task.seed
            )
            tuned[self.shared_work] = FineTuned(task.topic, classes, checkpoint, self.max_tokens, weights)
        return Learned(tuned[self.shared_work])
