"""TGA-Net (Allaway and McKeown 2020): attention over the topic's tokens, steered by a generalised topic."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import pairwise_distances_argmin
from torch import nn

from stance_core.features import frozen
from stance_core.features.hub import Checkpoint
from stance_core.features.source import Features
from stance_core.models.neural.training import Examples, NeuralChannel
from stance_core.models.task import Task, by_topic

# Ward's method takes time and memory in the square of its rows.
_CLUSTERED = 4000


class Network(nn.Module):
    def __init__(self, width: int, hidden: int, classes: int, dropout: float) -> None:
        super().__init__()
        self.query = nn.Linear(2 * width, width, bias=False)
        self.head = nn.Sequential(
            nn.Dropout(dropout), nn.Linear(2 * width, hidden), nn.Tanh(), nn.Linear(hidden, classes)
        )

    def forward(self, post: torch.Tensor, topic: torch.Tensor, general: torch.Tensor) -> torch.Tensor:
        attended = nn.functional.scaled_dot_product_attention(
            self.query(general)[:, None], topic, topic, attn_mask=topic.any(-1)[:, None]
        )
        return self.head(torch.cat([post, attended[:, 0]], -1))


@dataclass(frozen=True)
class TgaNetChannel(NeuralChannel):
    hidden: int
    checkpoint: Checkpoint
    centroids: np.ndarray

    def examples(self, posts: pd.DataFrame, features: Features) -> Examples:
        post, topic = _states(posts, self.checkpoint, features)
        general = self.centroids[pairwise_distances_argmin(_joined(post, topic), self.centroids)]
        return {"post": post, "topic": topic, "general": general}

    def build(self, examples: Examples, dropout: float) -> nn.Module:
        return Network(len(examples["post"][0]), self.hidden, self.classes, dropout)


def generalised_topics(task: Task, features: Features, checkpoint: Checkpoint, clusters: int) -> np.ndarray:
    """The centroids of the training posts' clusters."""
    points = _joined(*_states(task.training_posts, checkpoint, features))
    points = np.random.default_rng(task.seed).permutation(points)[:_CLUSTERED]
    cluster = AgglomerativeClustering(min(clusters, len(points)), linkage="ward").fit_predict(points)
    return np.stack([points[cluster == number].mean(0) for number in np.unique(cluster)])


def _states(posts: pd.DataFrame, checkpoint: Checkpoint, features: Features) -> tuple[np.ndarray, np.ndarray]:
    """Each post's mean state, and the states of its topic's tokens."""
    states = [frozen.read(features.cache, checkpoint, texts, topic) for topic, texts in by_topic(posts)]
    return np.concatenate([post for post, _ in states]), np.concatenate([topic for _, topic in states])


def _joined(post: np.ndarray, topic: np.ndarray) -> np.ndarray:
    return np.hstack([post, topic.sum(1) / topic.any(2).sum(1, keepdims=True, dtype=np.float32).clip(1)])
