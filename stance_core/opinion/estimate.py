"""The net opinion of sets of posts, with the errors that the sets share."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from cachetools import LRUCache, cachedmethod
from scipy import sparse

from stance_core.opinion.calibration import PostEstimates, calibrated, counted
from stance_core.opinion.options import Options
from stance_core.opinion.posts import UNKNOWN, Posts
from stance_core.opinion.sample import Sample, find_sample


@dataclass(frozen=True)
class Opinion:
    """Posts with their expected stance values. Every statistic is a weighted sum of those values."""

    posts: Posts
    groups: tuple[str, ...]
    sample: Sample
    estimates: PostEstimates
    _latest: LRUCache = field(default_factory=lambda: LRUCache(1), repr=False)

    @classmethod
    def of(cls, posts: Posts, groups: tuple[str, ...] = ("",)) -> "Opinion":
        sample = find_sample(posts)
        correctable = sample.is_enough and posts.model_only.any()
        return cls(posts, groups, sample, calibrated(posts, sample) if correctable else counted(posts))

    @property
    def method(self) -> str:
        """How net is found: "labels" (every post, or its original, has one), "calibrated" or "counted"."""
        if self.estimates.errors:
            return "calibrated"
        return "labels" if self.posts.all_known else "counted"

    @cached_property
    def scored_share(self) -> float:
        """Of the posts, those that have a label or a prediction."""
        return float((self.posts.stance != UNKNOWN).mean())

    @cachedmethod(lambda self: self._latest, lambda _, options, days: (options.retweets, options.voice, days))
    def cells(self, options: Options, days: int) -> "Cells":
        """The last result is cached, since a chart and its event tests ask for the same."""
        return _aggregate(self, options, days)


@dataclass(frozen=True)
class Cells:
    """The posts of each group in each period. Cells with no post that has a stance are left out."""

    group: np.ndarray
    day: np.ndarray
    """The period's first."""
    rows: np.ndarray
    """Positions of the posts that have a stance."""
    member: np.ndarray
    """The set of each of `rows`."""
    voices: np.ndarray
    weights: sparse.csr_array
    """Cells by posts: each post's part in its set's net."""
    unscored: np.ndarray
    """The variance that a set's net has because some of its posts are not scored yet. NaN if none is."""
    calibration: sparse.csr_array
    """The effect on each set of each error that posts share: a column per error."""


def period_start(day: np.ndarray, days: int) -> np.ndarray:
    """The day itself, or its week's Monday: 1 January 1970 was a Thursday."""
    return day - (day + 3) % days


def _aggregate(opinion: Opinion, options: Options, days: int) -> Cells:
    """Sort the posts into periods of `days`, and weigh them."""
    posts = opinion.posts
    rows = np.flatnonzero(options.retweets | ~posts.is_retweet)
    start = period_start(posts.day[rows].astype(np.int64), days)
    member, keys = pd.factorize((posts.group[rows].astype(np.int64) << 32) + start + 2**31, sort=True)
    weight = np.ones(len(rows))
    if options.voice == "author":
        voice = pd.factorize(posts.author[rows] * len(keys) + member)[0]
        weight /= np.bincount(voice)[voice]
    voices = np.bincount(member, weight)
    weight /= voices[member]

    # Posts are scored in random order, so the scored ones speak for those that wait, and labels do not.
    waiting, model_only = np.isnan(opinion.estimates.value[rows]), posts.model_only[rows]
    missing, speaking = (np.bincount(member, weight * mask) for mask in (waiting, model_only))
    unscored = np.zeros(len(keys))
    if waiting.any():
        extra = missing / np.where(speaking > 0, speaking, np.nan)
        spread = np.bincount(member, np.square(weight * (waiting + model_only * extra[member])))
        unscored = np.where(missing > 0, spread, 0)
        weight *= ~waiting * (1 + model_only * np.nan_to_num(extra)[member])
        weight /= np.bincount(member, weight).clip(1e-12)[member]

    counts = ~waiting & (posts.stance[rows] != UNKNOWN)
    kept = np.bincount(member, counts, len(keys)) > 0
    place = kept.cumsum() - 1
    used = ~waiting & kept[member]
    weights = sparse.csr_array((weight[used], (place[member[used]], rows[used])), (kept.sum(), len(posts)))
    group, day = np.divmod(keys[kept], 2**32)
    errors = opinion.estimates.errors
    calibration = errors.shared(weights) if errors else sparse.csr_array((kept.sum(), 1))
    return Cells(
        group,
        day - 2**31,
        rows[counts],
        place[member[counts]],
        voices[kept],
        weights,
        unscored[kept],
        calibration,
    )


def net(opinion: Opinion, cells: Cells, mixing: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """The estimate and the standard error of each row of `mixing`, a weighted sum of sets' nets."""
    posts, errors = opinion.posts, opinion.estimates.errors
    estimate = mixing @ (cells.weights @ np.nan_to_num(opinion.estimates.value))
    if not errors:
        doubtful = cells.weights @ ((posts.label == UNKNOWN) & (not posts.all_known)) + cells.unscored
        return estimate, np.where(abs(mixing) @ doubtful == 0, 0.0, np.nan)

    # A post's own error is repeated in every copy of its text.
    single = posts.copies == 1
    own = cells.weights.power(2) @ (errors.variance * single) + cells.unscored
    repeated = clustered(cells.weights, np.sqrt(errors.variance) * ~single, posts.text)
    loadings = mixing @ sparse.hstack([cells.calibration, repeated], format="csr")
    return estimate, np.sqrt(loadings.power(2).sum(1) + mixing.power(2) @ own)


def clustered(weights: sparse.csr_array, values: np.ndarray, cluster: np.ndarray) -> sparse.csr_array:
    """Each set's weighted sum of `values` within each cluster of posts."""
    counts = values != 0
    starts = np.concatenate([[0], counts.cumsum()])
    shape = (len(values), cluster.max(initial=0) + 1)
    return weights @ sparse.csr_array((values[counts], cluster[counts], starts), shape)
