"""TGA-Net (Allaway and McKeown 2020), a baseline of the CT-TN paper."""

from dataclasses import dataclass

from stance_core.features import hub
from stance_core.features.source import Features
from stance_core.models.channel import Learned
from stance_core.models.few_shot import learnable
from stance_core.models.recipes.neural import Neural
from stance_core.models.task import Task


@dataclass(frozen=True)
class TgaNet(Neural):
    encoding_seconds = 0.02

    epochs: int = 20
    batch_size: int = 64
    dropout: float = 0.35
    hidden: int = 401
    clusters: int = 197
    encoder: str = "google-bert/bert-base-cased"

    def seconds(self, learned: int, scored: int) -> float:
        return 0.0003 * self.epochs * learned + 0.0005 * (learned + scored)

    def learn(self, channel: str, task: Task, features: Features) -> Learned | None:
        from stance_core.models.neural.tga_net import learn_tga_net

        if not learnable(task):
            return None
        checkpoint = hub.locate(self.encoder)
        return Learned(learn_tga_net(task, features, checkpoint, self.clusters, self.hidden, self.schedule()))
