"""One run: train a recipe on a task, and keep what it says about the test posts."""

from dataclasses import replace

import numpy as np
import pandas as pd

from stance_core.evaluation.concatenation import concatenations
from stance_core.evaluation.outcome import CONCATENATION, Outcome, ablations, choice
from stance_core.features.source import Features
from stance_core.models.few_shot import training_posts
from stance_core.models.model import train
from stance_core.models.recipes import Recipe
from stance_core.models.task import Task


def run(recipe: Recipe, task: Task, test: pd.DataFrame, features: Features) -> Outcome:
    """The test posts' labels are not passed on."""
    test = test[["author", "text"]]
    model, held_out = train(recipe, task, features)
    prediction = model.predict(test, features)
    known = task.truth if len(task.truth) else task.codes(training_posts(task))
    outcome = Outcome(
        predicted=prediction.probabilities.argmax(1),
        parts=prediction.parts,
        shots=task.truth,
        held_out=held_out.parts
        if held_out
        else {n: _fold_by_fold(recipe, n, task, features) for n in model.channels},
        commonest=int(np.bincount(known, minlength=1).argmax()),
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
    for fold in np.unique(task.folds) if channel != "text" else ():
        out = task.folds == fold
        if learned := recipe.learn(channel, replace(task, labelled=task.labelled[~out]), features):
            held_out[out] = learned.channel.predict(task.labelled[out], features)
    return held_out
