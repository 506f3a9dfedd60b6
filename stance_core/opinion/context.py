"""How the predictions of each day and group lean: the shift of class priors that would explain them."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
import pandas as pd
from cachetools import cached
from scipy import sparse

from stance_core.opinion.dates import period_of
from stance_core.opinion.posts import UNKNOWN, VALUE, Posts, totals

_RIDGE = 0.02  # bounds the shifts of a model that barely tells the classes apart


@dataclass(frozen=True)
class Context:
    shift: np.ndarray
    """Of the log-odds of favor and of against: a column per cell."""
    of_group: np.ndarray
    """The part of the shift towards favor that the cell's whole group has."""
    errors: sparse.csr_array
    """Of the shift towards favor: a row per cell and a column per independent error."""


@cached(WeakKeyDictionary(), key=lambda posts: posts)
def context(posts: Posts) -> Context:
    cells, probabilities = posts.cells, posts.probabilities
    # The copies of a text are one piece of evidence, and so are an author's posts of one day.
    weight = np.minimum(posts.daily_vote, 1 / posts.text.size) * (posts.predicted != UNKNOWN)
    weighted = probabilities * weight
    count, sums = cells.sum(weight).astype(float), cells.sum(weighted).astype(float)
    products = np.array([[(row * other).sum(dtype=float) for other in probabilities] for row in weighted])
    within = (products - sums @ (sums / count.clip(1e-9)).T) / max(count.sum() - count.clip(max=1).sum(), 1)

    noise = max(within.trace(), 0) + 1e-6
    levels = (cells.group, period_of(cells.day, "week")[0] * 1024 + cells.group, np.arange(len(cells)))
    excess, errors = _shrink(sums - count * sums.sum(1, keepdims=True) / count.sum(), count, levels, noise)
    inverse = np.linalg.inv(within + _RIDGE * np.eye(len(within)))
    shift, towards_favor = inverse @ excess, inverse @ VALUE[: len(within)] / 2
    scale = np.sqrt(max(towards_favor @ within @ towards_favor, 0) / noise)
    of_group = np.bincount(cells.group, towards_favor @ excess * count) / np.bincount(
        cells.group, count
    ).clip(1e-9)
    return Context(shift[:2] - shift[2] if len(shift) == 3 else shift, of_group[cells.group], errors * scale)


def _shrink(
    sums: np.ndarray, count: np.ndarray, levels: tuple[np.ndarray, ...], noise: float
) -> tuple[np.ndarray, sparse.csr_array]:
    """Empirical-Bayes means of the cells, and their errors, with a random effect for each nested level."""
    means, errors = np.zeros_like(sums), sparse.csr_array((len(count), 0))
    for level in levels:
        codes = pd.factorize(level)[0]
        size, excess = np.bincount(codes, count), totals(codes, sums - count * means)
        seen = (np.square(excess).sum(0) / size.clip(1e-9)).sum()
        signal = max(seen - noise * np.count_nonzero(size), 0) / size.sum()
        gain = (signal / (size * signal + noise))[codes]
        means += gain * excess[:, codes]
        own = sparse.csr_array((np.sqrt(gain * noise), (np.arange(len(codes)), codes)))
        errors = sparse.hstack([errors * (1 - gain * size[codes])[:, None], own], format="csr")
    return means, errors
