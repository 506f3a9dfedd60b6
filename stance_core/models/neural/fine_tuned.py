"""A pretrained transformer fine-tuned on (target, post): CT-TN's text channel and its RoBERTa baseline."""

from dataclasses import dataclass
from typing import Any, cast

import numpy as np
import pandas as pd
import torch
from torch import nn

from stance_core.features import runtime
from stance_core.features.cleaning import for_encoder
from stance_core.features.hub import Checkpoint
from stance_core.features.source import Features
from stance_core.models.neural.training import Examples, NeuralChannel, outputs


class Classifier(nn.Module):
    def __init__(self, encoder: Any, classes: int, dropout: float) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        self.encoder = encoder
        self.head = nn.Sequential(
            nn.Dropout(dropout),
            nn.Linear(width, width),
            nn.Tanh(),
            nn.Dropout(dropout),
            nn.Linear(width, classes),
        )

    def first_token(self, **tokens: torch.Tensor) -> torch.Tensor:
        return self.encoder(**tokens).last_hidden_state[:, 0]

    def forward(self, **tokens: torch.Tensor) -> torch.Tensor:
        return self.head(self.first_token(**tokens))


@dataclass(frozen=True)
class FineTuned(NeuralChannel):
    checkpoint: Checkpoint
    max_tokens: int

    half_precision = True

    def examples(self, posts: pd.DataFrame, features: Features) -> Examples:
        tokenizer = runtime.load_tokenizer(self.checkpoint)
        texts = [for_encoder(text) for text in posts["text"]]
        longest = min(self.max_tokens, tokenizer.model_max_length)
        return dict(tokenizer(posts["topic"].tolist(), texts, truncation=True, max_length=longest))

    def build(self, examples: Examples, dropout: float) -> nn.Module:
        return Classifier(runtime.load_model(self.checkpoint, dtype=torch.float32), self.classes, dropout)

    def vectors(self, posts: pd.DataFrame, features: Features) -> np.ndarray:
        """What the head reads, for posts that each name their `topic`."""
        examples = self.examples(posts, features)
        return outputs(cast(Classifier, self.network(examples)).first_token, examples)
