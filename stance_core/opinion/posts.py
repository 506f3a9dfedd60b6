"""A target's dated posts as arrays of numbers: all that the statistics read."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
import pandas as pd

from stance_core.vocabulary import PROBABILITIES

# What favor, against and none each add to the score.
VALUE = np.array([1, -1, 0], np.float32)
UNKNOWN = -1


@dataclass(frozen=True, eq=False)
class Posts:
    """Stances are positions in `STANCES`, or `UNKNOWN`. Authors, texts and groups are numbered."""

    key: np.ndarray
    """A hash of the post's id."""
    day: np.ndarray
    """Since 1970, in the workspace's time zone."""
    author: np.ndarray
    """A post with no author has one of its own."""
    text: np.ndarray
    length: np.ndarray
    is_retweet: np.ndarray
    label: np.ndarray
    source: np.ndarray
    """Of the label, as `store.timeline` codes it."""
    predicted: np.ndarray
    probabilities: np.ndarray
    """A row per class of the target and a column per post."""
    group: np.ndarray

    @classmethod
    def of(cls, rows: pd.DataFrame, time_zone: str, classes: int) -> "Posts":
        """From a table with these fields as columns, but `created_at` for `day` and no `group`."""
        local = rows["created_at"].dt.tz_localize("UTC").dt.tz_convert(time_zone).dt.tz_localize(None)
        as_given = ("key", "length", "is_retweet", "label", "source", "predicted")
        return cls(
            day=local.to_numpy().astype("datetime64[D]").astype(np.int32),
            author=pd.factorize(rows["author"])[0],
            text=pd.factorize(rows["text"])[0],
            probabilities=np.stack([rows[name].to_numpy(np.float32) for name in PROBABILITIES[:classes]]),
            group=np.zeros(len(rows), np.int32),
            **{name: rows[name].to_numpy() for name in as_given},
        )

    def __len__(self) -> int:
        return len(self.day)

    def __getitem__(self, rows: np.ndarray) -> "Posts":
        return Posts(**{field.name: getattr(self, field.name)[..., rows] for field in fields(self)})

    @cached_property
    def stance(self) -> np.ndarray:
        """The label, else the prediction."""
        return np.where(self.label != UNKNOWN, self.label, self.predicted)

    @cached_property
    def known(self) -> np.ndarray:
        """The label, else for a retweet the label on which all labelled copies of its text agree."""
        labelled = self.label != UNKNOWN
        labels = pd.Series(self.label[labelled]).groupby(self.text[labelled]).agg(["min", "max"])
        agreed = labels["min"][labels["min"] == labels["max"]]
        of_text = np.full(self.text.max(initial=0) + 1, UNKNOWN, np.int8)
        of_text[agreed.index] = agreed
        return np.where(self.is_retweet & ~labelled, of_text[self.text], self.label)

    @cached_property
    def all_known(self) -> bool:
        return bool((self.known != UNKNOWN).all())

    @cached_property
    def model_only(self) -> np.ndarray:
        """Where the model's prediction is all there is."""
        return (self.known == UNKNOWN) & (self.predicted != UNKNOWN)

    @cached_property
    def copies(self) -> np.ndarray:
        """How many posts have this post's text."""
        return np.bincount(self.text)[self.text]


def totals(codes: np.ndarray, rows: np.ndarray, size: int = 0) -> np.ndarray:
    """The sum of each of `rows` by code: a column per code."""
    return np.stack([np.bincount(codes, row, size) for row in rows])
