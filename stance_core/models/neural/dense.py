"""The data distillation paper's model: a dense layer and a softmax on a frozen BERT."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from torch import nn

from stance_core.features import frozen
from stance_core.features.cleaning import without_urls
from stance_core.features.hub import Checkpoint
from stance_core.features.source import Features
from stance_core.models.neural.training import Examples, NeuralChannel


@dataclass(frozen=True)
class DenseChannel(NeuralChannel):
    """It reads the post alone, without the topic."""

    checkpoint: Checkpoint
    hidden: int

    def examples(self, posts: pd.DataFrame, features: Features) -> Examples:
        return {"input": frozen.read(features.cache, self.checkpoint, posts["text"], clean=without_urls)[0]}

    def build(self, examples: Examples, dropout: float) -> nn.Module:
        first, last = nn.Linear(len(examples["input"][0]), self.hidden), nn.Linear(self.hidden, self.classes)
        return nn.Sequential(first, nn.ReLU(), nn.Dropout(dropout), last)

    def with_neutral_band(self, high: float) -> "DenseChannel":
        """Add a third class: favor if P(favor) is over `high`, against if under 1 - `high`, else none.

        With z the log-odds of favor, the scores are z, -z and the log-odds of `high`: the largest wins.
        """
        mix = np.array([[1, -1], [-1, 1], [0, 0]], np.float32)
        band = np.array([0, 0, np.log(high / (1 - high))], np.float32)
        last = {"3.weight": mix @ self.weights["3.weight"], "3.bias": mix @ self.weights["3.bias"] + band}
        return replace(self, classes=3, weights=self.weights | last)
