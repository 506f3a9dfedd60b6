"""CT-TN's network channels: a classifier on the author's node2vec vector."""

import numpy as np
from torch import nn

from stance_core.features.source import Features
from stance_core.models.network import AccountChannel
from stance_core.models.neural import training
from stance_core.models.recipes.neural import Schedule
from stance_core.models.task import Task
from stance_core.vocabulary import NETWORK_CHANNELS


def learn_accounts(
    name: str, task: Task, features: Features, method: str, schedule: Schedule
) -> AccountChannel | None:
    """`None` unless labels of two classes reach the graph."""
    relation, end = NETWORK_CHANNELS[name]
    posts, accounts = task.training_posts, features.graph(relation).accounts[end]
    rows = accounts.get_indexer(posts["author"])
    truth = task.codes(posts)[rows >= 0]
    if len(np.unique(truth)) < 2:
        return None
    vectors = _standardised(features.embedding(relation, method)[end], rows[rows >= 0])

    def build() -> nn.Module:
        return nn.Sequential(nn.Dropout(schedule.dropout), nn.Linear(vectors.shape[1], len(task.classes)))

    network = training.fit(build, {"input": vectors[rows[rows >= 0]]}, truth, schedule, task.seed)
    return AccountChannel(accounts, training.probabilities(network, {"input": vectors}))


def _standardised(vectors: np.ndarray, learned: np.ndarray) -> np.ndarray:
    """Centred on the `learned` rows, and scaled so that their columns' mean variance is 1.

    Raw node2vec vectors are small and share a large mean. On those, the paper's few hundred steps of plain
    SGD end long before the classifier has converged, and it gives little but the commonest class.
    """
    centred = vectors - vectors[learned].mean(0, dtype=np.float32)
    return centred / max(np.sqrt(np.mean(centred[learned] ** 2)), 1e-3)
