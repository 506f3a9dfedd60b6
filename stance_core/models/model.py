"""A model is channels plus a fusion. Every recipe is trained by `train`."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from stance_core import progress
from stance_core.errors import InputError, NotReadyError
from stance_core.features.device import with_cpu_fallback
from stance_core.features.source import Features
from stance_core.models.channel import Channel
from stance_core.models.fusion import Fusion, Parts, fit_fusion
from stance_core.models.machine import on_coverage
from stance_core.models.recipes import Recipe
from stance_core.models.task import Task
from stance_core.vocabulary import CHANNELS, MACHINE_CHANNELS, PROBABILITIES


@dataclass(frozen=True)
class Prediction:
    classes: tuple[str, ...]
    probabilities: np.ndarray
    parts: Parts
    """Each channel's own probabilities."""

    @property
    def stances(self) -> np.ndarray:
        return np.array(self.classes)[self.probabilities.argmax(1)]

    def table(self) -> pd.DataFrame:
        """`predicted`, and a probability for each of the three stances: 0 for one the target lacks."""
        table = pd.DataFrame(self.probabilities, columns=[f"p_{stance}" for stance in self.classes])
        return table.reindex(columns=list(PROBABILITIES), fill_value=0.0).assign(predicted=self.stances)


@dataclass(frozen=True)
class CrossValidated(Prediction):
    fusion_inputs: Parts
    """The channels' out-of-fold probabilities that the final fusion was fitted on. They are not nested."""


@dataclass(frozen=True)
class Model:
    classes: tuple[str, ...]
    channels: dict[str, Channel]
    fusion: Fusion

    @with_cpu_fallback
    def predict(self, posts: pd.DataFrame, features: Features) -> Prediction:
        parts = {name: channel.predict(posts, features) for name, channel in self.channels.items()}
        return Prediction(self.classes, self.fusion(parts), parts)


class Trained(NamedTuple):
    model: Model
    held_out: Prediction | None
    """Out-of-fold predictions for the task's labelled posts, if the recipe can afford them."""

    def remarks(self, task: Task) -> list[str]:
        """What the user should know about the model."""
        remarks = [channel.remark() for channel in self.model.channels.values()]
        if "student" in self.model.channels:
            remarks.append(on_coverage(task))
        share = self.model.fusion.abstains(self.held_out.parts).mean() if self.held_out else 0
        if share and not self.model.channels.keys() & {"text", "student"}:
            remarks.append(
                f"These channels say nothing about {share:.0%} of the labelled posts. Such posts get the "
                "commonest stance; add the text channel to read them."
            )
        return list(filter(None, remarks))


def train(recipe: Recipe, task: Task, features: Features, channels: list[str] | None = None) -> Trained:
    """Learn the `channels` named, or else every channel of the recipe for which there is data."""
    own, every = (*recipe.channels, *recipe.machine_channels), (*CHANNELS, *MACHINE_CHANNELS)
    if unknown := set(channels or ()) - set(own):
        known = own if unknown <= set(every) else every
        raise InputError(f'This recipe has no channel "{unknown.pop()}". Choose from: {", ".join(known)}.')
    names, learned = channels or (own if task.machine else recipe.channels), {}
    # Text may take hours, so whatever is wrong with a network is found first.
    for name in sorted(names, key=lambda name: name == "text"):
        progress.report(f"Training the {name} channel")
        if result := recipe.learn(name, task, features):
            learned[name] = result
        elif channels and name in MACHINE_CHANNELS:
            raise NotReadyError(
                on_coverage(task)
                or f"The {name} channel has too few machine labels. Import some, or leave the channel out."
            )
        elif channels:
            raise NotReadyError(
                f"The {name} channel has nothing to learn from: it needs labelled posts of two classes whose "
                "authors have such edges. Import the edges, label more posts, or leave the channel out."
            )
    if not learned:
        raise NotReadyError("This recipe needs labels. Label some posts, or name a source target.")

    learned = {name: learned[name] for name in names if name in learned}
    parts = {name: result.held_out for name, result in learned.items() if result.held_out is not None}
    if recipe.retrains_per_fold and (len(set(task.folds)) > 1 or task.usable_sources):
        parts = {name: out_of_fold(recipe, name, task, features) for name in learned}
    abstaining = np.full((len(task.truth), len(task.classes)), np.nan)
    held_out = {name: parts.get(name, abstaining) for name in learned}
    fusion = fit_fusion(recipe.fusion, held_out, task.truth, task.design_effect)
    channels_learned = {name: result.channel for name, result in learned.items()}
    model = Model(task.classes, channels_learned, replace(fusion, prior=task.class_counts + 1.0))
    if len(parts) < len(learned) or task.labelled.empty:
        return Trained(model, None)
    by_fold = {name: result.by_fold for name, result in learned.items() if result.by_fold is not None}
    return Trained(model, _cross_validate(recipe.fusion, held_out, by_fold, task))


def _cross_validate(method: str, held_out: Parts, by_fold: Parts, task: Task) -> CrossValidated:
    """Each fold's predictions, from channels and a fusion that were fitted without that fold."""
    parts = held_out | {name: part[task.folds, np.arange(len(task.folds))] for name, part in by_fold.items()}
    fused = np.zeros((len(task.truth), len(task.classes)))
    for fold in np.unique(task.folds):
        out = task.folds == fold
        unseen = held_out | {name: part[fold] for name, part in by_fold.items()}
        others = {name: part[~out] for name, part in unseen.items()}
        fusion = fit_fusion(method, others, task.truth[~out], task.design_effect)
        fused[out] = fusion({name: part[out] for name, part in parts.items()})
    return CrossValidated(task.classes, fused, parts, held_out)


def out_of_fold(recipe: Recipe, channel: str, task: Task, features: Features) -> np.ndarray:
    """Train the channel without each fold, and predict that fold. Where it cannot be trained, it abstains."""
    held_out = np.full((len(task.truth), len(task.classes)), np.nan)
    for out, rest in task.without_each_fold():
        if learned := recipe.learn(channel, rest, features):
            held_out[out] = learned.channel.predict(task.labelled[out], features)
    return held_out
