"""A channel made of linear heads: its own, borrowed ones and a zero-shot one, weighed out of fold."""

from dataclasses import dataclass

import numpy as np

from stance_core.models.pooling import Trust, fit_pool
from stance_core.models.ridge import Linear


@dataclass(frozen=True)
class Head:
    view: str
    """The kind of features it reads."""
    linear: Linear
    held_out: np.ndarray
    """Its scores for the labelled posts, none of them from having seen that post's label."""
    trust: Trust


def stack(heads: list[Head], truth: np.ndarray, folds: np.ndarray) -> tuple[dict[str, Linear], np.ndarray]:
    """One function per view, whose outputs add up to the log-odds; and held-out probabilities."""
    scores, trust = np.stack([head.held_out for head in heads]), [head.trust for head in heads]
    held_out = np.zeros(scores.shape[1:])
    for fold in np.unique(folds):
        out = folds == fold
        held_out[out] = fit_pool(scores[:, ~out], truth[~out], trust)[0](scores[:, out])

    pool, _ = fit_pool(scores, truth, trust)
    merged = {heads[0].view: Linear(np.zeros_like(heads[0].linear.weights), pool.bias)}
    for head, weight in zip(heads, pool.weights, strict=True):
        part = head.linear * weight
        merged[head.view] = merged[head.view] + part if head.view in merged else part
    return merged, held_out
