"""Which labels can stand for the unlabelled posts.

Labels measure the model's errors only if nobody picked their posts for what they say. An audit is random by
construction. A file's labels are compared with the unlabelled posts of the same weeks.
"""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from stance_core.opinion.posts import UNKNOWN, VALUE, Posts, totals
from stance_core.store.timeline import AUDIT, LEARNED, PICKED, QUEUE

FEWEST_LABELS = 50
# Why labels were set aside, each completing "N labels ...".
CHOSEN = "were picked by the model or a person, not at random"
SEEN = "were learned by a model that has no held-out predictions"
ELSEWHERE = "come from weeks with no unlabelled posts"
UNLIKE = "are on posts unlike the unlabelled ones"
BY_CLASS = "have a mix of classes unlike the unlabelled posts"

# A difference counts if it is this many standard errors and, for a trait, this many standard deviations.
_MIX_ERRORS, _TRAIT_ERRORS, _TRAIT_DEVIATIONS = 3.0, 4.0, 0.5
# A label's prediction comes from a model that lacked a fifth of the labels. The whole model's scores spread
# wider by about the root of 5/4, so it may be this much surer of the other posts though they are alike.
_CONFIDENCE_ALLOWANCE = 0.1
_MOST_COMPARED = 100_000
_SHARE_SPREAD = 0.2  # how far a class's true share is expected to lie from its share of such labels


@dataclass(frozen=True)
class Sample:
    rows: np.ndarray
    """Positions of the labels that are a sample."""
    queued: np.ndarray = field(default_factory=lambda: np.zeros(0, int))
    """Of those that the model chose. It could not see their stance, so beside a random sample they help."""
    set_aside: dict[str, int] = field(default_factory=dict)
    """How many labels for each reason."""
    shares: np.ndarray | None = None
    """If the labels were drawn class by class: the estimated true share of each class."""
    net_spread: float = 0.0
    """The standard error of favor minus against in `shares`."""

    @property
    def is_enough(self) -> bool:
        return len(self.rows) >= FEWEST_LABELS


def find_sample(posts: Posts) -> Sample:
    """The random labels. If they are too few, the largest file that was drawn class by class."""
    labelled = np.flatnonzero(
        (posts.label != UNKNOWN) & (posts.label < len(posts.probabilities)) & (posts.predicted != UNKNOWN)
    )
    labelled = labelled[posts.key[labelled].argsort()]  # the same result in whatever order posts were read
    repeats = posts.is_retweet[labelled] & pd.Index(posts.text[labelled]).duplicated()
    labelled = labelled[~repeats]
    source = posts.source[labelled]
    random, by_class = [labelled[source == AUDIT]], []
    aside = {CHOSEN: int(np.isin(source, (QUEUE, PICKED)).sum()), SEEN: int((source == LEARNED).sum())}
    for rows in _files(labelled[source > 0], source[source > 0]):
        verdict = _check_design(posts, rows)
        if isinstance(verdict, str):
            aside[verdict] = aside.get(verdict, 0) + len(rows)
        elif verdict.shares is None:
            random.append(rows)
        else:
            by_class.append(verdict)
    best = Sample(np.concatenate(random))
    by_class.sort(key=lambda sample: len(sample.rows))
    if not best.is_enough and by_class and by_class[-1].is_enough:
        best = by_class.pop()
    elif best.is_enough:
        best = replace(best, queued=labelled[source == QUEUE])
    aside[CHOSEN] -= len(best.queued)
    aside[BY_CLASS] = sum(len(sample.rows) for sample in by_class)
    return replace(best, set_aside={why: count for why, count in aside.items() if count})


def _files(rows: np.ndarray, source: np.ndarray) -> list[np.ndarray]:
    """Each file's labels. Files too small to judge alone are judged together."""
    batch = np.where(np.bincount(source)[source] < FEWEST_LABELS, 0, source)
    return [rows[batch == number] for number in np.unique(batch)]


def _check_design(posts: Posts, rows: np.ndarray) -> Sample | str:
    """The labels as a sample, or the reason why they are none."""
    first, last = posts.day[rows].min(), posts.day[rows].max()
    others = np.flatnonzero(posts.model_only & (posts.day >= first) & (posts.day <= last))
    others = others[posts.key[others] % (1 + len(others) // _MOST_COMPARED) == 0]
    own_cell, their_cell = ((posts.day[r] - first) // 7 * 2 + posts.is_retweet[r] for r in (rows, others))
    waiting = np.bincount(their_cell, minlength=own_cell.max() + 1)
    matched = waiting[own_cell] > 0
    if matched.mean() < 0.5 or matched.sum() < 10:
        return ELSEWHERE

    # The unlabelled posts are weighted to have the labels' spread over weeks, and their share of retweets.
    weight = np.bincount(own_cell[matched], minlength=len(waiting))[their_cell] / waiting[their_cell]
    weight /= weight.sum()
    own, theirs = _features(posts, rows[matched]), _features(posts, others)
    expected = theirs @ weight
    their_noise = np.square(np.bincount(posts.text[others], weight)).sum()
    noise = np.cov(own) * (1 / own.shape[1] + their_noise) + 1e-8 * np.eye(len(own))

    classes, label = len(posts.probabilities), posts.label[rows[matched]]
    mix, traits = slice(classes - 1), slice(classes, None)
    gap, sample, centre = expected - own.mean(1), Sample(rows), own.mean(1)
    equal_numbers = np.ptp(np.bincount(posts.label[rows], minlength=classes)) <= 1
    if equal_numbers or gap[mix] @ np.linalg.solve(noise[mix, mix], gap[mix]) > _MIX_ERRORS**2:
        profile = totals(label, own, classes) / np.bincount(label, minlength=classes).clip(1)
        within = np.cov(own - profile[:, label]) / len(label) + np.cov(own) * their_noise
        shares, spread = _adjusted_shares(label, profile[:classes], gap[:classes], within[:classes, :classes])
        centre, sample = profile @ shares, Sample(rows, shares=shares, net_spread=spread)

    # The model is surer of authors that it learned from, which a held-out prediction never shows.
    new_authors = weight * ~np.isin(posts.author[others], posts.author[rows])
    references = [expected, *([theirs @ new_authors / new_authors.sum()] if new_authors.any() else [])]
    tolerance = np.maximum(_TRAIT_ERRORS * np.sqrt(noise.diagonal()), _TRAIT_DEVIATIONS * own.std(1))
    low, high = centre - tolerance, centre + tolerance
    high[classes] += _CONFIDENCE_ALLOWANCE * (centre[classes] - 1 / classes)
    return sample if any(((low <= mean) & (mean <= high))[traits].all() for mean in references) else UNLIKE


def _features(posts: Posts, rows: np.ndarray) -> np.ndarray:
    """The probability of each class, then two traits: the model's confidence and the post's length."""
    probabilities = posts.probabilities[:, rows]
    return np.vstack([probabilities, probabilities.max(0), np.log1p(posts.length[rows], dtype=np.float32)])


def _adjusted_shares(
    label: np.ndarray, profile: np.ndarray, gap: np.ndarray, noise: np.ndarray
) -> tuple[np.ndarray, float]:
    """The mix of classes whose mean probabilities close `gap`, and the standard error of its net.

    This is probabilistic adjusted classify and count (Bella et al. 2010), with a prior that keeps a weak
    model from running away. `profile` has a column of mean probabilities per true class.
    """
    classes = len(gap)
    prior = _SHARE_SPREAD**2 * (np.eye(classes) - 1 / classes)
    gain = prior @ profile.T @ np.linalg.pinv(profile @ prior @ profile.T + noise, rcond=1e-6)
    shares = (np.bincount(label, minlength=classes) / len(label) + gain @ gap).clip(0.02)
    variance = VALUE[:classes] @ (prior - gain @ profile @ prior) @ VALUE[:classes]
    return shares / shares.sum(), float(np.sqrt(variance))
