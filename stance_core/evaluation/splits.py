"""Test posts, shots and source posts for cross-target runs. No author or text is on both sides.

The tables of posts here have been through `keyed`.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stance_core.identity import text_keys
from stance_core.models.folds import groups
from stance_core.models.task import Source, Task, is_random_sample, no_posts

TEST_SHARE, MOST_TEST_POSTS = 0.3, 2000


@dataclass(frozen=True, eq=False)
class Split:
    """One seed's division of a destination target. Every source, number of shots and recipe shares it."""

    topic: str
    classes: tuple[str, ...]
    test: pd.DataFrame
    pool: pd.DataFrame
    """The other labelled posts in random order. N shots are its first N, so more shots include fewer."""
    seed: int

    @classmethod
    def draw(cls, labelled: pd.DataFrame, topic: str, classes: tuple[str, ...], seed: int) -> "Split":
        """Whole groups fill the test set, in random order. A post picked for being hard is never in it."""
        group, scored = labelled["group"].to_numpy(), is_random_sample(labelled)
        sizes, room = np.bincount(group[scored]), min(int(TEST_SHARE * scored.sum()), MOST_TEST_POSTS)
        chosen = []
        for number in np.random.default_rng(seed).permutation(len(sizes)):
            if 0 < sizes[number] <= room:
                chosen.append(number)
                room -= sizes[number]
        held = np.isin(group, chosen)
        test = labelled[held & scored].reset_index(drop=True)
        return cls(topic, classes, test, shuffled(labelled[~held], seed), seed)

    def sample_source(self, source: Source, limit: int) -> Source:
        """Up to `limit` of the source's posts, of the classes that the destination has."""
        usable = shuffled(source.labelled[source.labelled["stance"].isin(self.classes)], self.seed)
        return Source(source.topic, apart_from(self.test, usable).head(limit))

    def task(self, source: Source | None, shots: int, unlabelled: pd.DataFrame | None = None) -> Task:
        """The pool's other posts, without their labels, follow the `unlabelled` ones."""
        others = no_posts() if unlabelled is None else apart_from(self.test, unlabelled)
        unread = pd.concat([others, self.pool.iloc[shots:]], ignore_index=True)[["author", "text"]]
        sources = (source,) if source else ()
        return Task(self.topic, self.classes, self.pool.head(shots), sources, unread, self.seed)


def keyed(posts: pd.DataFrame) -> pd.DataFrame:
    """With `text_key`, and `group`, which is equal along a chain of authors and texts."""
    return posts.assign(text_key=text_keys(posts["text"].tolist()), group=groups(posts) if len(posts) else 0)


def apart_from(test: pd.DataFrame, posts: pd.DataFrame) -> pd.DataFrame:
    """The posts that share no author and no text with `test`."""
    shared = posts["text_key"].isin(test["text_key"]) | posts["author"].isin(test["author"].dropna())
    return posts[~shared].reset_index(drop=True)


def shuffled(posts: pd.DataFrame, seed: int) -> pd.DataFrame:
    return posts.sample(frac=1, random_state=np.random.default_rng(seed)).reset_index(drop=True)
