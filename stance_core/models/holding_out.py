"""Cross-validation for whatever has to be trained anew for each fold."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from stance_core.models.task import Task


def without_each_fold(task: Task) -> Iterator[tuple[np.ndarray, Task]]:
    """Each fold's rows, and the task without them."""
    for fold in np.unique(task.folds):
        out = task.folds == fold
        yield out, replace(task, labelled=task.labelled[~out])
