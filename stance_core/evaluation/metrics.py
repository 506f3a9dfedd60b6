"""Scores of predicted stances against true ones, all read off the confusion matrix."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from stance_core.results import Quality


def confusion(truth: ArrayLike, predicted: ArrayLike, classes: Sequence[str]) -> np.ndarray:
    """Counts, with a row per true class and a column per predicted one."""
    size = len(classes)
    return np.bincount(_cells(truth, predicted, classes), minlength=size**2).reshape(size, size)


def class_scores(matrix: np.ndarray) -> dict[str, np.ndarray]:
    """Precision, recall and F1 per class, for one matrix or a stack of them."""
    right, actual, guessed = matrix.diagonal(axis1=-2, axis2=-1), matrix.sum(-1), matrix.sum(-2)
    return {
        "precision": right / guessed.clip(1),
        "recall": right / actual.clip(1),
        "f1": 2 * right / (actual + guessed).clip(1),
    }


def macro(matrix: np.ndarray, score: str = "f1") -> Any:
    """The mean over the classes that are true or predicted at least once, as scikit-learn takes it."""
    occurring = (matrix.sum(-1) + matrix.sum(-2) > 0).sum(-1)
    return class_scores(matrix)[score].sum(-1) / occurring.clip(1)


def macro_f1(truth: ArrayLike, predicted: ArrayLike, classes: Sequence[str]) -> float:
    return float(macro(confusion(truth, predicted, classes)))


def resampled_f1(
    truth: ArrayLike, predicted: ArrayLike, classes: Sequence[str], groups: np.ndarray, draws: int = 400
) -> np.ndarray:
    """Macro-F1 on bootstrap samples of whole groups. Equal `groups` give equal samples, so calls pair up."""
    size, count = len(classes), groups.max() + 1
    by_group = np.zeros((count, size * size))
    np.add.at(by_group, (groups, _cells(truth, predicted, classes)), 1)
    samples = [counts @ by_group for counts in bootstrap_counts(np.random.default_rng(0), count, draws)]
    return macro(np.reshape(samples, (draws, size, size)))


def bootstrap_counts(random: np.random.Generator, size: int, draws: int) -> Iterator[np.ndarray]:
    """For each draw, how often each of `size` units is in the sample."""
    return (np.bincount(random.integers(size, size=size), minlength=size) for _ in range(draws))


def interval(draws: np.ndarray) -> tuple[float, float]:
    """The 90% interval of a score, from its bootstrap draws."""
    low, high = np.quantile(draws, [0.05, 0.95]).tolist()
    return low, high


def quality(truth: ArrayLike, predicted: ArrayLike, classes: Sequence[str], groups: np.ndarray) -> Quality:
    """Every score with its n, and macro-F1 with a 90% interval. Ready for JSON."""
    matrix = confusion(truth, predicted, classes)
    low, high = interval(resampled_f1(truth, predicted, classes, groups))
    per_class = pd.DataFrame({**class_scores(matrix), "n": matrix.sum(1)}, index=list(classes))
    return {
        "macro_f1": float(macro(matrix)),
        "macro_f1_low": low,
        "macro_f1_high": high,
        "accuracy": float(matrix.trace() / matrix.sum()),
        "n": int(matrix.sum()),
        "classes": list(classes),
        "per_class": per_class.to_dict("index"),
        "confusion": matrix.tolist(),
    }


def _cells(truth: ArrayLike, predicted: ArrayLike, classes: Sequence[str]) -> np.ndarray:
    rows, columns = (pd.Index(classes).get_indexer(np.asarray(values)) for values in (truth, predicted))
    if (rows < 0).any() or (columns < 0).any():
        raise ValueError(f"a stance is not one of {classes}")
    return rows * len(classes) + columns
