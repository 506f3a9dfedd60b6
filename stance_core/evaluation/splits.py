"""Test posts, shots and source posts for cross-target runs. No author or text is on both sides.

The tables of posts here have been through `keyed`.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stance_core.models.folds import groups, sayings
from stance_core.models.task import Source, Task, no_posts, unchosen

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
        group, fair = labelled["group"].to_numpy(), unchosen(labelled)
        sizes, room = np.bincount(group[fair]), min(int(TEST_SHARE * fair.sum()), MOST_TEST_POSTS)
        chosen = []
        for number in np.random.default_rng(seed).permutation(len(sizes)):
            if 0 < sizes[number] <= room:
                chosen.append(number)
                room -= sizes[number]
        held = np.isin(group, chosen)
        test = labelled[held & fair].reset_index(drop=True)
        return cls(topic, classes, test, shuffled(labelled[~held], seed), seed)

    def lend(self, source: Source, limit: int) -> Source:
        """Up to `limit` of the source's posts, of the classes that the destination has."""
        usable = shuffled(source.labelled[source.labelled["stance"].isin(self.classes)], self.seed)
        return Source(source.topic, apart_from(self.test, usable).head(limit))

    def task(self, source: Source | None, shots: int, unlabelled: pd.DataFrame | None = None) -> Task:
        """The pool's other posts, without their labels, follow the `unlabelled` ones."""
        rest = [
            no_posts() if unlabelled is None else apart_from(self.test, unlabelled),
            self.pool.iloc[shots:],
        ]
        unread = pd.concat([posts[["author", "text"]] for posts in rest], ignore_index=True)
        sources = (source,) if source else ()
        return Task(self.topic, self.classes, self.pool.head(shots), sources, unread, self.seed)


def keyed(posts: pd.DataFrame) -> pd.DataFrame:
    """With `said`, equal for repeats of a text, and `group`, equal along a chain of authors and texts."""
    return posts.assign(said=pd.util.hash_array(sayings(posts)), group=groups(posts) if len(posts) else 0)


def apart_from(test: pd.DataFrame, posts: pd.DataFrame) -> pd.DataFrame:
    """The posts that share no author and no text with `test`."""
    shared = posts["said"].isin(test["said"]) | posts["author"].isin(test["author"].dropna())
    return posts[~shared].reset_index(drop=True)


def shuffled(posts: pd.DataFrame, seed: int) -> pd.DataFrame:
    return posts.sample(frac=1, random_state=np.random.default_rng(seed)).reset_index(drop=True)
