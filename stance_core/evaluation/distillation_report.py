"""What a distillation came to: the paper's table, the score per iteration and the learning curve."""

from dataclasses import replace
from functools import partial
from typing import Any

from numpy.typing import ArrayLike

from stance_core.evaluation.distillation import SETTLED, Distilled
from stance_core.evaluation.learning_curve import FEWEST_FAIR, fair_rows, learning_curve
from stance_core.evaluation.metrics import confusion, interval, macro, resampled_f1
from stance_core.features.source import Features
from stance_core.models.distillation.loop import STEP, School
from stance_core.models.folds import groups
from stance_core.models.model import train
from stance_core.models.recipes import get_recipe
from stance_core.models.task import Task

# The paper's names for each first teacher, and for the model distilled from it.
NAMES = {
    "self": ("Fully-Supervised", "Data-Distillation-Self"),
    "stance": ("Transfer-Stance", "Data-Distillation-Stance"),
    "sentiment": ("Transfer-Sent", "Data-Distillation-Sent"),
}


def report(
    outcomes: dict[str, Distilled], schools: dict[str, School], teacher: str, task: Task, features: Features
) -> dict[str, Any]:
    """Ready for JSON. `teacher` names the outcome whose model is kept."""
    outcome, own = outcomes[teacher], schools.get("self")
    automatic = min(outcome.kept * STEP, len(task.unlabelled))
    return {
        "teacher": teacher,
        "kept": outcome.kept,
        "automatic_labels": automatic,
        "verdict": _verdict(outcome, automatic),
        "table": _table(outcomes, task, features) if outcome.scores else [],
        "iterations": [
            {"run": NAMES[name][1], "iteration": iteration, "macro_f1": score, "kept": iteration == run.kept}
            for name, run in outcomes.items()
            for iteration, score in enumerate(run.scores)
        ],
        "curve": own and learning_curve(partial(own.first_teacher, features=features), task, features),
    }


def four_scores(truth: ArrayLike, predicted: ArrayLike, classes: tuple[str, ...]) -> dict[str, float]:
    """Macro precision, recall and F1, and accuracy."""
    matrix = confusion(truth, predicted, classes)
    scores = {score: float(macro(matrix, score)) for score in ("precision", "recall", "f1")}
    return scores | {"accuracy": float(matrix.trace() / matrix.sum())}


def _table(outcomes: dict[str, Distilled], task: Task, features: Features) -> list[dict[str, Any]]:
    alone = replace(task, sources=())
    predictions = {
        name.title(): train(get_recipe(name), alone, features).held_out for name in ("random", "majority")
    }
    predictions |= {NAMES[name][0]: outcome.first for name, outcome in outcomes.items()}
    predictions |= {NAMES[name][1]: outcome.trained.held_out for name, outcome in outcomes.items()}
    fair = fair_rows(task)
    posts, rows = task.labelled[fair], []
    for name, prediction in predictions.items():
        assert prediction
        judged = (posts["stance"], prediction.stances[fair], task.classes)
        low, high = interval(resampled_f1(*judged, groups(posts)))
        rows.append({"model": name, **four_scores(*judged), "f1_low": low, "f1_high": high, "n": len(posts)})
    return rows


def _verdict(outcome: Distilled, automatic: int) -> str:
    student = f"Student {outcome.kept} is kept. It learned from {automatic:,} automatic labels"
    if not outcome.scores:
        last = outcome.changed[-1]
        reason = (
            f"that is under {SETTLED:.0%}" if last < SETTLED else "its pool of unlabelled posts was used up"
        )
        return (
            f"{student} and changed {last:.1%} of its teacher's; the loop stopped because {reason}. "
            f"Whether it is better is not known: validation takes {FEWEST_FAIR} random or imported labels."
        )
    first, best = outcome.scores[0], outcome.scores[outcome.kept]
    if outcome.kept:
        return f"{student}, and raised macro-F1 on validation from {first:.3f} to {best:.3f}."
    return f"The teacher is kept: no student beat its macro-F1 of {first:.3f} on validation."
