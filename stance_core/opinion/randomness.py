"""Whether imported labels with no declared design look like a random sample, date by date."""

from typing import NamedTuple

import numpy as np

from stance_core.opinion.labels import Labels
from stance_core.opinion.posts import totals

# Why labels were set aside, each following a number of them.
ELSEWHERE = "from weeks with no unlabelled posts"
UNLIKE = "unlike a random sample of their dates"

NEARBY_DAYS = 3
_SMALL_FILE, _BORROWED_POSTS = 50, 5
_MOST_BLOCKS = 30  # of dates, whose every run is tested
_RUN_FIRST, _RUN_END = np.triu_indices(_MOST_BLOCKS + 1, 1)
_LONG_RUN, _RUN_CHANCE = 30, 1e-4
_SHORTEST_RUN = 10  # labels
# In standard errors. The run of all dates is one test, and the others are hundreds.
_THRESHOLDS = np.where(_RUN_END - _RUN_FIRST == _MOST_BLOCKS, 3.8, 4.6)
# Standard deviations of the differences that random labels show too, because their predictions are held out.
PROBABILITY_NOISE, _CONFIDENCE_NOISE, _LENGTH_NOISE, _CLASS_NOISE = 0.012, 0.03, 0.06, 0.1


class _Gaps(NamedTuple):
    """How each labelled post differs from the unlabelled ones of its day."""

    values: np.ndarray
    """Rows: each class's probability, the model's confidence, the length, and each class as the label."""
    weight: np.ndarray
    inflation: np.ndarray
    """Of a gap's variance, by the error of the unlabelled posts' mean."""
    allowance: np.ndarray
    """For each row, the standard deviation of the mean gap that random labels have too."""


def check_files(labels: Labels, rows: np.ndarray, file: np.ndarray) -> np.ndarray:
    """For each label, why it does not count as random; empty if it does. Small files are checked together."""
    why = np.full(len(rows), "", object)
    batch = np.where(np.bincount(file.astype(int))[file.astype(int)] < _SMALL_FILE, 0, file)
    for number in np.unique(batch):
        own = batch == number
        why[own] = UNLIKE if number and _has_equal_classes(labels, number) else _check(labels, rows[own])
    return why


def _has_equal_classes(labels: Labels, file: int) -> bool:
    """With two classes a difference of one comes too often by chance."""
    label = labels.table["label"][labels.table["import_id"] == file]
    counts = np.bincount(label, minlength=len(labels.posts.probabilities))
    return bool(np.ptp(counts) <= len(counts) - 2)


def _check(labels: Labels, rows: np.ndarray) -> np.ndarray:
    posts, day = labels.posts, labels.posts.day[rows]
    others = posts.reference[labels.model_only[posts.reference]]
    kept = np.diff(positions_around(posts.day[others], day, NEARBY_DAYS), axis=0)[0] > 0
    # A random sample can exhaust a thin week, but not with many of its labels.
    why = np.full(len(rows), "" if (~kept).sum() < min(len(rows) / 10, _LONG_RUN) else ELSEWHERE, object)
    if kept.sum() < min(len(rows) / 2, _SMALL_FILE):
        return np.full(len(rows), ELSEWHERE, object)

    rows, day = rows[kept], day[kept]
    block = np.searchsorted(np.sort(day), day) * _MOST_BLOCKS // len(day)
    dropped = _one_class_blocks(block, labels.label[rows])
    # The model is surer of authors that it has learned from, which no held-out prediction shows.
    new_authors = others[~np.isin(posts.author.code[others], posts.author.code[labels.table["row"]])]
    references = [others, new_authors] if len(new_authors) >= _SMALL_FILE else [others]
    unlike = min(
        (_unlike_blocks(block, _gaps(labels, rows, of), dropped)[block] for of in references), key=np.sum
    )
    # A small remainder may have passed only for being small.
    why[kept] = np.where(unlike | (unlike.mean() > 2 / 3), UNLIKE, "")
    return why


def positions_around(days: np.ndarray, day: np.ndarray, reach: int) -> np.ndarray:
    """For each `day`, the first and the end of the positions of the sorted `days` within `reach` of it."""
    return days.searchsorted((day + np.array([[-reach], [reach + 1]])).astype(days.dtype))


def _gaps(labels: Labels, rows: np.ndarray, others: np.ndarray) -> _Gaps:
    """Retweets are left out if they can be, since files often label only originals."""
    posts, classes = labels.posts, len(labels.posts.probabilities)
    originals = min((~posts.is_retweet[side]).sum() for side in (rows, others)) >= _LONG_RUN

    def weighted_traits(of: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        chances, length = posts.probabilities[:, of], np.log1p(posts.length[of], dtype=float)
        return np.vstack([chances, chances.max(0), length, chances]), posts.daily_vote[of] * ~(
            originals & posts.is_retweet[of]
        )

    (own, weight), (theirs, their_weight) = weighted_traits(rows), weighted_traits(others)
    own[-classes:] = np.eye(classes)[:, labels.label[rows]]
    running = np.pad(np.vstack([theirs * their_weight, their_weight]).cumsum(1), ((0, 0), (1, 0)))
    # Where a day has few unlabelled posts the days around it stand in, and where those have few, all days.
    expected = running[:-1, -1:] / running[-1, -1]
    for reach in (NEARBY_DAYS, 0):
        first, end = positions_around(posts.day[others], posts.day[rows], reach)
        *sums, size = running[:, end] - running[:, first]
        expected = (sums + _BORROWED_POSTS * expected) / (size + _BORROWED_POSTS)
    day = posts.day[rows] - posts.day[rows].min()
    inflation = 1 + np.bincount(day, weight)[day] / (size + _BORROWED_POSTS)
    noise = [*[PROBABILITY_NOISE] * classes, _CONFIDENCE_NOISE, _LENGTH_NOISE, *[_CLASS_NOISE] * classes]
    return _Gaps(own - expected, weight, inflation, np.array(noise))


def _run_sums(by_block: np.ndarray) -> np.ndarray:
    """From a column per block to a column per run of blocks."""
    running = np.pad(by_block.cumsum(1), ((0, 0), (1, 0)))
    return running[:, _RUN_END] - running[:, _RUN_FIRST]


def _one_class_blocks(block: np.ndarray, label: np.ndarray) -> np.ndarray:
    """The longest run with labels of one class only, if that is all of them or beyond chance.

    A model that learned from little else predicts that class everywhere, so its predictions cannot tell.
    """
    counts = _run_sums(totals(block, np.eye(3)[:, label], _MOST_BLOCKS))
    stance, run = np.unravel_index((counts * (counts == counts.sum(0))).argmax(), counts.shape)
    length, alike = int(counts[stance, run]), int((label == stance).sum())
    chance = np.prod((alike - np.arange(length)) / (len(label) - np.arange(length)))
    suspect = length == len(label) or (length >= _LONG_RUN and chance < _RUN_CHANCE)
    return suspect & (_RUN_FIRST[run] <= np.arange(_MOST_BLOCKS)) & (np.arange(_MOST_BLOCKS) < _RUN_END[run])


def _unlike_blocks(block: np.ndarray, gaps: _Gaps, dropped: np.ndarray) -> np.ndarray:
    """Adds to `dropped` the runs whose mean gap is beyond chance: a scan, repeated on what is left."""
    values, weight, inflation, allowance = gaps
    dropped = dropped.copy()
    sums = totals(block, np.vstack([values * weight, weight, weight**2 * inflation]), _MOST_BLOCKS)
    variance = np.average(values**2, axis=1, weights=weight) - np.average(values, axis=1, weights=weight) ** 2
    while True:
        *gap, size, squares = _run_sums(sums * ~dropped)
        sampling = variance.clip(0)[:, None] * squares
        errors = (
            np.abs(gap)
            * (size**2 >= _SHORTEST_RUN * squares)
            / np.sqrt(sampling + np.square(allowance[:, None] * size) + 1e-9)
        )
        trait, run = np.unravel_index((errors / _THRESHOLDS).argmax(), errors.shape)
        if not errors[trait, run] > _THRESHOLDS[run]:
            return dropped
        # The allowance favours short runs, so the run's extent is taken from the plain statistic.
        run = (np.sign(gap[trait][run]) * gap[trait] / np.sqrt(squares.clip(1e-9))).argmax()
        dropped[_RUN_FIRST[run] : _RUN_END[run]] = True
