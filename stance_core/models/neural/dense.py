"""The data distillation paper's model: a dense layer and a softmax on a frozen BERT."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from torch import nn

from stance_core.features import frozen
from stance_core.features.cleaning import without_urls
from stance_core.features.hub import Checkpoint
from stance_core.features.source import Features
from stance_core.models.channel import Channel
from stance_core.models.neural import training
from stance_core.models.schedule import Schedule


@dataclass(frozen=True)
class DenseChannel(Channel):
    checkpoint: Checkpoint
    hidden: int
    classes: int
    weights: training.Weights
    """Empty until it is trained."""

    def predict(self, posts: pd.DataFrame, features: Features) -> np.ndarray:
        vectors = self._read(posts, features)
        return training.probabilities(self._network(vectors.shape[1]), {"input": vectors})

    def trained(
        self, posts: pd.DataFrame, truth: np.ndarray, features: Features, schedule: Schedule, seed: int
    ) -> "DenseChannel":
        """A copy that has gone on from this one's weights."""
        vectors = self._read(posts, features)
        network = training.fit(
            lambda: self._network(vectors.shape[1], schedule.dropout),
            {"input": vectors},
            truth,
            schedule,
            seed,
        )
        return replace(self, weights=training.weights_of(network))

    def with_neutral_band(self, high: float) -> "DenseChannel":
        """Add a third class: favor if P(favor) is over `high`, against if under 1 - `high`, else none.

        With z the log-odds of favor, the scores are z, -z and the log-odds of `high`: the largest wins.
        """
        mix = np.array([[1, -1], [-1, 1], [0, 0]], np.float32)
        band = np.array([0, 0, np.log(high / (1 - high))], np.float32)
        last = {"3.weight": mix @ self.weights["3.weight"], "3.bias": mix @ self.weights["3.bias"] + band}
        return replace(self, classes=3, weights=self.weights | last)

    def _read(self, posts: pd.DataFrame, features: Features) -> np.ndarray:
        return frozen.read(features.cache, self.checkpoint, posts["text"], clean=without_urls).post

    def _network(self, width: int, dropout: float = 0.0) -> nn.Module:
        network = nn.Sequential(
            nn.Linear(width, self.hidden),
            nn.ReLU(),
            nn.Dropout(dropout),
            nn.Linear(self.hidden, self.classes),
        )
        return training.restore(network, self.weights) if self.weights else network
