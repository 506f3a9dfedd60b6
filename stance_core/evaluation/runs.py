"""Running: train a recipe on a task, and keep what it says about the test posts."""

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
from stance_core.models.few_shot import class_counts
from stance_core.models.model import train
from stance_core.models.recipes import Recipe
from stance_core.models.task import Task


def run(recipe: Recipe, task: Task, test: pd.DataFrame, features: Features) -> Outcome:
    """The test posts' labels are not passed on."""
    test = test[["author", "text"]]
    model, held_out = train(recipe, task, features)
    prediction = model.predict(test, features)

    outcome = Outcome(
        predicted=prediction.probabilities.argmax(1),
        parts=prediction.parts,
        shots=task.truth,
        held_out=held_out.parts
        if held_out
        else {n: _fold_by_fold(recipe, n, task, features) for n in model.channels},
        commonest=int(class_counts(task).argmax()),
        echo=task.echo,
    )
    if len(model.channels) > 1:
        for names, answers in concatenations(recipe, model, task, test, features):
            outcome.decided[choice(names, CONCATENATION)] = answers
        for names in ablations(list(model.channels)):
            outcome.decided[choice(names, "learned")] = outcome.decide(names, "learned")
    return outcome


def _fold_by_fold(recipe: Recipe, channel: str, task: Task, features: Features) -> np.ndarray:
    """Out-of-fold probabilities, for a recipe that gives none. Its text channel is too slow, and abstains."""
    held_out = np.full((len(task.truth), len(task.classes)), np.nan)
    for out, rest in task.without_each_fold() if channel != "text" else ():
        if learned := recipe.learn(channel, rest, features):
            held_out[out] = learned.channel.predict(task.labelled[out], features)
    return held_out


def carry_out(plan: Plan, done: set[str], features: Features) -> Iterator[tuple[Step, Outcome, float]]:
    """Each step whose digest is not in `done`, with its outcome and the seconds it took."""
    steps = [step for step in plan.steps if step.digest not in done]
    for name in {step.recipe for step in steps}:
        plan.recipes[name].download()
    task_for = lru_cache(maxsize=1)(plan.task)
    for number, step in enumerate(steps, len(plan.steps) - len(steps)):
        progress.report("Runs", number, len(plan.steps))
        task, began = task_for(step.source, step.destination, step.shots, step.seed), time.monotonic()
        test = plan.materials[step.destination].split(step.seed).test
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
