"""Words and networks: no download, any language."""

from dataclasses import dataclass

from stance_core.features.graph import check_method
from stance_core.features.source import Features
from stance_core.models.channel import Learned
from stance_core.models.machine import learn_machine, learn_student
from stance_core.models.network import learn_network
from stance_core.models.recipes import Recipe
from stance_core.models.task import Task
from stance_core.models.text import learn_text
from stance_core.models.zero_shot import POOL
from stance_core.vocabulary import CHANNELS, MACHINE_CHANNELS


@dataclass(frozen=True)
class Lexical(Recipe):
    channels = CHANNELS
    machine_channels = MACHINE_CHANNELS
    fusion = "learned"
    needs_labels = False
    unlabelled = POOL

    graph: str = "spectral"

    def __post_init__(self) -> None:
        check_method(self.graph)

    def learn(self, channel: str, task: Task, features: Features) -> Learned | None:
        if channel == "text":
            return self.learn_text(task, features)
        if channel == "machine":
            return learn_machine(task)
        if channel == "student":
            return learn_student(self, task, features)
        return learn_network(channel, task, features, self.graph)

    def learn_text(self, task: Task, features: Features) -> Learned:
        return learn_text(task, features, encoder=None)
