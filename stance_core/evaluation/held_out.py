"""How good a model is on posts that it did not learn from."""

import numpy as np
import pandas as pd

from stance_core.evaluation.metrics import macro_f1, quality
from stance_core.features.source import Features
from stance_core.models.folds import groups, overlap
from stance_core.models.model import Model, Prediction
from stance_core.models.task import Task, is_random_sample
from stance_core.results import Quality
from stance_core.vocabulary import STANCES

FEWEST_LABELS = 10
_BATCH = 4096


def cross_validated(task: Task, held_out: Prediction | None) -> Quality | None:
    """Quality on the out-of-fold predictions, and each channel's macro-F1 where it did not abstain.

    Posts that the model or a person picked for being hard are left out: they would bias every score.
    """
    scored = is_random_sample(task.labelled)
    if held_out is None or scored.sum() < FEWEST_LABELS:
        return None
    posts, classes = task.labelled[scored], np.array(task.classes)
    channels = {}
    for name, part in held_out.parts.items():
        rows = scored & ~np.isnan(part[:, 0])
        score = macro_f1(task.labelled["stance"][rows], classes[part[rows].argmax(1)], task.classes)
        channels[name] = {"macro_f1": score, "n": int(rows.sum())}
    scores = quality(posts["stance"], held_out.stances[scored], task.classes, groups(posts))
    return scores | {"channels": channels}


def evaluate(model: Model, posts: pd.DataFrame, learned: pd.DataFrame, features: Features) -> Quality:
    """Quality on labelled `posts`. A class that the model lacks counts against it."""
    batches = (posts.iloc[start : start + _BATCH] for start in range(0, len(posts), _BATCH))
    predicted = np.concatenate([model.predict(batch, features).stances for batch in batches])
    classes = [stance for stance in STANCES if stance in model.classes or (posts["stance"] == stance).any()]
    seen = int(overlap(posts, learned).sum())
    return quality(posts["stance"], predicted, classes, groups(posts)) | {"seen_in_training": seen}
