"""The text channel of `auto` and `lexical`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache, partial

import numpy as np
import pandas as pd
from scipy.special import softmax

from stance_core.features.hub import Checkpoint
from stance_core.features.source import Features
from stance_core.features.words import bag_of_words
from stance_core.models.channel import Learned
from stance_core.models.coverage import TextReader
from stance_core.models.folds import FOLDS
from stance_core.models.ridge import Linear, Matrix, Ridge
from stance_core.models.stacking import Head, WeightPrior, logits, stack
from stance_core.models.task import Source, Task, fingerprint
from stance_core.models.zero_shot import FEW_LABELS, FEWEST_POSTS, POOL, verdict_bias, zero_shot_heads

_PENALTY = {"states": 0.8, "words": 0.5}
_OWN = {"states": WeightPrior(3.5, 1.0), "words": WeightPrior(2.5, 1.5)}
_SOURCE = {"states": WeightPrior(1.5, 0.7), "words": WeightPrior(0.5, 0.7, may_be_negative=True)}


@dataclass(frozen=True)
class TextChannel(TextReader):
    topic: str
    encoder: Checkpoint | None
    heads: dict[str, Linear]

    def predict(self, posts: pd.DataFrame, features: Features) -> np.ndarray:
        views = read_views(posts, self.topic, self.encoder, features)
        return softmax(logits(self.heads, views), axis=1)


def read_views(
    posts: pd.DataFrame, topic: str, encoder: Checkpoint | None, features: Features
) -> dict[str, Matrix]:
    texts = posts["text"].tolist()
    views: dict[str, Matrix] = {"words": bag_of_words(texts)}
    if encoder:
        encoded = features.nli_features(encoder, topic, texts)
        views |= {"entailment": encoded.entailment, "states": encoded.states}
    return views


def learn_text(task: Task, features: Features, encoder: Checkpoint | None) -> Learned:
    """With no `encoder`, from the words alone."""
    classes, count = len(task.classes), len(task.labelled)
    pool = task.unlabelled["text"].head(POOL if count < FEW_LABELS else 0)
    # With no post at all, the topic itself stands in to give the features their shape.
    texts = [*task.labelled["text"], *pool] or [task.topic]
    views = read_views(pd.DataFrame({"text": texts}), task.topic, encoder, features)

    heads = zero_shot_heads(views, classes, count, verdict_bias(encoder, task.topic, features))
    for source in task.usable_sources:
        heads += _source_heads(source, task, views, encoder, features)
    if len(np.unique(task.truth)) > 1:
        in_fold = np.eye(FOLDS, dtype=bool)[task.folds]
        for view in (view for view in _PENALTY if view in views):
            fitted = Ridge(views[view][:count]).cross_fit(task.truth, classes, _PENALTY[view], in_fold)
            heads.append(Head(view, *fitted, _OWN[view]))

    merged, held_out, by_fold = stack(heads, task.truth, task.folds)
    return Learned(TextChannel(task.topic, encoder, merged), held_out, by_fold)


def _source_heads(
    source: Source, task: Task, views: dict[str, Matrix], encoder: Checkpoint | None, features: Features
) -> Iterator[Head]:
    """A head per view, trained on a source. A fold is scored without the source posts that it overlaps."""
    truth, classes, shared = (
        task.codes(source.labelled),
        len(task.classes),
        task.shared_folds(source.labelled),
    )
    source_views = cache(partial(read_views, source.labelled, source.topic, encoder, features))
    key = (fingerprint(source.labelled), source.topic, task.classes, encoder)

    def fit(view: str) -> Linear:
        return Ridge(source_views()[view]).fit(truth, classes, _PENALTY[view])[0]

    for view in (view for view in _PENALTY if view in views):
        if shared.any():
            ridge = Ridge(source_views()[view])
            linear, scores = ridge.cross_fit(truth, classes, _PENALTY[view], shared, views[view])
        else:  # One head serves every fold, whatever labels the target has.
            linear = features.remember((view, *key), partial(fit, view))
            scores = linear(views[view])[:, None]
        if len(scores) >= FEWEST_POSTS:
            # The target's name shifts every score alike, and says nothing about stance.
            linear = Linear(linear.weights, linear.bias - linear(views[view]).mean(0))
            scores = scores - scores.mean(0)
        prior = replace(_SOURCE[view], mean=_SOURCE[view].mean / len(task.usable_sources))
        yield Head(view, linear, scores[: len(task.labelled)], prior)
