"""Splitting posts so that an author, and a repeated text, stay on one side."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from stance_core.identity import text_keys

FOLDS = 5

# Nested cross-validation needs a model without each fold, and one without each two folds.
_FIRST, _SECOND = np.triu_indices(FOLDS)
_PAIR = np.zeros((FOLDS, FOLDS), int)
_PAIR[_FIRST, _SECOND] = _PAIR[_SECOND, _FIRST] = np.arange(len(_FIRST))
# Beyond this many rows those ten more models would triple the time, for no measurable change.
MOST_NESTED = 1500


def groups(posts: pd.DataFrame) -> np.ndarray:
    """A number per post, shared by posts that a chain of common authors or texts connects."""
    texts = pd.factorize(text_keys(posts["text"].tolist()))[0]
    authors = pd.factorize(posts["author"])[0]
    known, n = authors >= 0, len(posts)
    links = sparse.coo_array((np.ones(known.sum()), (texts[known], n + authors[known])), shape=(2 * n, 2 * n))
    return pd.factorize(connected_components(links, directed=False)[1][texts])[0]


def assign_folds(posts: pd.DataFrame, seed: int) -> np.ndarray:
    """Each post's fold. Groups go, largest first, to the fold with the fewest posts of their classes.

    scikit-learn's `StratifiedGroupKFold` is 40 times slower, and refuses fewer groups than folds.
    """
    if posts.empty:
        return np.zeros(0, int)
    group, (stance, classes) = groups(posts), pd.factorize(posts["stance"])
    holds = np.zeros((group.max() + 1, len(classes)))
    np.add.at(holds, (group, stance), 1)
    shuffled = np.random.default_rng(seed).permutation(len(holds))
    filled, fold = np.zeros((FOLDS, len(classes))), np.zeros(len(holds), int)
    for number in shuffled[np.argsort(-holds[shuffled].sum(1), kind="stable")]:
        fold[number] = np.argmin(filled @ (holds[number] + 1e-6))
        filled[fold[number]] += holds[number]
    return fold[group]


def overlap(posts: pd.DataFrame, others: pd.DataFrame, folds: np.ndarray | None = None) -> np.ndarray:
    """Which `posts` share a text or an author with `others`. Given their `folds`, a column per fold."""
    texts, other_texts = (text_keys(table["text"].tolist()) for table in (posts, others))

    def shared(rows: np.ndarray | slice) -> np.ndarray:
        by_author = posts["author"].isin(others["author"][rows].dropna()).to_numpy()
        return by_author | np.isin(texts, other_texts[rows])

    return shared(slice(None)) if folds is None else np.stack([shared(folds == n) for n in range(FOLDS)], 1)


def training_sets(in_fold: np.ndarray) -> np.ndarray:
    """Given the folds that each row overlaps, a column per model of cross-validation: the rows it may use."""
    return ~in_fold if len(in_fold) > MOST_NESTED else ~(in_fold[:, _FIRST] | in_fold[:, _SECOND])


def nested(scores: np.ndarray, folds: np.ndarray) -> np.ndarray:
    """Out-of-fold scores, from (posts, training sets, classes) to (1 + FOLDS, posts, classes).

    In layer 0 a post is scored without its own fold. In layer 1 + k it is scored without fold k as well,
    unless the sets leave out only one fold each, or there is only one set.
    """
    sets = np.vstack([_PAIR[folds, folds], _PAIR[:, folds]])
    if scores.shape[1] < len(_FIRST):
        sets[:] = folds if scores.shape[1] == FOLDS else 0
    return scores[np.arange(len(folds)), sets]
