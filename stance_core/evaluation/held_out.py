"""How good a model is on posts that it did not learn from."""

from typing import Any

import numpy as np
import pandas as pd

from stance_core.evaluation.metrics import macro_f1, quality
from stance_core.evaluation.splits import apart_from, keyed
from stance_core.features.source import Features
from stance_core.models.folds import groups
from stance_core.models.model import Model, Prediction
from stance_core.models.task import Task, unchosen
from stance_core.vocabulary import STANCES

FEWEST_LABELS = 10
_BATCH = 4096


def cross_validated(task: Task, held_out: Prediction | None) -> dict[str, Any] | None:
    """Quality on the out-of-fold predictions, and each channel's macro-F1 where it did not abstain.

    Posts that the model or a person picked for being hard are left out: they would bias every score.
    """
    fair = unchosen(task.labelled)
    if held_out is None or fair.sum() < FEWEST_LABELS:
        return None
    posts, classes = task.labelled[fair], np.array(task.classes)
    channels = {}
    for name, part in held_out.parts.items():
        rows = fair & ~np.isnan(part[:, 0])
        score = macro_f1(task.labelled["stance"][rows], classes[part[rows].argmax(1)], task.classes)
        channels[name] = {"macro_f1": score, "n": int(rows.sum())}
    return quality(posts["stance"], held_out.stances[fair], task.classes, groups(posts)) | {
        "channels": channels
    }


def evaluate(model: Model, posts: pd.DataFrame, learned: pd.DataFrame, features: Features) -> dict[str, Any]:
    """Quality on labelled `posts`. A class that the model lacks counts against it."""
    batches = (posts.iloc[start : start + _BATCH] for start in range(0, len(posts), _BATCH))
    predicted = np.concatenate([model.predict(batch, features).stances for batch in batches])
    classes = [stance for stance in STANCES if stance in model.classes or (posts["stance"] == stance).any()]
    seen = len(posts) - len(apart_from(keyed(learned), keyed(posts)))
    return quality(posts["stance"], predicted, classes, groups(posts)) | {"seen_in_training": seen}
