"""Each post's expected stance: a multinomial regression of labels on predictions (docs/statistics.md)."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax

from stance_core.opinion.posts import UNKNOWN, VALUE, Posts, totals
from stance_core.opinion.sample import Sample

# Priors as (mean, standard deviation), and standard deviations of effects, all on the scale of log-odds.
_SLOPE, _CONTEXT, _BIAS = (1.0, 0.35), (0.7, 0.3), (0.0, 0.6)
_GROUP, _WEEKS, _DAY, _DRIFT = 0.25, 0.12, 0.08, 0.25
_KNOT_DAYS, _MOST_KNOTS, _DRIFT_DAYS = 7, 40, 7
_MOST_LABELS = 20_000  # more would cost memory and add nothing
# The sizes of the weeks' and the days' effects are learned too: these multiples, with a log-normal prior.
_STEPS = np.linspace(-3, 3, 13)
_MULTIPLES = np.exp(0.7 * _STEPS)
_softmax = partial(softmax, axis=0)
_RIDGE = 0.02  # keeps the context of a model that barely tells the classes apart from blowing up


@dataclass(frozen=True)
class ErrorModel:
    """Independent standard normal errors, and how far each moves each post's expected value."""

    cell: np.ndarray
    """A number for each post's group and day."""
    variance: np.ndarray
    """Of each post's value about its expectation; also how fast that moves with the log-odds of its cell."""
    gradient: np.ndarray
    """Of each post's expected value: a row per coefficient of the regression."""
    of_coefficients: np.ndarray
    of_cells: np.ndarray
    """These two have a row per coefficient or cell, and a column per error that all posts share."""
    of_own_cell: np.ndarray

    def shared(self, weights: sparse.csr_array) -> sparse.csr_array:
        """The effect of each error of calibration on weighted sums of posts: a row per sum."""
        posts = np.arange(len(self.cell) + 1)
        cells = weights @ sparse.csr_array((self.variance, self.cell, posts))
        coefficients = np.column_stack([weights @ row for row in self.gradient])
        common = coefficients @ self.of_coefficients + cells @ self.of_cells
        return sparse.hstack([sparse.csr_array(common), cells * self.of_own_cell], format="csr")


@dataclass(frozen=True)
class PostEstimates:
    value: np.ndarray
    """Each post's expected value, from -1 to 1. NaN if it has neither label nor prediction."""
    errors: ErrorModel | None
    """`None` if the labels cannot say how wrong the model is."""


def counted(posts: Posts) -> PostEstimates:
    """Labels and predictions at face value."""
    return PostEstimates(_values(posts.known if posts.all_known else posts.stance), None)


def calibrated(posts: Posts, sample: Sample) -> PostEstimates:
    rows = np.concatenate([sample.rows, sample.queued])
    rows, value = rows[:: 1 + len(rows) // _MOST_LABELS], VALUE[: len(posts.probabilities), None]
    cell, cells = pd.factorize(posts.day.astype(np.int64) * 1024 + posts.group, sort=True)
    day, group = np.divmod(cells, 1024)
    terms, weeks, label = _terms(posts, cell, day, group), _weeks(day), posts.label[rows]
    effects = np.hstack([_WEEKS * weeks, np.eye(group.max() + 1)[group] * (_GROUP if group.any() else 0)])
    design = np.stack([np.broadcast_to(term, terms[0].shape)[:, rows] for term in terms], axis=-1)
    design = np.concatenate([design, value[..., None] * effects[cell[rows]]], axis=-1)
    fitted, covariance = _fit(design, label, slice(len(terms), len(terms) + weeks.shape[1]))
    offset, own_sd = _day_effects(_softmax(design @ fitted), label, cell[rows], len(cells))

    fixed, random = np.split(fitted, [len(terms)])
    if sample.shares is not None:
        fixed[2:] += np.log(sample.shares * len(rows) / (np.bincount(label, minlength=len(value)) + 1))
    expected, variance, gradient = _predict(posts, terms, fixed, (offset + effects @ random)[cell])

    # Two errors that no label can see: drift far from any label, and the true mix of labels drawn by class.
    drift = _DRIFT * weeks * _remoteness(day, posts.day[rows])[:, None]
    mix = np.full((len(cells), 1), sample.net_spread / max(variance[posts.model_only].mean(), 0.05))
    of_fixed, of_random = np.split(np.linalg.cholesky(covariance), [len(terms)])
    loadings = np.pad(of_fixed, ((0, 0), (0, drift.shape[1] + 1))), np.c_[effects @ of_random, drift, mix]
    return PostEstimates(expected, ErrorModel(cell, variance, gradient, *loadings, own_sd))


def _terms(posts: Posts, cell: np.ndarray, day: np.ndarray, group: np.ndarray) -> list[np.ndarray]:
    """The covariates (log-probability, context, a bias per class), each broadcastable to classes by posts."""
    classes = len(posts.probabilities)
    probabilities = np.where(posts.predicted == UNKNOWN, np.float32(1 / classes), posts.probabilities)
    context = _context(posts, probabilities, cell, day, group).astype(np.float32)
    return [np.log(probabilities.clip(1e-3)), context[:, cell], *np.eye(classes, dtype=np.float32)[..., None]]


def _fit(design: np.ndarray, label: np.ndarray, weeks: slice) -> tuple[np.ndarray, np.ndarray]:
    """The posterior of the coefficients, with the scale of the weeks' effects set by empirical Bayes."""
    prior = np.array([_SLOPE, _CONTEXT, *[_BIAS] * len(design), *[(0, 1)] * (design.shape[2] - weeks.start)])
    prior[weeks, 1] = _scale(*_regress(design, label, prior), weeks)
    return _regress(design, label, prior)


def _predict(posts: Posts, terms: list[np.ndarray], fixed: np.ndarray, offset: np.ndarray) -> tuple:
    """Each post's expected value, its variance, and its gradient in the fixed coefficients."""
    value = VALUE[: len(terms[0]), None]
    scores = (c * term for c, term in zip(fixed.astype(np.float32), terms, strict=True))
    chances = _softmax(sum(scores, value * offset.astype(np.float32)))
    expected = (value * chances).sum(0)
    pull = chances * (value - expected) * posts.model_only
    gradient = np.stack([(pull * term).sum(0) for term in terms])
    return np.where(posts.model_only, expected, _values(posts.known)), (value * pull).sum(0), gradient


def _values(stance: np.ndarray) -> np.ndarray:
    return np.where(stance == UNKNOWN, np.float32("nan"), VALUE[stance])


def _context(
    posts: Posts, probabilities: np.ndarray, cell: np.ndarray, day: np.ndarray, group: np.ndarray
) -> np.ndarray:
    """For each cell, the change of log-odds that would explain its mean prediction as a shift of priors."""
    # Copies of a text are one piece of evidence.
    weight = (posts.predicted != UNKNOWN) / posts.copies.astype(np.float32)
    count, sums = np.bincount(cell, weight), totals(cell, probabilities * weight)
    means = sums / count.clip(1e-9)
    within = (probabilities * weight).astype(float) @ probabilities.T - sums @ means.T
    within /= max(count.sum() - count.clip(max=1).sum(), 1)

    # The group's, the week's and the day's own part, each shrunk by the share of it that is sampling noise.
    overall, noise = sums.sum(1, keepdims=True) / count.sum(), within.trace() + 1e-6
    shift = np.zeros_like(sums)
    for level in (group, (day + 3) // 7, day, np.arange(len(day))):
        codes = pd.factorize(level)[0]
        size = np.bincount(codes, count)
        excess = totals(codes, sums - count * (overall + shift))
        seen = (np.square(excess).sum(0) / size.clip(1e-9)).sum()
        signal = max(seen - noise * np.count_nonzero(size), 0) / size.sum()
        shift += (excess * signal / (size * signal + noise))[:, codes]
    return np.linalg.solve(within + _RIDGE * np.eye(len(within)), shift)


def _weeks(day: np.ndarray) -> np.ndarray:
    """Overlapping bumps over time, whose random sum is a smooth curve of variance 1."""
    rank = np.unique(day, return_inverse=True)[1]
    # A long gap counts as two steps between knots, so that one stray date does not stretch them all.
    time = np.diff(np.unique(day), prepend=day.min()).clip(max=2 * _KNOT_DAYS).cumsum()[rank]
    step = max(_KNOT_DAYS, time.max() / _MOST_KNOTS)
    bumps = np.exp(-np.square(time[:, None] / step - np.arange(-1, time.max() / step + 2)))
    return bumps / np.linalg.norm(bumps, axis=1, keepdims=True)


def _remoteness(day: np.ndarray, labelled: np.ndarray) -> np.ndarray:
    """0 on a day with a label, rising towards 1 with the distance from the nearest."""
    marks = np.unique(labelled)
    after = np.searchsorted(marks, day)
    nearest = np.minimum(*(np.abs(day - marks.take(after - side, mode="clip")) for side in (0, 1)))
    return np.sqrt(1 - np.exp(-nearest / _DRIFT_DAYS))


def _regress(design: np.ndarray, label: np.ndarray, prior: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The posterior's mode and covariance, by Newton's method. `design` is classes by labels by terms."""
    mean, precision = prior[:, 0], prior[:, 1] ** -2
    observed, flat = design[label, np.arange(len(label))].sum(0), design.reshape(-1, len(mean))
    fitted = np.zeros(len(mean))
    for _ in range(50):
        weighted = design * _softmax(design @ fitted)[..., None]
        expected = weighted.sum(0)
        curvature = flat.T @ weighted.reshape(flat.shape) - expected.T @ expected + np.diag(precision)
        step = np.linalg.solve(curvature, observed - expected.sum(0) - precision * (fitted - mean))
        fitted += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-4:
            break
    return fitted, np.linalg.inv(curvature)


def _scale(fitted: np.ndarray, covariance: np.ndarray, effects: slice) -> float:
    """The standard deviation of some effects, from their posterior under a standard normal prior."""
    variance, axes = np.linalg.eigh(covariance[effects, effects])
    information, score = (1 / variance - 1).clip(0), axes.T @ fitted[effects] / variance
    variances = np.square(_MULTIPLES)
    return float(np.sqrt(_variance_posterior(variances, score, information) @ variances))


def _variance_posterior(variances: np.ndarray, score: np.ndarray, information: np.ndarray) -> np.ndarray:
    """The posterior of each candidate variance of independent effects, given what the labels say of each."""
    gain = variances[:, None] * information
    evidence = (variances[:, None] * score**2 / (1 + gain) - np.log1p(gain)).sum(1)
    return _softmax((evidence - _STEPS**2) / 2)


def _day_effects(
    chances: np.ndarray, label: np.ndarray, cell: np.ndarray, cells: int
) -> tuple[np.ndarray, np.ndarray]:
    """The mean and standard deviation of each cell's own error, whose usual size the labels also tell."""
    value = VALUE[: len(chances)]
    expected = value @ chances
    residual, information = totals(
        cell, np.stack([value[label] - expected, value**2 @ chances - expected**2]), cells
    )
    variances = np.square(_DAY * _MULTIPLES)
    variance = _variance_posterior(variances, residual, information) @ (
        1 / (1 / variances[:, None] + information)
    )
    return variance * residual, np.sqrt(variance)
