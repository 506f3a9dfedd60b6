"""Other ways from predictions and labels to a period's net: counting, QuaPy's and ppi_py's."""

from collections.abc import Callable
from importlib.util import find_spec

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin

from stance_core.opinion.labels import Labels
from stance_core.opinion.posts import UNKNOWN, VALUE

Estimate = Callable[[np.ndarray], tuple[float, float, float]]
"""From a period's rows to the net of its unlabelled posts, and the ends of its 90% interval."""


class _Scored(ClassifierMixin, BaseEstimator):
    """A classifier whose input is its own output, so that QuaPy reads the same predictions as we do."""

    def fit(self, probabilities: np.ndarray, labels: np.ndarray) -> "_Scored":
        self.classes_ = np.arange(probabilities.shape[1])
        return self

    def predict_proba(self, probabilities: np.ndarray) -> np.ndarray:
        return probabilities

    def predict(self, probabilities: np.ndarray) -> np.ndarray:
        return probabilities.argmax(1)


def quantifiers(labels: Labels) -> dict[str, Estimate]:
    """The peers need the `peers` extra."""
    posts, label = labels.posts, labels.label
    chances = posts.probabilities.T.astype(float)
    chances /= chances.sum(1, keepdims=True)
    labelled, score = label != UNKNOWN, chances @ VALUE
    found: dict[str, Estimate] = {
        "counting": lambda rows: (VALUE[posts.predicted[rows & ~labelled]].mean(), np.nan, np.nan)
    }
    if not (find_spec("quapy") and find_spec("ppi_py")):
        raise SystemExit("This part needs QuaPy and ppi_py: pip install -e '.[peers]'.")
    from ppi_py import ppi_mean_ci
    from quapy.method import aggregative

    def quapy(name: str) -> Estimate:
        known = (chances[labelled], label[labelled])
        method = getattr(aggregative, name)(_Scored().fit(*known), fit_classifier=False, val_split=None)
        method.fit(*known)
        return lambda rows: (method.predict(chances[rows & ~labelled]) @ VALUE, np.nan, np.nan)

    def ppi(rows: np.ndarray, given: np.ndarray, weight: float | None) -> tuple[float, float, float]:
        known = given if given.sum() > 1 else labelled
        truth = VALUE[label[known]].astype(float)
        ends = ppi_mean_ci(truth, score[known], score[rows & ~labelled], alpha=0.1, lam=weight)
        low, high = np.ravel(ends)
        return (low + high) / 2, low, high

    return found | {
        "mean probability": lambda rows: (score[rows & ~labelled].mean(), np.nan, np.nan),
        **{f"QuaPy {name}": quapy(name) for name in ("ACC", "PACC", "EMQ", "KDEyML")},
        "ppi_py, all labels": lambda rows: ppi(rows, labelled, 1),
        "ppi_py PPI++, the period's labels": lambda rows: ppi(rows, rows & labelled, None),
    }
