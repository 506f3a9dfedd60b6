"""Which generation of a distillation to keep, and how good it is."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from stance_core import progress
from stance_core.evaluation.metrics import macro_f1
from stance_core.features.source import Features
from stance_core.models.distillation.loop import STEP, DistillationStrategy, Generations, joined
from stance_core.models.model import Prediction, Trained
from stance_core.models.task import Task

# With nothing to validate on, a student that changes less than this share of its teacher's labels is last.
CONVERGED = 0.02


@dataclass(frozen=True)
class Distilled:
    strategy: DistillationStrategy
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


def distill(strategy: DistillationStrategy, task: Task, features: Features) -> Distilled:
    """Run the loop once on all labels, and once without each fold that it would otherwise learn from.

    No teacher in a fold's run has seen that fold, so its automatic labels cannot leak it. The iteration whose
    predictions stand for a fold is chosen on the other folds.
    """
    progress.report("Training the first teacher")
    generations = Generations(strategy, task, features)
    folds = []
    for out, rest in task.without_each_fold():
        separate = strategy.without(task.labelled[out])
        folds.append((out, Generations(separate, rest, features) if separate else generations))

    def held_out(iterations: Sequence[int]) -> Prediction | None:
        if not folds:
            return None
        predictions = [
            run[iteration].predict(task.labelled[out], features)
            for (out, run), iteration in zip(folds, iterations, strict=True)
        ]
        by_fold, rows = joined(predictions), np.argsort(np.argsort(task.folds, kind="stable"))
        parts = {name: part[rows] for name, part in by_fold.parts.items()}
        return Prediction(task.classes, by_fold.probabilities[rows], parts)

    scored, truth = task.validation_rows, task.labelled["stance"].to_numpy()
    if not scored.any():
        changed = _until_converged(generations, task, features)
        kept = len(changed)
        trained = Trained(generations[kept], held_out([kept] * len(folds)))
        return Distilled(strategy, trained, kept, [], changed, None)

    # One choice on all the validation labels, for the model; then one for each fold, without it.
    validation_sets = [scored, *(scored & ~out for out, _ in folds)]
    scores: list[list[float]] = [[] for _ in validation_sets]
    for iteration in range(generations.last + 1):
        if iteration:
            progress.report(f"Training student {iteration}")
        prediction = held_out([iteration] * len(folds))
        assert prediction
        for rows, history in zip(validation_sets, scores, strict=True):
            history.append(macro_f1(truth[rows], prediction.stances[rows], task.classes))
        choices = [best_iteration(history, strategy.patience) for history in scores]
        if all(ended for _, ended in choices):
            break
    kept, *by_fold = (iteration for iteration, _ in choices)
    trained, first = Trained(generations[kept], held_out(by_fold)), held_out([0] * len(folds))
    return Distilled(strategy, trained, kept, scores[0][: kept + strategy.patience + 1], [], first)


def _until_converged(generations: Generations, task: Task, features: Features) -> list[float]:
    probe, changed = task.unlabelled.head(STEP), []
    for iteration in range(1, generations.last + 1):
        progress.report(f"Training student {iteration}")
        before, after = (generations[n].predict(probe, features).stances for n in (iteration - 1, iteration))
        changed.append(float(np.mean(before != after)))
        if changed[-1] < CONVERGED:
            break
    return changed
