"""Macro-F1 against the number of labels: would more of them help?"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from stance_core import progress
from stance_core.evaluation.metrics import interval, macro_f1, resampled_f1
from stance_core.features.source import Features
from stance_core.models.folds import groups
from stance_core.models.model import Model
from stance_core.models.task import Task, unchosen

FEWEST_FAIR = 20
_SHARES = (0.125, 0.25, 0.5, 0.75, 1.0)


def fair_rows(task: Task) -> np.ndarray:
    """Which labelled posts may be scored on: none, unless they are enough and fill more than one fold."""
    fair = unchosen(task.labelled)
    return fair & (fair.sum() >= FEWEST_FAIR and len(np.unique(task.folds[fair])) > 1)


def learning_curve(fit: Callable[[Task], Model], task: Task, features: Features) -> dict[str, Any] | None:
    """Cross-validated `points`, and the `gain` from the last doubling of the labels, with 90% intervals."""
    if not (fair := fair_rows(task)).any():
        return None
    truth, together = task.labelled["stance"][fair], groups(task.labelled[fair])
    points, draws = list[dict[str, float]](), {}
    for share in _SHARES:
        progress.report("Drawing the learning curve", len(points), len(_SHARES))
        predicted, sizes = np.empty(len(fair), object), []
        for out, rest in task.without_each_fold():
            shuffled = rest.labelled.sample(frac=1, random_state=task.seed)
            sizes.append(max(1, round(share * len(shuffled))))
            with progress.listen(None):
                model = fit(replace(rest, labelled=shuffled.head(sizes[-1])))
            predicted[out] = model.predict(task.labelled[out], features).stances
        draws[share] = resampled_f1(truth, predicted[fair], task.classes, together)
        score = macro_f1(truth, predicted[fair], task.classes)
        points.append({"labels": round(np.mean(sizes)), **_with_interval(score, draws[share])})
    gain = points[-1]["macro_f1"] - points[_SHARES.index(0.5)]["macro_f1"]
    return {"points": points, "gain": _with_interval(gain, draws[1.0] - draws[0.5]), "n": int(fair.sum())}


def _with_interval(score: float, draws: np.ndarray) -> dict[str, float]:
    low, high = interval(draws)
    return {"macro_f1": score, "low": low, "high": high}
