"""The CT-TN paper's few-shot training set: source posts and shots in one pile, all weighing alike."""

import numpy as np
import pandas as pd

from stance_core.models.task import Task


def training_posts(task: Task) -> pd.DataFrame:
    """`author`, `text`, `stance` and the `topic` that the stance is towards. The shots come last."""
    tables = [(source.labelled, source.topic) for source in task.usable_sources] + [
        (task.labelled, task.topic)
    ]
    return pd.concat(
        [posts[["author", "text", "stance"]].assign(topic=topic) for posts, topic in tables],
        ignore_index=True,
    )


def learnable(task: Task) -> bool:
    """Whether the pile holds two classes."""
    return training_posts(task)["stance"].nunique() > 1


def class_counts(task: Task) -> np.ndarray:
    """Among the target's labels or, if it has none, its sources'."""
    truth = task.truth if len(task.truth) else task.codes(training_posts(task))
    return np.bincount(truth, minlength=len(task.classes))
