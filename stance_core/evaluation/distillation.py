"""Which generation of a distillation to keep, and how good it is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from stance_core import progress
from stance_core.evaluation.learning_curve import fair_rows
from stance_core.evaluation.metrics import macro_f1
from stance_core.features.source import Features
from stance_core.models.distillation.loop import STEP, School, joined
from stance_core.models.model import Model, Prediction, Trained
from stance_core.models.task import Task

# With nothing to validate on, a student that changes less than this share of its teacher's labels is last.
SETTLED = 0.02


@dataclass(frozen=True)
class Distilled:
    trained: Trained
    kept: int
    """The iteration that was kept. 0 is the first teacher."""
    scores: list[float]
    """Validation macro-F1 from the first teacher on. Empty if there was nothing to validate on."""
    changed: list[float]
    """Only in that case: the share of its teacher's labels that each student changed."""
    first: Prediction | None
    """The first teacher's out-of-fold predictions."""


def best_iteration(scores: Sequence[float], patience: int) -> tuple[int, bool]:
    """The iteration to keep, and whether the loop has ended. A student must beat the best so far, not tie."""
    best = 0
    for iteration, score in enumerate(scores):
        if score > scores[best]:
            best = iteration
        elif iteration - best >= patience:
            return best, True
    return best, False


def distill(school: School, task: Task, features: Features) -> Distilled:
    """Run the loop once on all labels and, if it reads them, once without each fold.

    No teacher in a fold's run has seen that fold, so its automatic labels cannot leak it. The iteration whose
    predictions stand for a fold is chosen on the other folds.
    """
    lineage = _Lineage(school.generations(task, features))
    folds = [
        (out, _Lineage(school.generations(rest, features)) if school.reads_labels else lineage)
        for out, rest in task.without_each_fold()
    ]

    def held_out(iterations: Sequence[int]) -> Prediction | None:
        if not folds:
            return None
        said = [
            run[iteration].predict(task.labelled[out], features)
            for (out, run), iteration in zip(folds, iterations, strict=True)
        ]
        return _in_order(joined(said), np.argsort(np.concatenate([np.flatnonzero(out) for out, _ in folds])))

    last = min(school.most_iterations, -(-len(task.unlabelled) // STEP))
    fair, truth = fair_rows(task), task.labelled["stance"].to_numpy()
    if not fair.any():
        changed = _until_settled(lineage, last, task, features)
        kept = len(changed)
        return Distilled(Trained(lineage[kept], held_out([kept] * len(folds))), kept, [], changed, None)

    # One choice on all the fair labels, for the model; then one for each fold, without it.
    judges = [fair, *(fair & ~out for out, _ in folds)]
    scores: list[list[float]] = [[] for _ in judges]
    for iteration in range(last + 1):
        progress.report(f"Training {f'student {iteration}' if iteration else 'the first teacher'}")
        prediction = held_out([iteration] * len(folds))
        assert prediction
        for rows, history in zip(judges, scores, strict=True):
            history.append(macro_f1(truth[rows], prediction.stances[rows], task.classes))
        choices = [best_iteration(history, school.patience) for history in scores]
        if all(ended for _, ended in choices):
            break
    kept, *by_fold = (iteration for iteration, _ in choices)
    shown = scores[0][: kept + school.patience + 1]
    return Distilled(Trained(lineage[kept], held_out(by_fold)), kept, shown, [], held_out([0] * len(folds)))


class _Lineage:
    """The generations of one run, each trained when it is first asked for."""

    def __init__(self, generations: Iterator[Model]) -> None:
        self._coming, self._models = generations, list[Model]()

    def __getitem__(self, iteration: int) -> Model:
        self._models += islice(self._coming, max(0, iteration + 1 - len(self._models)))
        return self._models[iteration]


def _until_settled(lineage: _Lineage, last: int, task: Task, features: Features) -> list[float]:
    probe, changed = task.unlabelled.head(STEP), []
    for iteration in range(1, last + 1):
        progress.report(f"Training student {iteration}")
        before, after = (lineage[n].predict(probe, features).stances for n in (iteration - 1, iteration))
        changed.append(float(np.mean(before != after)))
        if changed[-1] < SETTLED:
            break
    return changed


def _in_order(prediction: Prediction, rows: np.ndarray) -> Prediction:
    parts = {name: part[rows] for name, part in prediction.parts.items()}
    return Prediction(prediction.classes, prediction.probabilities[rows], parts)
