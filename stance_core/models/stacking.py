"""Stacking: a multinomial regression, with a normal prior, on the out-of-fold scores of predictors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from stance_core.errors import StanceError
from stance_core.models.folds import FOLDS, nested
from stance_core.models.ridge import Linear, Matrix

# Rare classes count for more, by this power of their rarity: 0 serves accuracy and 1 serves recall.
BALANCE = 0.5
_BIAS_SD = 0.3


@dataclass(frozen=True)
class WeightPrior:
    """A normal prior on one predictor's weight. With no labels the weight is its mean."""

    mean: float
    sd: float
    may_be_negative: bool = False
    """For a source target's head: those who favor one target may oppose the next."""


@dataclass(frozen=True)
class Pool:
    """Probabilities are the softmax of the weighted sum of the predictors' class scores."""

    weights: np.ndarray
    bias: np.ndarray

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        """`scores` is (predictors, posts, classes), with zeros where a predictor abstains."""
        return softmax(np.tensordot(self.weights, scores, 1) + self.bias, axis=1)


def fit_pool(scores: np.ndarray, truth: np.ndarray, priors: Sequence[WeightPrior]) -> tuple[Pool, float]:
    """The maximum a posteriori pool, and its negative log-posterior."""
    count, _, classes = scores.shape
    mean = np.array([prior.mean for prior in priors] + [0.0] * classes)
    sd = np.array([prior.sd for prior in priors] + [_BIAS_SD] * classes)
    if not len(truth):
        return Pool(mean[:count], mean[count:]), 0.0
    importance = np.bincount(truth)[truth] ** -BALANCE
    importance = (importance / importance.mean())[:, None]
    onehot = np.eye(classes)[truth]

    def loss(values: np.ndarray) -> tuple[float, np.ndarray]:
        log_p = log_softmax(np.tensordot(values[:count], scores, 1) + values[count:], axis=1)
        error, z = importance * (np.exp(log_p) - onehot), (values - mean) / sd
        gradient = np.concatenate([np.tensordot(scores, error, 2), error.sum(0)]) + z / sd
        return z @ z / 2 - (importance * onehot * log_p).sum(), gradient

    bounds = [(None if prior.may_be_negative else 0, None) for prior in priors] + [(None, None)] * classes
    best = minimize(loss, mean, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-5})
    if not best.success:
        raise StanceError(f"The heads' weights did not converge ({best.message}). Try another seed.")
    return Pool(best.x[:count], best.x[count:]), best.fun


@dataclass(frozen=True)
class Head:
    view: str
    """The kind of features it reads."""
    linear: Linear
    scores: np.ndarray
    """For the labelled posts, as `Ridge.cross_fit` gives them; or (posts, 1, classes) if it used no label."""
    prior: WeightPrior


def logits(heads: dict[str, Linear], views: Mapping[str, Matrix]) -> np.ndarray:
    return np.sum([head(views[view]) for view, head in heads.items()], axis=0)


def stack(
    heads: list[Head], truth: np.ndarray, folds: np.ndarray
) -> tuple[dict[str, Linear], np.ndarray, np.ndarray]:
    """One function per view, whose outputs add up to the log-odds; then `held_out` and `by_fold`."""
    plain, *without = np.stack([nested(head.scores, folds) for head in heads], axis=1)
    priors = [head.prior for head in heads]
    held_out, by_fold = np.zeros(plain.shape[1:]), np.zeros((FOLDS, *plain.shape[1:]))
    for fold, unseen in enumerate(without):
        out = folds == fold
        held_out[out] = fit_pool(plain[:, ~out], truth[~out], priors)[0](plain[:, out])
        by_fold[fold] = fit_pool(unseen[:, ~out], truth[~out], priors)[0](unseen)

    pool, _ = fit_pool(plain, truth, priors)
    merged = {heads[0].view: Linear(np.zeros_like(heads[0].linear.weights), pool.bias)}
    for head, weight in zip(heads, pool.weights, strict=True):
        part = head.linear * weight
        merged[head.view] = merged[head.view] + part if head.view in merged else part
    return merged, held_out, by_fold
