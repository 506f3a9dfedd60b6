"""CrossNet (Xu et al. 2018), a baseline of the CT-TN paper."""

from dataclasses import dataclass
from pathlib import Path

from stance_core.errors import InputError
from stance_core.features import hub
from stance_core.features.source import Features
from stance_core.models.channel import Channel
from stance_core.models.recipes.neural import Neural
from stance_core.models.task import Task


@dataclass(frozen=True)
class CrossNet(Neural):
    epochs: int = 10
    dropout: float = 0.1
    hidden: int = 60
    encoder: str = "FacebookAI/roberta-base"
    """Its input embeddings are the word vectors, unless `glove` names a file."""
    glove: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.glove and not Path(self.glove).expanduser().is_file():
            raise InputError(f"The setting glove takes a file of word vectors; {self.glove} does not exist.")

    def download(self) -> None:
        if not self.glove:
            super().download()

    def seconds(self, learned: int, scored: int) -> float:
        return 0.002 * self.epochs * learned + 0.001 * scored

    def untrained(self, task: Task, features: Features) -> Channel:
        from stance_core.features.word_vectors import Glove, InputEmbeddings
        from stance_core.models.neural.crossnet import CrossNetChannel

        if self.glove:
            words = features.remember(("glove", self.glove), lambda: Glove.read(Path(self.glove)))
        else:
            words = InputEmbeddings(hub.locate(self.encoder))
        return CrossNetChannel(task.topic, len(task.classes), self.hidden, words)
