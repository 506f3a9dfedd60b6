"""What each post's stance is expected to be, given the predictions and a sample of labels.

A Bayesian multinomial regression of the labels on the model's log-probabilities and on the post's *context*:
how the predictions of its day and group lean. A day on which the model sees more support has more of it among
the doubtful posts too. The labels say how much more, between none (the mean probability would be right) and
all that a pure shift of priors implies (expectation maximisation would be). Random effects for the group, the
weeks and the day allow for errors that posts share. The posterior is Laplace's approximation.
"""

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
class Errors:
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
class Belief:
    value: np.ndarray
    """Each post's expected value, from -1 to 1. NaN if it has neither label nor prediction."""
    errors: Errors | None
    """`None` if the labels cannot say how wrong the model is."""


def counted(posts: Posts) -> Belief:
    """Labels and predictions at face value."""
    return Belief(_values(posts.known if posts.all_known else posts.stance), None)


def calibrated(posts: Posts, sample: Sample) -> Belief:
    classes, rows = len(posts.probabilities), np.concatenate([sample.rows, sample.queued])
    rows, value = rows[:: 1 + len(rows) // _MOST_LABELS], VALUE[:classes, None]
    cell, cells = pd.factorize(posts.day.astype(np.int64) * 1024 + posts.group, sort=True)
    day, group = np.divmod(cells, 1024)
    probabilities = np.where(posts.predicted == UNKNOWN, np.float32(1 / classes), posts.probabilities)

    # Each term is a matrix of classes by posts, or one that broadcasts to it.
    context = _context(posts, probabilities, cell, day, group).astype(np.float32)
    terms = [
        np.log(probabilities.clip(1e-3)),
        context[:, cell],
        *np.eye(classes, dtype=np.float32)[..., None],
    ]
    weeks = _weeks(day)
    groups = np.eye(group.max() + 1)[group] * (_GROUP if group.any() else 0)
    effects = np.hstack([_WEEKS * weeks, groups])
    prior = np.array([_SLOPE, _CONTEXT, *[_BIAS] * classes, *[(0, 1)] * effects.shape[1]])
    design = np.concatenate(
        [
            np.stack([np.broadcast_to(term, probabilities.shape)[:, rows] for term in terms], axis=-1),
            value[..., None] * effects[cell[rows]],
        ],
        axis=-1,
    )
    of_weeks = slice(len(terms), len(terms) + weeks.shape[1])
    prior[of_weeks, 1] = _scale(*_regress(design, posts.label[rows], prior), of_weeks)
    fitted, covariance = _regress(design, posts.label[rows], prior)
    lean, own_spread = _day_effects(_softmax(design @ fitted), posts.label[rows], cell[rows], len(cells))

    coefficients = fitted[: len(terms)].astype(np.float32)
    if sample.shares is not None:
        drawn = (np.bincount(posts.label[rows], minlength=classes) + 1) / len(rows)
        coefficients[-classes:] += np.log(sample.shares / drawn)
    lean = (lean + effects @ fitted[len(terms) :]).astype(np.float32)
    chances = _softmax(sum((c * t for c, t in zip(coefficients, terms, strict=True)), value * lean[cell]))
    expected = (value * chances).sum(0)
    pull = chances * (value - expected) * posts.guessed
    variance = (value * pull).sum(0)

    # Two errors that no label can see: drift far from any label, and the true mix of labels drawn by class.
    drift = _DRIFT * weeks * _remoteness(day, posts.day[rows])[:, None]
    mix = np.full((len(cells), 1), sample.net_spread / max(variance[posts.guessed].mean(), 0.05))
    root = np.linalg.cholesky(covariance)
    errors = Errors(
        cell,
        variance,
        gradient=np.stack([(pull * term).sum(0) for term in terms]),
        of_coefficients=np.pad(root[: len(terms)], ((0, 0), (0, drift.shape[1] + 1))),
        of_cells=np.hstack([effects @ root[len(terms) :], drift, mix]),
        of_own_cell=own_spread,
    )
    return Belief(np.where(posts.guessed, expected, _values(posts.known)), errors)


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
    return float(np.sqrt(_odds(variances, score, information) @ variances))


def _odds(variances: np.ndarray, score: np.ndarray, information: np.ndarray) -> np.ndarray:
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
    variance = _odds(variances, residual, information) @ (1 / (1 / variances[:, None] + information))
    return variance * residual, np.sqrt(variance)
