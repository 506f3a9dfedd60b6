"""The two channels that machine labels give (docs/annotators.md).

`machine` is the annotators' own answer for a post. `student` is the recipe's text model trained on those
answers, and so speaks for the posts that no annotator saw too. People's labels weigh and correct both.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import softmax

from stance_core.features.source import Features
from stance_core.identity import text_keys
from stance_core.models.channel import Channel, Learned
from stance_core.models.folds import FOLDS
from stance_core.models.fusion import log_odds
from stance_core.models.machine_labels import post_keys
from stance_core.models.recipes import Recipe
from stance_core.models.stacking import WeightPrior, fit_pool
from stance_core.models.task import Task, fingerprint
from stance_core.wording import counted

# Until people's labels say otherwise, this share of an annotator's answers is taken to be a random guess.
_GUESSES = 0.25
_TRUST, _CONFUSION = WeightPrior(1.0, 0.5), WeightPrior(0.0, 0.7, may_be_negative=True)
_FEWEST_TAUGHT = 20
_MOST_ENCODED = 2000  # posts that a student with a language model learns from


@dataclass(frozen=True)
class Lookup:
    """Probabilities by key."""

    keys: np.ndarray
    """Sorted."""
    probabilities: np.ndarray

    @classmethod
    def of(cls, keys: np.ndarray, probabilities: np.ndarray) -> "Lookup":
        order = keys.argsort()
        return cls(keys[order], probabilities[order].astype(np.float32))

    def __call__(self, keys: np.ndarray) -> np.ndarray:
        """NaN for an unknown key."""
        rows = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        return np.where((self.keys[rows] == keys)[:, None], self.probabilities[rows].astype(float), np.nan)


@dataclass(frozen=True)
class MachineChannel(Channel):
    """Abstains on a post that had no machine label at training time."""

    by_post: Lookup

    def predict(self, posts: pd.DataFrame, features: Features) -> np.ndarray:
        return self.by_post(post_keys(posts))


@dataclass(frozen=True)
class StudentChannel(Channel):
    """A text that it learned from gets its out-of-fold prediction, so that all posts are predicted alike."""

    reader: Channel
    by_text: Lookup

    def predict(self, posts: pd.DataFrame, features: Features) -> np.ndarray:
        probabilities = self.by_text(text_keys(posts["text"].tolist()))
        if (is_new := np.isnan(probabilities[:, 0])).any():
            probabilities[is_new] = self.reader.predict(posts[is_new], features)
        return probabilities

    def remark(self) -> str:
        return f"The student channel learned from the machine labels of {len(self.by_text.keys):,} posts."


def learn_machine(task: Task) -> Learned | None:
    """A multinomial regression of people's labels on the annotators' answers. With no labels, its prior."""
    if not (machine := task.machine) or not machine.usable.any():
        return None
    effects, priors = zip(*_effects(*machine.answers.shape[1:]), strict=True)
    rows = machine.ids.get_indexer(task.labelled["id"])
    answered = rows >= 0
    scores = _terms(machine.answers[rows]) @ np.stack(effects)

    def predict(posts: np.ndarray, learned_from: np.ndarray) -> np.ndarray:
        """It learns from the answers that are set aside too, but does not read them."""
        pool, _ = fit_pool(scores[:, learned_from], task.truth[learned_from], priors)
        terms = _terms(machine.answers[posts] * machine.usable[posts, :, None])
        return softmax(terms @ np.tensordot(pool.weights, effects, 1) + pool.bias, axis=1)

    speaks = machine.usable.sum(1) > 0
    by_fold = np.stack([predict(rows, answered & (task.folds != fold)) for fold in range(FOLDS)])
    by_fold[:, ~(answered & speaks[rows])] = np.nan
    channel = MachineChannel(Lookup.of(machine.keys[speaks], predict(speaks, answered)))
    return Learned(channel, by_fold[task.folds, np.arange(len(rows))], by_fold)


def learn_student(recipe: Recipe, task: Task, features: Features) -> Learned | None:
    """It sees no label by a person, so its predictions for their posts are held out as they are."""
    if not task.machine:
        return None
    taught = task.machine.taught.head(_MOST_ENCODED) if recipe.encoder else task.machine.taught
    if len(taught) < _FEWEST_TAUGHT or taught["stance"].nunique() < 2:
        return None
    learned = features.remember(
        ("student", recipe, task.topic, task.classes, task.seed, fingerprint(taught)),
        lambda: recipe.learn("text", replace(task, labelled=taught, sources=(), machine=None), features),
    )
    channel = StudentChannel(learned.channel, Lookup.of(text_keys(taught["text"].tolist()), learned.held_out))
    return Learned(channel, channel.predict(task.labelled, features))


def on_coverage(task: Task) -> str:
    """Why some machine labels only teach the student. Empty if none does."""
    if not (machine := task.machine):
        return ""
    set_aside = (machine.answers.any(2) & ~machine.usable).any(1)
    if not (unused := int(set_aside[~machine.ids.isin(task.labelled["id"])].sum())):
        return ""
    return (
        f"The machine labels of {counted(unused, 'post')} only teach the student: too few of the posts that "
        "people labelled have one, so their errors cannot be measured. Have the machine label those too."
    )


def _terms(answers: np.ndarray) -> np.ndarray:
    """For each annotator, the log-odds of its answer and the answer itself, divided by how many answered."""
    classes, has_answer = answers.shape[2], answers.any(2, keepdims=True)
    odds = log_odds((1 - _GUESSES) * answers + _GUESSES / classes)
    terms = np.concatenate([odds, answers], axis=2) / has_answer.sum(1, keepdims=True).clip(1)
    return terms.reshape(len(answers), 2 * classes * answers.shape[1])


def _effects(annotators: int, classes: int) -> Iterator[tuple[np.ndarray, WeightPrior]]:
    """On `_terms`: how far each annotator is trusted, and how each of its answers points to each class."""
    for annotator in range(annotators):
        weights = np.zeros((1 + classes**2, annotators, 2, classes, classes), np.float32)
        weights[0, annotator, 0] = np.eye(classes)
        weights[1:, annotator, 1] = np.eye(classes**2).reshape(-1, classes, classes)
        for number, effect in enumerate(weights):
            yield effect.reshape(-1, classes), _CONFUSION if number else _TRUST
