"""The report of a distillation: the paper's table, the score per iteration and the learning curve."""

from dataclasses import replace
from typing import NotRequired

from numpy.typing import ArrayLike

from stance_core.evaluation.distillation import CONVERGED, Distilled
from stance_core.evaluation.learning_curve import LearningCurve, learning_curve
from stance_core.evaluation.metrics import confusion, interval, macro, resampled_f1
from stance_core.features.source import Features
from stance_core.models.distillation.loop import STEP
from stance_core.models.folds import groups
from stance_core.models.model import train
from stance_core.models.recipes import get_recipe
from stance_core.models.task import FEWEST_SCORED, Task
from stance_core.results import Distillation

# The paper's names for each first teacher, and for the model distilled from it.
NAMES = {
    "self": ("Fully-Supervised", "Data-Distillation-Self"),
    "stance": ("Transfer-Stance", "Data-Distillation-Stance"),
    "sentiment": ("Transfer-Sent", "Data-Distillation-Sent"),
}


class DistillationReport(Distillation):
    verdict: str
    table: list[dict[str, object]]
    iterations: list[dict[str, object]]
    curve: LearningCurve | None
    # Added when it is stored: the recipe, the model's id, and whether that is still the target's model.
    recipe: NotRequired[str]
    model: NotRequired[str]
    current: NotRequired[bool]


def report(
    outcomes: dict[str, Distilled], teacher: str, task: Task, features: Features
) -> DistillationReport:
    """Ready for JSON. `teacher` names the outcome whose model is kept."""
    outcome, own = outcomes[teacher], outcomes.get("self")
    automatic = min(outcome.kept * STEP, len(task.unlabelled))
    curve = own and learning_curve(lambda rest: own.strategy.first_teacher(rest, features), task, features)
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
        "curve": curve or None,
    }


def four_scores(truth: ArrayLike, predicted: ArrayLike, classes: tuple[str, ...]) -> dict[str, float]:
    """Macro precision, recall and F1, and accuracy."""
    matrix = confusion(truth, predicted, classes)
    scores = {score: float(macro(matrix, score)) for score in ("precision", "recall", "f1")}
    return scores | {"accuracy": float(matrix.trace() / matrix.sum())}


def _table(outcomes: dict[str, Distilled], task: Task, features: Features) -> list[dict[str, object]]:
    alone = replace(task, sources=())
    predictions = {
        name.title(): train(get_recipe(name), alone, features).held_out for name in ("random", "majority")
    }
    predictions |= {NAMES[name][0]: outcome.first for name, outcome in outcomes.items()}
    predictions |= {NAMES[name][1]: outcome.trained.held_out for name, outcome in outcomes.items()}
    scored = task.validation_rows
    posts, rows = task.labelled[scored], list[dict[str, object]]()
    for name, prediction in predictions.items():
        assert prediction
        compared = (posts["stance"], prediction.stances[scored], task.classes)
        low, high = interval(resampled_f1(*compared, groups(posts)))
        scores = four_scores(*compared) | {"f1_low": low, "f1_high": high, "n": len(posts)}
        rows.append({"model": name, **scores})
    return rows


def _verdict(outcome: Distilled, automatic: int) -> str:
    student = f"Student {outcome.kept} is kept. It learned from {automatic:,} automatic labels"
    if not outcome.scores:
        last = outcome.changed[-1]
        reason = f"that is under {CONVERGED:.0%}" if last < CONVERGED else "the unlabelled posts were used up"
        return (
            f"{student} and changed {last:.1%} of its teacher's; the loop stopped because {reason}. "
            f"Whether it is better is not known: validation takes {FEWEST_SCORED} random or imported labels."
        )
    first, best = outcome.scores[0], outcome.scores[outcome.kept]
    if outcome.kept:
        return f"{student}, and raised macro-F1 on validation from {first:.3f} to {best:.3f}."
    return f"The teacher is kept: no student beat its macro-F1 of {first:.3f} on validation."
