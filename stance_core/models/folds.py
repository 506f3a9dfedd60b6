"""Splitting posts so that an author, and a repeated text, stay on one side."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from stance_core.features.cleaning import core

FOLDS = 5


def sayings(posts: pd.DataFrame) -> np.ndarray:
    """Equal for a text and its repeats."""
    return np.array([core(text).lower() for text in posts["text"].tolist()], object)


def groups(posts: pd.DataFrame) -> np.ndarray:
    """A number per post, shared by posts that a chain of common authors or texts connects."""
    texts = pd.factorize(sayings(posts))[0]
    authors = pd.factorize(posts["author"])[0]
    known, n = authors >= 0, len(posts)
    links = sparse.coo_array((np.ones(known.sum()), (texts[known], n + authors[known])), shape=(2 * n, 2 * n))
    return pd.factorize(connected_components(links, directed=False)[1][texts])[0]


def assign_folds(posts: pd.DataFrame, seed: int, count: int = FOLDS) -> np.ndarray:
    """Each post's fold. Groups go, largest first, to the fold with the fewest posts of their classes."""
    if posts.empty:
        return np.zeros(0, int)
    group, (stance, classes) = groups(posts), pd.factorize(posts["stance"])
    holds = np.zeros((group.max() + 1, len(classes)))
    np.add.at(holds, (group, stance), 1)
    shuffled = np.random.default_rng(seed).permutation(len(holds))
    filled, fold = np.zeros((count, len(classes))), np.zeros(len(holds), int)
    for number in shuffled[np.argsort(-holds[shuffled].sum(1), kind="stable")]:
        fold[number] = np.argmin(filled @ (holds[number] + 1e-6))
        filled[fold[number]] += holds[number]
    return fold[group]
