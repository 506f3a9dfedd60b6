"""Each post's chance of each stance, given the predictions and a sample of labels (docs/statistics.md)."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from stance_core.opinion.context import context
from stance_core.opinion.labels import Labels
from stance_core.opinion.posts import UNKNOWN, VALUE, Posts, totals
from stance_core.opinion.regression import MULTIPLES, chances, effect_scale, regress, variance_posterior
from stance_core.opinion.sample import Sample, adjusted_shares, picked_nearby, unsampled

# Priors as (mean, standard deviation), and standard deviations of effects, all on the scale of log-odds.
_SLOPE, _CONTEXT, _BIAS = (1.0, 0.35), (0.7, 0.3), 1.0
_GROUP, _WEEKS, _CELL, _DRIFT = 0.3, 0.1, 0.06, 0.6
_GROUP_CONTEXT = 0.5  # a model that can tell a post's group from its words needs less of the group's context
_AUTHOR, _BUSY_AUTHOR, _BUSY_POSTS = 0.7, 2.0, 100
_TILT = 1.3  # a model that learned from picked labels takes their dates' subjects for their stance
# On the scale of net: the assumed error of an uncorrected week or group, and the same tilt.
_UNMEASURED, _UNMEASURED_TILT = 0.1, 0.5
_KNOT_DAYS, _MOST_KNOTS = 7, 40
_MOST_LABELS = 10_000  # more would cost time and add nothing
# How the log-odds of favor and against move with a lean towards favor, and with an equal one away from none.
_TO_FAVOR, _FROM_NONE = np.array([1.0, -1.0])[:, None, None], np.full((2, 1, 1), np.sqrt(3))


@dataclass(frozen=True)
class ErrorModel:
    """How far independent standard normal errors move the log-odds: a column per error."""

    of_slope: np.ndarray
    of_cells: np.ndarray
    """2 (favor, against) by cells by errors."""
    of_authors: np.ndarray
    """Towards favor: a row per prolific author. These three share their errors."""
    local: sparse.csr_array
    """Towards favor: a row per cell, and a column per error of one cell or a few."""


@dataclass(frozen=True)
class PostEstimates:
    shares: np.ndarray
    """What each post adds to favor and to against."""
    chances: np.ndarray
    """The same, as far as errors go: for a prediction taken at face value, even odds."""
    errors: ErrorModel
    corrected: bool
    """Whether labels measured the errors. If not, their sizes are assumed."""


def counted(labels: Labels, sample: Sample) -> PostEstimates:
    """Labels and predictions at face value."""
    cells = labels.posts.cells
    stance = labels.known if labels.all_known else labels.stance
    shares = _indicators(stance)
    doubt = np.where((labels.label == UNKNOWN) & (not labels.all_known), np.float32(0.5), shares)
    scored, noise = _count_scored(labels)
    if (waiting := stance == UNKNOWN).any():
        speaks = np.where(cells.repeat(scored > 0), labels.model_only, ~waiting)
        means = cells.sum(shares * speaks) / cells.sum(speaks).clip(1)
        shares = np.where(waiting, cells.repeat(means), shares)

    # Where nothing is scored, the unlabelled posts could say anything.
    size = np.where(scored > 0, _UNMEASURED, 1.0)[:, None]
    tilt = _UNMEASURED_TILT * picked_nearby(labels.posts, sample)[:, None]
    effects = _TO_FAVOR * np.hstack([size * _weeks(cells.day), size * _groups(labels.posts), tilt])
    errors = ErrorModel(
        np.zeros(effects.shape[2]),
        effects,
        np.zeros((labels.posts.prolific.max(initial=-1) + 1, effects.shape[2])),
        sparse.diags_array(np.hypot(noise, size[:, 0] / 2), format="csr"),
    )
    return PostEstimates(shares, doubt, errors, corrected=False)


def calibrated(labels: Labels, sample: Sample) -> PostEstimates:
    posts, rows = labels.posts, np.concatenate([sample.rows, sample.queued])
    rows = rows[:: 1 + len(rows) // _MOST_LABELS]
    classes, label = len(posts.probabilities), labels.label[rows]
    weeks, author_sd = _weeks(posts.cells.day), _prolific_sd(posts)
    of_cells = _cell_terms(posts, weeks)
    by_author = _TO_FAVOR * (posts.prolific[rows, None] == np.arange(len(author_sd))) * author_sd
    design = np.concatenate([posts.log_odds[:, rows, None], of_cells[:, posts.cell[rows]], by_author], axis=2)
    fitted, covariance = _fit(design, label, classes, weeks.shape[1])
    lean, cell_sd = _cell_effects(posts, rows, chances(design @ fitted, classes), label)

    slope, of_terms, authors = np.split(fitted, [1, 1 + of_cells.shape[2]])
    offset, unseen = of_cells @ of_terms + _TO_FAVOR[:, 0] * lean, _drift(labels, sample, weeks)
    if sample.by_class:
        shift, root = _prior_correction(labels, rows)
        offset += shift[:, None]
        unseen = np.concatenate([unseen, np.repeat(root[:, None], len(lean), axis=1)], axis=2)
    shares = _predict(labels, slope[0], offset, authors * author_sd)

    # A root of the posterior covariance, with room for the errors that the labels cannot show.
    root = np.pad(np.linalg.cholesky(covariance), ((0, 0), (0, unseen.shape[2])))
    slope_root, terms_root, authors_root = np.split(root, [1, 1 + of_cells.shape[2]])
    cell_errors = of_cells @ terms_root
    cell_errors[..., len(fitted) :] = unseen
    own = sparse.diags_array(np.hypot(cell_sd, _count_scored(labels)[1]))
    local = sparse.hstack([own, context(posts).errors], format="csr")
    errors = ErrorModel(slope_root[0], cell_errors, author_sd[:, None] * authors_root, local)
    return PostEstimates(shares, shares, errors, corrected=True)


def author_effect_sd(posts: np.ndarray) -> np.ndarray:
    """Of the error that an author's posts share: the more there are, the more alike they are taken to be."""
    return (posts > 1) * (_AUTHOR + (_BUSY_AUTHOR - _AUTHOR) * posts / (posts + _BUSY_POSTS))


def _prolific_sd(posts: Posts) -> np.ndarray:
    return author_effect_sd(np.bincount(posts.prolific[posts.prolific >= 0]))


def _cell_terms(posts: Posts, weeks: np.ndarray) -> np.ndarray:
    """2 by cells by terms: the context; the weeks; then biases, overall and by group."""
    biases = np.hstack([np.full((len(weeks), 1), _BIAS), _GROUP * _groups(posts)])
    favor, against = context(posts).shift[..., None] / 2
    leans = [_TO_FAVOR * (favor - against), np.stack([favor + against] * 2)]
    by_group = _GROUP_CONTEXT * context(posts).of_group[:, None]
    terms = [*leans, _TO_FAVOR * np.hstack([_WEEKS * weeks, by_group, biases])]
    if len(posts.probabilities) == 3:
        terms.append(_FROM_NONE * np.hstack([biases, _WEEKS * weeks]))
    return np.concatenate(terms, axis=2)


def _fit(design: np.ndarray, label: np.ndarray, classes: int, knots: int) -> tuple[np.ndarray, np.ndarray]:
    """The posterior of the coefficients, with the scale of the weeks' effects set by empirical Bayes."""
    prior = np.array([_SLOPE, _CONTEXT, _CONTEXT, *[(0, 1)] * (design.shape[2] - 3)])
    weeks = slice(3, 3 + knots)
    fitted, covariance = regress(design, label, prior, classes)
    prior[weeks, 1] = effect_scale(fitted, covariance, weeks)
    return regress(design, label, prior, classes, start=fitted)


def _cell_effects(
    posts: Posts, rows: np.ndarray, fitted: np.ndarray, label: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The mean and standard deviation of each cell's own lean, whose usual size the labels also tell."""
    expected = fitted[0] - fitted[1]
    parts = np.stack([VALUE[label] - expected, fitted.sum(0) - expected**2])
    score, information = totals(posts.cell[rows], parts, len(posts.cells))
    variances = np.square(_CELL * MULTIPLES)
    given_each = 1 / (1 / variances[:, None] + information)
    variance = variance_posterior(variances, score, information) @ given_each
    return variance * score, np.sqrt(variance)


def _predict(labels: Labels, slope: float, offset: np.ndarray, authors: np.ndarray) -> np.ndarray:
    """Posts are scored in random order, so one that waits gets the mean of the scored ones of its cell."""
    posts, cells = labels.posts, labels.posts.cells
    log_odds = np.float32(slope) * posts.log_odds + cells.repeat(offset.astype(np.float32))
    prolific = np.flatnonzero(posts.prolific >= 0)
    log_odds[:, prolific] += _TO_FAVOR[:, 0] * authors[posts.prolific[prolific]]
    shares = chances(log_odds, len(posts.probabilities))
    if (waiting := posts.predicted == UNKNOWN).any():
        sums, scored = cells.sum(shares * labels.model_only), cells.sum(labels.model_only)
        means = np.where(scored > 0, sums / scored.clip(1), sums.sum(1, keepdims=True) / scored.sum())
        shares = np.where(waiting, cells.repeat(means), shares)
    known = np.flatnonzero(labels.known != UNKNOWN)
    shares[:, known] = _indicators(labels.known[known])
    return shares


def _count_scored(labels: Labels) -> tuple[np.ndarray, np.ndarray]:
    """Each cell's posts with only a prediction, and the error of letting them stand for unscored ones."""
    cells = labels.posts.cells
    scored, unknown = cells.sum(labels.model_only), cells.sum(labels.known == UNKNOWN)
    return scored, (1 - scored / unknown.clip(1)) / np.sqrt(scored.clip(1))


def _drift(labels: Labels, sample: Sample, weeks: np.ndarray) -> np.ndarray:
    """The errors on posts outside the sample: one by week, one lasting, and the tilt of picked labels."""
    shapes = np.hstack([weeks, np.ones((len(weeks), 1))]) * _DRIFT / np.sqrt(2)
    tilt = _TILT * picked_nearby(labels.posts, sample)[:, None]
    shapes = np.hstack([shapes, tilt]) * unsampled(labels, sample)[:, None]
    return np.concatenate([_TO_FAVOR * shapes, _FROM_NONE * shapes], axis=2)


def _prior_correction(labels: Labels, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For labels drawn by class: the shift of log-odds to the true shares, and a root of its covariance."""
    shares, covariance = adjusted_shares(labels, rows)
    drawn = (np.bincount(labels.label[rows], minlength=len(shares)) + 1) / len(rows)
    over_none = np.eye(2, len(shares)) - (np.arange(len(shares)) == 2)
    variance, axes = np.linalg.eigh(covariance)
    return over_none @ np.log(shares / drawn), over_none / shares @ (axes * np.sqrt(variance.clip(0)))


def _indicators(stance: np.ndarray) -> np.ndarray:
    return np.stack([stance == 0, stance == 1]).astype(np.float32)


def _groups(posts: Posts) -> np.ndarray:
    """Cells by groups; with one group, no column."""
    group = posts.cells.group
    return (group[:, None] == np.arange(group.max() + 1 if group.any() else 0)).astype(float)


def _weeks(day: np.ndarray) -> np.ndarray:
    """Overlapping bumps over time, whose random sum is a smooth curve of variance 1."""
    # A long gap counts as two steps between knots, so that one stray date does not stretch them all.
    time = np.diff(day, prepend=day[:1]).clip(max=2 * _KNOT_DAYS).cumsum()
    span = time.max(initial=0)
    step = max(_KNOT_DAYS, span / _MOST_KNOTS)
    bumps = np.exp(-np.square(time[:, None] / step - np.arange(-1, span / step + 2)))
    return bumps / np.linalg.norm(bumps, axis=1, keepdims=True)
