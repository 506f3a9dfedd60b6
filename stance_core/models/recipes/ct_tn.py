"""CT-TN (Khiabani and Zubiaga 2023): fine-tuned RoBERTa and a node2vec classifier per network vote."""

from dataclasses import dataclass

from stance_core.errors import check_choice
from stance_core.features.graph import check_method
from stance_core.features.source import Features
from stance_core.models.channel import Learned
from stance_core.models.recipes.neural import Schedule
from stance_core.models.recipes.roberta import Roberta
from stance_core.models.task import Task
from stance_core.vocabulary import NETWORK_CHANNELS


@dataclass(frozen=True)
class CtTn(Roberta):
    fusion = "vote"

    networks: str = "followers,friends,likes"
    graph: str = "node2vec"
    network_epochs: int = 100
    network_batch_size: int = 128
    network_learning_rate: float = 1e-2

    def __post_init__(self) -> None:
        super().__post_init__()
        self.network_schedule()
        check_method(self.graph)
        for network in self.channels[1:]:
            check_choice("network", network, NETWORK_CHANNELS)

    @property
    def channels(self) -> tuple[str, ...]:  # type: ignore[override]
        return ("text", *dict.fromkeys(self.networks.lower().replace(",", " ").split()))

    def network_schedule(self) -> Schedule:
        return Schedule(
            self.network_epochs, self.network_batch_size, self.network_learning_rate, self.dropout
        )

    def seconds(self, learned: int, scored: int) -> float:
        steps = self.network_epochs * (1 + learned / self.network_batch_size)
        return super().seconds(learned, scored) + 0.002 * steps * len(self.channels[1:])

    def learn(self, channel: str, task: Task, features: Features) -> Learned | None:
        from stance_core.models.neural.accounts import learn_accounts

        if channel == "text":
            return super().learn(channel, task, features)
        learned = learn_accounts(channel, task, features, self.graph, self.network_schedule())
        return Learned(learned) if learned else None
