"""A pretrained transformer fine-tuned on (target, post): CT-TN's text channel and its RoBERTa baseline."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import nn
from transformers import AutoModel

from stance_core.features import runtime
from stance_core.features.cleaning import for_encoder
from stance_core.features.hub import Checkpoint
from stance_core.features.source import Features
from stance_core.models.channel import Channel
from stance_core.models.neural import training
from stance_core.models.schedule import Schedule


class Classifier(nn.Module):
    def __init__(self, encoder: Any, classes: int, dropout: float = 0.0) -> None:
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
class FineTuned(Channel):
    topic: str
    classes: int
    checkpoint: Checkpoint
    max_tokens: int
    weights: training.Weights

    def predict(self, posts: pd.DataFrame, features: Features) -> np.ndarray:
        tokenizer, network = self._loaded
        return training.probabilities(
            network, _pairs(tokenizer, posts.assign(topic=self.topic), self.max_tokens)
        )

    def vectors(self, posts: pd.DataFrame) -> np.ndarray:
        """What the head reads, for posts that each name their `topic`."""
        tokenizer, network = self._loaded
        return training.outputs(network.first_token, _pairs(tokenizer, posts, self.max_tokens))

    @cached_property
    def _loaded(self) -> tuple[Any, Classifier]:
        tokenizer, encoder = runtime.load(self.checkpoint, AutoModel)
        return tokenizer, training.restore(Classifier(encoder, self.classes).to(encoder.dtype), self.weights)


def fine_tune(
    posts: pd.DataFrame,
    truth: np.ndarray,
    classes: int,
    checkpoint: Checkpoint,
    max_tokens: int,
    schedule: Schedule,
    seed: int,
) -> training.Weights:
    """In half precision, which halves the model's file."""
    tokenizer, encoder = runtime.load(checkpoint, AutoModel, torch.float32)
    network = training.fit(
        lambda: Classifier(encoder, classes, schedule.dropout),
        _pairs(tokenizer, posts, max_tokens),
        truth,
        schedule,
        seed,
        mixed=True,
    )
    return training.weights_of(network, torch.float16)


def _pairs(tokenizer: Any, posts: pd.DataFrame, max_tokens: int) -> training.Examples:
    texts = [for_encoder(text) for text in posts["text"]]
    longest = min(max_tokens, tokenizer.model_max_length)
    return dict(tokenizer(posts["topic"].tolist(), texts, truncation=True, max_length=longest))
