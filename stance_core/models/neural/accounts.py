"""CT-TN's network channels: a classifier on the author's node2vec vector."""

import numpy as np
import torch
from torch import nn

from stance_core.features.source import Features
from stance_core.models.few_shot import training_posts
from stance_core.models.network import AccountChannel
from stance_core.models.neural import training
from stance_core.models.schedule import Schedule
from stance_core.models.task import Task
from stance_core.vocabulary import NETWORK_CHANNELS


class Dense(nn.Module):
    """Dropout and one dense layer."""

    def __init__(self, width: int, classes: int, dropout: float = 0.0) -> None:
        super().__init__()
        self.layers = nn.Sequential(nn.Dropout(dropout), nn.Linear(width, classes))

    def forward(self, vectors: torch.Tensor) -> torch.Tensor:
        return self.layers(vectors)


def learn_accounts(
    name: str, task: Task, features: Features, method: str, schedule: Schedule
) -> AccountChannel | None:
    """`None` unless labels of two classes reach the graph."""
    relation, end = NETWORK_CHANNELS[name]
    posts, accounts = training_posts(task), features.graph(relation).accounts[end]
    rows = accounts.get_indexer(posts["author"])
    truth = task.codes(posts)[rows >= 0]
    if len(np.unique(truth)) < 2:
        return None
    vectors = features.embedding(relation, method)[end]
    network = training.fit(
        lambda: Dense(vectors.shape[1], len(task.classes), schedule.dropout),
        {"vectors": vectors[rows[rows >= 0]]},
        truth,
        schedule,
        task.seed,
    )
    return AccountChannel(accounts, training.probabilities(network, {"vectors": vectors}))
