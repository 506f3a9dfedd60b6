"""What every channel does, whatever is inside it."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
import pandas as pd

from stance_core.features.source import Features


class Channel(ABC):
    """One source of evidence, trained. Subclasses are dataclasses that `storage` can save."""

    @abstractmethod
    def predict(self, posts: pd.DataFrame, features: Features) -> np.ndarray:
        """Class probabilities, a row per post. A row of NaN abstains."""

    def remark(self) -> str:
        """Anything measured in training that the user should know."""
        return ""


class Learned(NamedTuple):
    channel: Channel
    held_out: np.ndarray | None = None
    """Out-of-fold probabilities for the task's labelled posts; `None` where folds would cost too much."""
    by_fold: np.ndarray | None = None
    """Nested: for each fold, probabilities for all labelled posts that were made without that fold.

    Where they are given, quality is measured on these, and `held_out` serves only to fit the final fusion.
    """
