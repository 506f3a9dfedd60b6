"""Weighing several opinions on a post into calibrated probabilities, from few labels or none."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

# Rare classes count for more, by this power of their rarity: 0 serves accuracy and 1 serves recall.
BALANCE = 0.5
_BIAS_SPREAD = 0.3


@dataclass(frozen=True)
class Trust:
    """The weight an opinion gets with no labels, and how far labels are expected to move it."""

    weight: float
    spread: float
    may_invert: bool = False
    """The camp that favors one target may oppose the next, so a borrowed head's weight may go negative."""


@dataclass(frozen=True)
class Pool:
    """Probabilities are the softmax of the weighted sum of the opinions' class scores."""

    weights: np.ndarray
    bias: np.ndarray

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        """`scores` is (opinions, posts, classes), with zeros where an opinion abstains."""
        return softmax(np.tensordot(self.weights, scores, 1) + self.bias, axis=1)


def fit_pool(scores: np.ndarray, truth: np.ndarray, trust: Sequence[Trust]) -> tuple[Pool, float]:
    """The most probable pool given the labels, and its negative log-posterior."""
    count, _, classes = scores.shape
    prior = np.array([t.weight for t in trust] + [0.0] * classes)
    spread = np.array([t.spread for t in trust] + [_BIAS_SPREAD] * classes)
    if not len(truth):
        return Pool(prior[:count], prior[count:]), 0.0
    importance = np.bincount(truth)[truth] ** -BALANCE
    importance = (importance / importance.mean())[:, None]
    onehot = np.eye(classes)[truth]

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        log_p = log_softmax(np.tensordot(values[:count], scores, 1) + values[count:], axis=1)
        error, moved = importance * (np.exp(log_p) - onehot), (values - prior) / spread
        gradient = np.concatenate([np.tensordot(scores, error, 2), error.sum(0)]) + moved / spread
        return moved @ moved / 2 - (importance * onehot * log_p).sum(), gradient

    bounds = [(None if t.may_invert else 0, None) for t in trust] + [(None, None)] * classes
    best = minimize(loss, prior, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-5})
    return Pool(best.x[:count], best.x[count:]), best.fun
