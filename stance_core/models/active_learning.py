"""Active learning: ask first about uncertain posts whose labels say most about the others."""

from collections.abc import Sequence

import numpy as np

from stance_core.features.words import bag_of_words
from stance_core.models.queue import BATCH, margins
from stance_core.models.ridge import Ridge

_SHORTLIST, _MOST_KNOWN = 200, 600
# More than a batch, since the coder carries on while the model refits.
_PICKS = 2 * BATCH


def query_order(probabilities: np.ndarray, texts: Sequence[str], labelled: Sequence[str]) -> np.ndarray:
    """Row numbers of `texts`, best first.

    A Gaussian process on the words says how much a label would cut the variance of every uncertain post.
    Each pick counts as known for the next, so a batch holds no near-copies, and outliers come late.
    """
    margin = margins(probabilities)
    by_margin, uncertainty = np.argsort(margin, kind="stable"), 1 - margin
    shortlist = by_margin[:_SHORTLIST]
    covariance = _covariance(texts, shortlist, labelled[-_MOST_KNOWN:])
    picks: list[int] = []
    for _ in range(min(_PICKS, len(shortlist))):
        variance = covariance[shortlist, np.arange(len(shortlist))] + 1
        gain = np.sqrt(uncertainty @ covariance**2 / variance) * uncertainty[shortlist] ** 2
        gain[picks] = -1
        picks.append(pick := int(gain.argmax()))
        covariance -= np.outer(covariance[:, pick], covariance[shortlist[pick]]) / variance[pick]
    return np.concatenate([shortlist[picks], np.delete(by_margin, picks)])


def _covariance(texts: Sequence[str], shortlist: np.ndarray, labelled: Sequence[str]) -> np.ndarray:
    """Of each text with each shortlisted one, given noisy labels for the `labelled` texts."""
    words = Ridge(bag_of_words([*texts, *labelled])).rows
    known = np.arange(len(texts), len(texts) + len(labelled))
    columns = np.concatenate([shortlist, known])
    typical = words @ words.mean(0)
    kernel = (words @ words[columns].T).toarray() - typical[:, None] - typical[columns] + typical.mean()
    to_shortlist, to_known = np.split(kernel, [len(shortlist)], axis=1)
    explained = to_known @ np.linalg.solve(to_known[known] + np.eye(len(known)), to_shortlist[known])
    return (to_shortlist - explained)[: len(texts)]
