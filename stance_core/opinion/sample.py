"""Which labels can stand for the unlabelled posts, and for which of them.

A declared design is believed. Undeclared labels count as random only where they look so: a check can withhold
trust, but never switches a correction on.
"""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from stance_core.opinion.labels import Labels
from stance_core.opinion.posts import UNKNOWN, Posts, totals
from stance_core.opinion.randomness import (
    ELSEWHERE,
    NEARBY_DAYS,
    PROBABILITY_NOISE,
    UNLIKE,
    check_files,
    positions_around,
)

FEWEST_LABELS = 50
# Why labels were set aside, each following a number of them.
CHOSEN = "picked by the model or a person, not at random"
SEEN = "learned by a model that has no held-out predictions"
BY_CLASS = "drawn class by class, but too few or not needed"
FEW_DATES = "from too few of the dates"
FEW_RANDOM = "random, but too few to use beside those drawn class by class"

_NOT_RANDOM = {"queue": CHOSEN, "picked": CHOSEN, "learned": SEEN, "by-class": BY_CLASS}
_ENOUGH_NEARBY, _SLACK = 10, 1  # labels
_MOST_UNSAMPLED = 0.6  # of the posts, for labels with no declared design
_SHARE_SPREAD = 0.25  # how far a class's true share may lie from its share of labels drawn by class


@dataclass(frozen=True)
class Sample:
    rows: np.ndarray
    """Of the posts whose labels are a sample."""
    queued: np.ndarray
    """Of those that the model chose. It could not see their stance, so beside a random sample they help."""
    picked: np.ndarray
    """Of those that may have been picked for their stance."""
    by_class: bool
    set_aside: dict[str, int]
    """How many labels for each reason."""
    undeclared: tuple[int, ...]
    """The imports with no declared design that had labels set aside."""

    @property
    def is_enough(self) -> bool:
        return len(self.rows) >= FEWEST_LABELS


def find_sample(labels: Labels) -> Sample:
    """The random labels. If they are too few, those declared as drawn class by class."""
    table = _informative(labels)
    row, design, file = (table[name].to_numpy() for name in ("row", "design", "import_id"))
    why = table["design"].map(_NOT_RANDOM).fillna("").to_numpy(object, copy=True)
    undeclared = design == "undeclared"
    why[undeclared] = check_files(labels, row[undeclared], file[undeclared])
    if (undeclared & (why == "")).any():
        beyond = _beyond_dates(labels.posts, row[why == ""])
        if np.average(beyond, weights=labels.posts.cells.size) > _MOST_UNSAMPLED:
            why[undeclared & (why == "")] = FEW_DATES

    sampled, queued = why == "", np.zeros(len(row), bool)
    by_class = bool(sampled.sum() < FEWEST_LABELS <= (why == BY_CLASS).sum())
    if by_class:
        why[sampled], sampled = FEW_RANDOM, why == BY_CLASS
    elif sampled.sum() >= FEWEST_LABELS:
        queued = design == "queue"
    doubted = tuple(np.unique(file[np.isin(why, (UNLIKE, ELSEWHERE, FEW_DATES))]).tolist())
    aside = ~sampled & ~queued
    picked = row[aside & (design != "queue")]
    return Sample(row[sampled], row[queued], picked, by_class, dict(Counter(why[aside])), doubted)


def unsampled(labels: Labels, sample: Sample) -> np.ndarray:
    """For each cell, from 0 to 1: how far its posts lie outside what the sample was drawn from."""
    posts = labels.posts
    # A label given in the app was drawn from the posts that had been imported by then.
    drawn = labels.table[np.isin(labels.table["row"], sample.rows)]
    frames = np.sort(np.maximum(drawn["frame"], posts.arrival[drawn["row"]]))
    arrivals = posts.arrivals
    eligible = len(frames) - np.searchsorted(frames, arrivals["arrival"])
    missed = arrivals["size"] * (1 - eligible / FEWEST_LABELS).clip(0)
    return np.maximum(
        _beyond_dates(posts, sample.rows), np.bincount(arrivals["cell"], missed) / posts.cells.size
    )


def picked_nearby(posts: Posts, sample: Sample) -> np.ndarray:
    """For each cell, from 0 to 1: how much the model has learned of its dates from picked labels."""
    picked = _around(posts, np.sort(posts.day[sample.picked]))
    return picked / (picked + _ENOUGH_NEARBY)


def adjusted_shares(labels: Labels, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """From labels drawn by class: the unlabelled posts' class shares on their dates, and the covariance.

    This is probabilistic adjusted counting, with a prior that bounds the shares for a weak model.
    """
    posts, label = labels.posts, labels.label[rows]
    others = posts.reference[labels.model_only[posts.reference]]
    dated = others[
        (posts.day[others] >= posts.day[rows].min()) & (posts.day[others] <= posts.day[rows].max())
    ]
    others = dated if len(dated) >= FEWEST_LABELS else others if len(others) else rows
    own, classes = posts.probabilities[:, rows].astype(float), len(posts.probabilities)
    counts, centring = np.bincount(label, minlength=classes), np.eye(classes) - 1 / classes
    profile = totals(label, own, classes) / counts.clip(1)
    noise = (
        np.cov(own - profile[:, label]) / len(rows)
        + np.cov(own) / len(others)
        + PROBABILITY_NOISE**2 * centring
    )
    prior = _SHARE_SPREAD**2 * centring
    gain = prior @ profile.T @ np.linalg.pinv(profile @ prior @ profile.T + noise, rcond=1e-6)
    shares = (counts / len(rows) + gain @ (posts.probabilities[:, others].mean(1) - own.mean(1))).clip(0.02)
    return shares / shares.sum(), prior - gain @ profile @ prior


def _beyond_dates(posts: Posts, rows: np.ndarray) -> np.ndarray:
    """For each cell: 0 if the days around it have half their share of these labels, up to 1 if none."""
    found, there = _around(posts, np.sort(posts.day[rows])), _around(posts, posts.day)
    wanted = np.minimum(there * len(rows) / len(posts) / 2, _ENOUGH_NEARBY)
    return np.where(found < wanted, (wanted - found) / (wanted + _SLACK), 0)


def _around(posts: Posts, days: np.ndarray) -> np.ndarray:
    """For each cell, how many of these sorted days are near its own."""
    first, end = positions_around(days, posts.cells.day, NEARBY_DAYS)
    return end - first


def _informative(labels: Labels) -> pd.DataFrame:
    """The labels that can show the model's errors: on scored posts, and one for all the copies of a text."""
    posts, table = labels.posts, labels.table
    table = table[(table["label"] < len(posts.probabilities)) & (posts.predicted[table["row"]] != UNKNOWN)]
    row = table["row"].to_numpy()
    repeats = pd.DataFrame({"text": posts.text.code[row], "design": table["design"].array}).duplicated()
    return table[~(repeats.to_numpy() & (labels.inherited[row] != UNKNOWN))]
