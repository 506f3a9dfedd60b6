"""Running experiments: train a recipe on a task, and keep its predictions for the test posts."""

import time
from collections.abc import Iterator
from contextvars import copy_context
from functools import lru_cache

import numpy as np
import pandas as pd

from stance_core import progress
from stance_core.evaluation.concatenation import concatenations
from stance_core.evaluation.outcome import CONCATENATION, Outcome, ablations, choice
from stance_core.evaluation.plan import Plan, Step
from stance_core.features.source import Features
from stance_core.models.model import CrossValidated, out_of_fold, train
from stance_core.models.recipes import Recipe
from stance_core.models.task import Task


def run(recipe: Recipe, task: Task, test: pd.DataFrame, features: Features) -> Outcome:
    """The test posts' labels are not passed on."""
    test = test[["author", "text"]]
    model, held_out = train(recipe, task, features)
    prediction = model.predict(test, features)

    if isinstance(held_out, CrossValidated):
        parts = held_out.fusion_inputs
    else:  # The text channel of such a recipe is too slow to train again, so it abstains.
        parts = {name: out_of_fold(recipe, name, task, features) for name in model.channels.keys() - {"text"}}
        parts["text"] = np.full((len(task.truth), len(task.classes)), np.nan)
    predicted, commonest = prediction.probabilities.argmax(1), int(task.class_counts.argmax())
    outcome = Outcome(predicted, prediction.parts, task.truth, parts, commonest, {}, task.design_effect)
    if len(model.channels) > 1:
        for names, answers in concatenations(recipe, model, task, test, features):
            outcome.decided[choice(names, CONCATENATION)] = answers
        for names in ablations(list(model.channels)):
            outcome.decided[choice(names, "learned")] = outcome.decide(names, "learned")
    return outcome


def run_plan(plan: Plan, done: set[str], features: Features) -> Iterator[tuple[Step, Outcome, float]]:
    """Each step whose digest is not in `done`, with its outcome and the seconds it took."""
    steps = [step for step in plan.steps if step.digest not in done]
    for name in {step.recipe for step in steps}:
        plan.recipes[name].download()
    task_for = lru_cache(maxsize=1)(plan.task)
    for number, step in enumerate(steps, len(plan.steps) - len(steps)):
        progress.report("Runs", number, len(plan.steps))
        task, began = task_for(step.source, step.destination, step.shots, step.seed), time.monotonic()
        test = plan.by_target[step.destination].split(step.seed).test
        with progress.listen(_when_slow(f"Run {number + 1:,} of {len(plan.steps):,} ({step.recipe})")):
            outcome = run(plan.recipes[step.recipe], task, test, features)
        yield step, outcome, time.monotonic() - began


def _when_slow(title: str) -> progress.Listener:
    """Passes on a run's own reports once it has lasted a while. Quick runs are only counted."""
    outer, began = copy_context(), time.monotonic()

    def relay(stage: str, done: int, total: int) -> None:
        if time.monotonic() - began > 3:
            outer.run(progress.report, f"{title}. {stage}", done, total)

    return relay
