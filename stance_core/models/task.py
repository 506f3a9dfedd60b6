"""What a recipe learns from."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby

import numpy as np
import pandas as pd

from stance_core.models.folds import assign_folds, overlap
from stance_core.models.machine_labels import MachineLabels

FEWEST_SCORED = 20


def no_posts() -> pd.DataFrame:
    return pd.DataFrame(columns=["author", "text", "stance"], dtype="str")


@dataclass(frozen=True, eq=False)
class Source:
    """Labelled posts of another target."""

    topic: str
    labelled: pd.DataFrame


@dataclass(frozen=True, eq=False)
class Task:
    """Posts are tables with the columns `author` (which may be empty), `text` and, if labelled, `stance`."""

    topic: str
    classes: tuple[str, ...]
    labelled: pd.DataFrame = field(default_factory=no_posts)
    sources: tuple[Source, ...] = ()
    unlabelled: pd.DataFrame = field(default_factory=no_posts)
    """A sample of the target's other posts, in random order."""
    seed: int = 0
    machine: MachineLabels | None = None

    @cached_property
    def truth(self) -> np.ndarray:
        return self.codes(self.labelled)

    @cached_property
    def folds(self) -> np.ndarray:
        """Each labelled post's fold. Every channel holds out the same ones."""
        return assign_folds(self.labelled, self.seed)

    @cached_property
    def validation_rows(self) -> np.ndarray:
        """Which labelled posts may be scored on: none, unless they are enough and fill more than one fold."""
        scored = is_random_sample(self.labelled)
        return scored & (scored.sum() >= FEWEST_SCORED and len(set(self.folds[scored])) > 1)

    @cached_property
    def design_effect(self) -> float:
        """Kish's design effect of the labelled posts, taking one author's stances to be half correlated."""
        posts = self.labelled["author"].value_counts()
        return 1 + float(posts @ (posts - 1)) / max(posts.sum(), 1) / 2

    @cached_property
    def usable_sources(self) -> list[Source]:
        """The sources without their posts of a class that this target lacks, if two classes are left."""
        kept = [Source(s.topic, s.labelled[s.labelled["stance"].isin(self.classes)]) for s in self.sources]
        return [source for source in kept if source.labelled["stance"].nunique() > 1]

    @cached_property
    def training_posts(self) -> pd.DataFrame:
        """The CT-TN paper's training set: the sources' posts, then the target's, each with its `topic`."""
        tables = [*self.usable_sources, Source(self.topic, self.labelled)]
        posts = [table.labelled[["author", "text", "stance"]].assign(topic=table.topic) for table in tables]
        return pd.concat(posts, ignore_index=True)

    @property
    def has_two_classes(self) -> bool:
        return self.training_posts["stance"].nunique() > 1

    @property
    def class_counts(self) -> np.ndarray:
        """Among the target's labels or, if it has none, its sources'."""
        truth = self.truth if len(self.truth) else self.codes(self.training_posts)
        return np.bincount(truth, minlength=len(self.classes))

    def without_each_fold(self) -> Iterator[tuple[np.ndarray, "Task"]]:
        """Each fold's rows, and the task without them and without source posts of their texts or authors."""
        shared = [(source, self.shared_folds(source.labelled)) for source in self.sources]
        for fold in np.unique(self.folds):
            out = self.folds == fold
            sources = tuple(Source(source.topic, source.labelled[~rows[:, fold]]) for source, rows in shared)
            yield out, replace(self, labelled=self.labelled[~out], sources=sources)

    def shared_folds(self, posts: pd.DataFrame) -> np.ndarray:
        """For each of another set's posts, the folds with which it shares a text or an author."""
        return overlap(posts, self.labelled, self.folds)

    def only(self, labelled: np.ndarray, unlabelled: np.ndarray) -> "Task":
        """The task on these rows, each of which stays in its fold."""
        part = replace(self, labelled=self.labelled[labelled], unlabelled=self.unlabelled[unlabelled])
        vars(part)["folds"] = self.folds[labelled]
        return part

    def codes(self, posts: pd.DataFrame) -> np.ndarray:
        """Each post's stance as its position in `classes`."""
        return pd.Index(self.classes).get_indexer(posts["stance"])


def by_topic(posts: pd.DataFrame) -> list[tuple[str, list[str]]]:
    """Each stretch of consecutive posts with one `topic`: the topic, and their texts."""
    stretches = groupby(zip(posts["topic"], posts["text"], strict=True), key=lambda post: post[0])
    return [(topic, [text for _, text in stretch]) for topic, stretch in stretches]


def fingerprint(posts: pd.DataFrame) -> str:
    """Equal for equal posts and labels: a key for `Features.remember`."""
    columns = [posts[name].fillna("").tolist() for name in ("author", "text", "stance") if name in posts]
    return hashlib.sha256(repr(columns).encode()).hexdigest()


def is_random_sample(labelled: pd.DataFrame) -> np.ndarray:
    """Which labels were imported or drawn at random, not picked as hard. Quality is measured on these."""
    return labelled["origin"].isin(("file", "audit")).to_numpy()
