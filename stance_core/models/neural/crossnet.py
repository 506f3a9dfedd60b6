"""CrossNet (Xu et al. 2018): a BiLSTM over the post, conditioned on one over the target, and attention."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from torch import nn

from stance_core.features.source import Features
from stance_core.features.word_vectors import WordVectors
from stance_core.models.neural.training import Examples, NeuralChannel


class Network(nn.Module):
    """Word number 0 is padding. The word vectors are not trained."""

    vectors: torch.Tensor

    def __init__(self, vectors: np.ndarray, hidden: int, classes: int, dropout: float) -> None:
        super().__init__()
        self.register_buffer("vectors", torch.from_numpy(vectors), persistent=False)
        # One LSTM per direction: on a CPU, torch runs packed bidirectional ones several times slower.
        self.over_topic, self.over_post = (
            nn.ModuleList(nn.LSTM(vectors.shape[1], hidden, batch_first=True) for _ in range(2))
            for _ in range(2)
        )
        self.dropout = nn.Dropout(dropout)
        self.attention = nn.Sequential(nn.Linear(2 * hidden, hidden), nn.ReLU(), nn.Linear(hidden, 1))
        self.head = nn.Sequential(
            nn.Linear(2 * hidden, hidden), nn.ReLU(), nn.Dropout(dropout), nn.Linear(hidden, classes)
        )

    def forward(self, text: torch.Tensor, topic: torch.Tensor) -> torch.Tensor:
        words, about = self.dropout(self.vectors[text]), self.vectors[topic]
        onward = self.over_post[0](words, _last_state(self.over_topic[0], about, topic))[0]
        start = _last_state(self.over_topic[1], _reverse(about, topic), topic)
        backward = _reverse(self.over_post[1](_reverse(words, text), start)[0], text)
        states = self.dropout(torch.cat([onward, backward], -1))
        attention = self.attention(states).masked_fill(text[..., None] == 0, -torch.inf).softmax(1)
        return self.head((attention * states).sum(1))


@dataclass(frozen=True)
class CrossNetChannel(NeuralChannel):
    hidden: int
    words: WordVectors

    def examples(self, posts: pd.DataFrame, features: Features) -> Examples:
        return {name: self.words.numbers(posts[name].tolist()) for name in ("text", "topic")}

    def build(self, examples: Examples, dropout: float) -> nn.Module:
        return Network(self.words.table(), self.hidden, self.classes, dropout)


def _reverse(states: torch.Tensor, numbers: torch.Tensor) -> torch.Tensor:
    """Each row's words back to front, with the padding still last."""
    places = (numbers > 0).sum(1, keepdim=True) - 1 - torch.arange(numbers.shape[1], device=numbers.device)
    return states[torch.arange(len(states), device=states.device)[:, None], places]


def _last_state(lstm: nn.Module, words: torch.Tensor, numbers: torch.Tensor) -> tuple[torch.Tensor, ...]:
    lengths = (numbers > 0).sum(1).cpu()
    return lstm(nn.utils.rnn.pack_padded_sequence(words, lengths, batch_first=True, enforce_sorted=False))[1]
