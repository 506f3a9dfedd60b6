"""Distillation for `auto` and `lexical` by co-training: each view learns from the others' labels.

A student that reads only what its teacher reads mostly repeats it. Here the words learn from labels that the
language model and the networks helped to make, and the networks from labels that the text made.
"""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from stance_core.features.source import Features
from stance_core.models.channel import Channel
from stance_core.models.distillation.loop import DistillationStrategy, with_automatic
from stance_core.models.fusion import fit_fusion
from stance_core.models.model import CrossValidated, Model, Prediction, Trained, train
from stance_core.models.queue import margins
from stance_core.models.recipes.auto import ByLanguage
from stance_core.models.recipes.lexical import Lexical
from stance_core.models.ridge import Linear, Ridge
from stance_core.models.stacking import logits
from stance_core.models.task import Task
from stance_core.models.text import TextChannel, read_views
from stance_core.models.zero_shot import FEWEST_POSTS
from stance_core.vocabulary import NETWORK_CHANNELS

# Each new head's penalty, and its share of the student's log-odds. The first teacher keeps the rest.
_HEADS = {"states": (3.0, 0.4), "words": (1.0, 0.25)}
# A network learns only from the posts that the text is surest of: this share of each class.
_CONFIDENT_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class CoTraining(DistillationStrategy):
    most_iterations = 4
    patience = 2

    recipe: Lexical
    channels: tuple[str, ...] = ()

    def first_teacher(self, task: Task, features: Features) -> Model:
        return self._first(task, features).model

    def student(self, teachers: list[Model], automatic: Prediction, task: Task, features: Features) -> Model:
        first, held_out = self._first(task, features)
        if "text" not in first.channels:
            return first
        posts = with_automatic(task.labelled, task, automatic.stances)
        # An automatic label counts for as much as its teacher preferred it to the next best stance.
        posts["weight"] = np.append(np.ones(len(task.labelled)), margins(automatic.probabilities) + 0.01)
        text = _with_student_heads(first.channels["text"], posts, task, features)
        channels = first.channels | {"text": text}
        if not isinstance(held_out, CrossValidated) or len(channels) == 1:
            return replace(first, channels=channels)

        wider = replace(task, labelled=_most_confident(automatic.parts["text"], task))
        parts = dict(held_out.fusion_inputs)
        for name in first.channels.keys() & NETWORK_CHANNELS.keys():
            if learned := self.recipe.learn(name, wider, features):
                assert learned.held_out is not None
                channels[name], parts[name] = learned.channel, learned.held_out[: len(task.labelled)]
        # The channels' weights are learned from people's labels alone.
        fusion = fit_fusion(first.fusion.method, parts, task.truth, task.design_effect)
        return Model(task.classes, channels, fusion)

    def _first(self, task: Task, features: Features) -> Trained:
        return features.remember((self, task), lambda: train(self.recipe, task, features, [*self.channels]))


def _with_student_heads(teacher: Channel, posts: pd.DataFrame, task: Task, features: Features) -> Channel:
    """The teacher blended with a class-balanced head per view, trained on `posts`."""
    if isinstance(teacher, ByLanguage):
        covered = teacher.covers(posts)
        encoded = _with_student_heads(teacher.covered, posts[covered], task, features)
        others = _with_student_heads(teacher.others, posts[~covered], task, features)
        return replace(teacher, covered=encoded, others=others)
    assert isinstance(teacher, TextChannel)
    if len(posts) < FEWEST_POSTS or posts["stance"].nunique() < 2:
        return teacher
    views, truth = read_views(posts, teacher.topic, teacher.encoder, features), task.codes(posts)
    odds = logits(teacher.heads, views)
    learnable = {view: _HEADS[view] for view in _HEADS if view in views}
    kept = 1 - sum(share for _, share in learnable.values())
    heads = {view: head * kept for view, head in teacher.heads.items()}
    folds, weight = np.arange(len(posts)) % 3, posts["weight"].to_numpy()
    for view, (penalty, share) in learnable.items():
        linear, scores = Ridge(views[view]).fit(truth, len(task.classes), penalty, folds, weight)
        # On posts that it has not seen, the head gets the teacher's spread and mean.
        scale = _spread(odds) / max(_spread(scores), 1e-6)
        shift = odds.mean(0) - scale * scores.mean(0)
        head = Linear(linear.weights * np.float32(scale), linear.bias * scale + shift) * share
        heads[view] = heads[view] + head if view in heads else head
    return replace(teacher, heads=heads)


def _spread(scores: np.ndarray) -> float:
    centred = scores - scores.mean(0)
    return float((centred - centred.mean(1, keepdims=True)).std())


def _most_confident(probabilities: np.ndarray, task: Task) -> pd.DataFrame:
    """The task's labels, then the automatic ones that are surest within their class."""
    stances = np.array(task.classes)[probabilities.argmax(1)]
    rank = pd.Series(probabilities.max(1)).groupby(stances).rank(pct=True, ascending=False)
    posts = with_automatic(task.labelled, task, stances)
    return posts[np.concatenate([np.ones(len(task.labelled), bool), rank <= _CONFIDENT_SHARE])]
