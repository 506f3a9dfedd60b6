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
from stance_core.models.channel import Channel
from stance_core.models.few_shot import training_posts
from stance_core.models.neural import training
from stance_core.models.schedule import Schedule
from stance_core.models.task import Task

# Ward's method takes time and memory in the square of its rows.
_CLUSTERED = 4000


class Network(nn.Module):
    def __init__(self, width: int, hidden: int, classes: int, dropout: float = 0.0) -> None:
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
class TgaNetChannel(Channel):
    topic: str
    classes: int
    hidden: int
    checkpoint: Checkpoint
    centroids: np.ndarray
    weights: training.Weights

    def predict(self, posts: pd.DataFrame, features: Features) -> np.ndarray:
        post, topic = _read(posts.assign(topic=self.topic), self.checkpoint, features)
        network = training.restore(Network(post.shape[1], self.hidden, self.classes), self.weights)
        return training.probabilities(network, _examples(post, topic, self.centroids))


def learn_tga_net(
    task: Task, features: Features, checkpoint: Checkpoint, clusters: int, hidden: int, schedule: Schedule
) -> TgaNetChannel:
    posts, classes = training_posts(task), len(task.classes)
    post, topic = _read(posts, checkpoint, features)
    points = np.random.default_rng(task.seed).permutation(_joined(post, topic))[:_CLUSTERED]
    cluster = AgglomerativeClustering(min(clusters, len(points)), linkage="ward").fit_predict(points)
    centroids = np.stack([points[cluster == number].mean(0) for number in np.unique(cluster)])
    network = training.fit(
        lambda: Network(post.shape[1], hidden, classes, schedule.dropout),
        _examples(post, topic, centroids),
        task.codes(posts),
        schedule,
        task.seed,
    )
    return TgaNetChannel(task.topic, classes, hidden, checkpoint, centroids, training.weights_of(network))


def _read(posts: pd.DataFrame, checkpoint: Checkpoint, features: Features) -> tuple[np.ndarray, np.ndarray]:
    """Each post's mean state, and the states of its topic's tokens."""
    by_topic = posts.groupby("topic", sort=False).indices
    states = [
        frozen.read(features.cache, checkpoint, posts["text"].iloc[rows], topic)
        for topic, rows in by_topic.items()
    ]
    order = np.argsort(np.concatenate(list(by_topic.values())))
    return np.concatenate([s.post for s in states])[order], np.concatenate([s.topic for s in states])[order]


def _joined(post: np.ndarray, topic: np.ndarray) -> np.ndarray:
    return np.hstack([post, topic.sum(1) / topic.any(2).sum(1, keepdims=True, dtype=np.float32).clip(1)])


def _examples(post: np.ndarray, topic: np.ndarray, centroids: np.ndarray) -> training.Examples:
    general = centroids[pairwise_distances_argmin(_joined(post, topic), centroids)]
    return {"post": post, "topic": topic, "general": general}
