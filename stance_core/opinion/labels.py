"""The labels of some posts, and the stances that they settle."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from stance_core.opinion.posts import UNKNOWN, Posts

_DISTINCTIVE_LENGTH = 30  # bytes; a shorter text, such as "No way", can mean different things


@dataclass(frozen=True, eq=False)
class Labels:
    posts: Posts
    table: pd.DataFrame
    """A row per labelled post: its `row` in `posts`, and the columns of `store.timeline.labels`."""

    @classmethod
    def of(cls, posts: Posts, table: pd.DataFrame) -> "Labels":
        """Labels of other posts are left out."""
        table = table.assign(row=posts.index.get_indexer(table["key"]))
        return cls(posts, table[table["row"] >= 0].sort_values("key", ignore_index=True))

    @cached_property
    def label(self) -> np.ndarray:
        """Each post's, as a position in `STANCES`, or `UNKNOWN`."""
        label = np.full(len(self.posts), UNKNOWN, np.int8)
        label[self.table["row"]] = self.table["label"]
        return label

    @cached_property
    def stance(self) -> np.ndarray:
        """The label, else the prediction."""
        return np.where(self.label != UNKNOWN, self.label, self.posts.predicted)

    @cached_property
    def inherited(self) -> np.ndarray:
        """For a retweet or a pasted copy, the label on which all the labelled posts with its text agree."""
        posts, rows = self.posts, self.table["row"].to_numpy()
        text = posts.text.code[rows]
        of_text = np.full(len(posts.text.hashes), UNKNOWN, np.int8)
        of_text[text] = self.label[rows]
        of_text[text[of_text[text] != self.label[rows]]] = UNKNOWN
        is_copy = posts.is_retweet | (posts.length >= _DISTINCTIVE_LENGTH)
        return np.where(is_copy, of_text[posts.text.code], np.int8(UNKNOWN))

    @cached_property
    def known(self) -> np.ndarray:
        """The label, a post's own or inherited."""
        return np.where(self.label != UNKNOWN, self.label, self.inherited)

    @cached_property
    def all_known(self) -> bool:
        return bool((self.known != UNKNOWN).all())

    @cached_property
    def model_only(self) -> np.ndarray:
        """Where the model's prediction is all there is."""
        return (self.known == UNKNOWN) & (self.posts.predicted != UNKNOWN)
