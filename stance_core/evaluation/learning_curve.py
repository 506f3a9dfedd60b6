"""Macro-F1 against the number of labels: would more of them help?"""

from collections.abc import Callable
from dataclasses import replace
from typing import TypedDict

import numpy as np

from stance_core import progress
from stance_core.evaluation.metrics import interval, macro_f1, resampled_f1
from stance_core.features.source import Features
from stance_core.models.folds import groups
from stance_core.models.model import Model
from stance_core.models.task import Task

_SHARES = (0.125, 0.25, 0.5, 0.75, 1.0)


class LearningCurve(TypedDict):
    points: list[dict[str, float]]  # `labels`, and `macro_f1` with the `low` and `high` of its 90% interval
    gain: dict[str, float]  # in `macro_f1`, from the last doubling of the labels, with `low` and `high`
    n: int


def learning_curve(fit: Callable[[Task], Model], task: Task, features: Features) -> LearningCurve | None:
    """Cross-validated. `None` if there are too few labels to validate on."""
    if not (scored := task.validation_rows).any():
        return None
    truth, clusters = task.labelled["stance"][scored], groups(task.labelled[scored])
    points, draws = list[dict[str, float]](), {}
    for share in _SHARES:
        progress.report("Drawing the learning curve", len(points), len(_SHARES))
        predicted, sizes = np.empty(len(scored), object), []
        for out, rest in task.without_each_fold():
            shuffled = rest.labelled.sample(frac=1, random_state=task.seed)
            sizes.append(max(1, round(share * len(shuffled))))
            with progress.listen(None):
                model = fit(replace(rest, labelled=shuffled.head(sizes[-1])))
            predicted[out] = model.predict(task.labelled[out], features).stances
        draws[share] = resampled_f1(truth, predicted[scored], task.classes, clusters)
        score = macro_f1(truth, predicted[scored], task.classes)
        points.append({"labels": round(np.mean(sizes)), **_with_interval(score, draws[share])})
    gain = points[-1]["macro_f1"] - points[_SHARES.index(0.5)]["macro_f1"]
    return {"points": points, "gain": _with_interval(gain, draws[1.0] - draws[0.5]), "n": int(scored.sum())}


def _with_interval(score: float, draws: np.ndarray) -> dict[str, float]:
    low, high = interval(draws)
    return {"macro_f1": score, "low": low, "high": high}
