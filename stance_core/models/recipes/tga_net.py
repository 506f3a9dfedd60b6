"""TGA-Net (Allaway and McKeown 2020), a baseline of the CT-TN paper."""

from dataclasses import dataclass

from stance_core.features import hub
from stance_core.features.source import Features
from stance_core.models.channel import Channel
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

    def untrained(self, task: Task, features: Features) -> Channel:
        from stance_core.models.neural.tga_net import TgaNetChannel, generalised_topics

        checkpoint = hub.locate(self.encoder)
        centroids = generalised_topics(task, features, checkpoint, self.clusters)
        return TgaNetChannel(task.topic, len(task.classes), self.hidden, checkpoint, centroids)
