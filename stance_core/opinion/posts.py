"""A target's dated posts as arrays of numbers. Nothing here depends on a label, so it outlasts labelling."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
import pandas as pd

from stance_core.vocabulary import PROBABILITIES

# What favor, against and none each add to the score.
VALUE = np.array([1, -1, 0], np.float32)
UNKNOWN = -1
_MOST_PROLIFIC, _PROLIFIC_POSTS = 32, 10
_REFERENCE_POSTS = 20_000


@dataclass(frozen=True, eq=False)
class Clusters:
    """Posts by their author, or by their text."""

    code: np.ndarray
    """Each post's cluster, numbered from 0."""
    hashes: np.ndarray
    """Of each cluster: the same in whatever order the posts were read."""

    @classmethod
    def of(cls, identities: np.ndarray) -> "Clusters":
        code, distinct = pd.factorize(identities)
        return cls(code, pd.util.hash_array(distinct))

    def __getitem__(self, rows: np.ndarray) -> "Clusters":
        return Clusters(self.code[rows], self.hashes)

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.code, minlength=len(self.hashes))

    @cached_property
    def size(self) -> np.ndarray:
        """Of each post's cluster."""
        return self.sizes.astype(np.float32)[self.code]

    @cached_property
    def bucket(self) -> np.ndarray:
        """16 bits of each post's cluster's hash."""
        return self.hashes.astype(np.uint16)[self.code]


@dataclass(frozen=True, eq=False)
class Cells:
    """The runs of posts that share a day and a group."""

    day: np.ndarray
    group: np.ndarray
    start: np.ndarray
    size: np.ndarray

    def __len__(self) -> int:
        return len(self.day)

    def sum(self, values: np.ndarray) -> np.ndarray:
        """Over each cell's posts, along the last axis."""
        return np.add.reduceat(values, self.start, axis=-1, dtype=np.result_type(values, np.float32))

    def repeat(self, values: np.ndarray) -> np.ndarray:
        """Each cell's value for each of its posts, along the last axis."""
        return np.repeat(values, self.size, axis=-1)


@dataclass(frozen=True, eq=False)
class Posts:
    """In order of day, then group."""

    key: np.ndarray
    """A hash of the post's id."""
    day: np.ndarray
    """Since 1970, in the workspace's time zone."""
    group: np.ndarray
    author: Clusters
    """A post with no author has one of its own."""
    text: Clusters
    length: np.ndarray
    is_retweet: np.ndarray
    arrival: np.ndarray
    """The id of the first import that brought the post. Later imports have higher ids."""
    predicted: np.ndarray
    """A position in `STANCES`, or `UNKNOWN`."""
    probabilities: np.ndarray
    """A row per class of the target and a column per post. Equal where the post is not scored."""

    @classmethod
    def of(cls, rows: pd.DataFrame, time_zone: str, classes: int) -> "Posts":
        """From a table with these fields as columns, but `created_at` for `day` and no `group`."""
        local = rows["created_at"].dt.tz_localize("UTC").dt.tz_convert(time_zone).dt.tz_localize(None)
        day = local.to_numpy().astype("datetime64[D]").astype(np.int32)
        order = _sorting(day)
        as_given = ("key", "length", "is_retweet", "arrival")
        columns = {name: rows[name].to_numpy()[order] for name in (*as_given, "author", "text")}
        return cls(
            day=day[order],
            group=np.zeros(len(day), np.int16),
            author=Clusters.of(columns.pop("author")),
            text=Clusters.of(columns.pop("text")),
            **_predictions(rows, order, classes),
            **columns,
        )

    def __len__(self) -> int:
        return len(self.day)

    def take(self, rows: np.ndarray) -> "Posts":
        names = [field.name for field in fields(self) if field.name != "probabilities"]
        columns = {name: getattr(self, name)[rows] for name in names}
        return Posts(**columns, probabilities=self.probabilities.take(rows, axis=1))

    def split(self, group: np.ndarray) -> "Posts":
        """The same posts in these groups, numbered from 0."""
        return replace(self, group=group).take(_sorting(self.day.astype(np.int64) * 1024 + group))

    def rescored(self, predictions: pd.DataFrame) -> "Posts":
        """With these predictions, by `key`, in place of their own. Posts that have none are not scored."""
        rows = pd.Index(predictions["key"]).get_indexer(self.key)
        return replace(self, **_predictions(predictions, rows, len(self.probabilities)))

    def between(self, first: int, last: int) -> slice:
        return slice(*np.searchsorted(self.day, np.array([first, last + 1], self.day.dtype)))

    @cached_property
    def index(self) -> pd.Index:
        return pd.Index(self.key)

    @cached_property
    def cells(self) -> Cells:
        start = run_starts(self.day, self.group)
        return Cells(self.day[start].astype(int), self.group[start], start, np.diff(start, append=len(self)))

    @cached_property
    def cell(self) -> np.ndarray:
        return self.cells.repeat(np.arange(len(self.cells)))

    @cached_property
    def log_odds(self) -> np.ndarray:
        """Of favor and of against, over none. With two classes they are plain log-probabilities."""
        logs = np.log(self.probabilities.clip(1e-3))
        return logs[:2] - logs[2] if len(logs) == 3 else logs

    @cached_property
    def daily_vote(self) -> np.ndarray:
        """A weight that counts an author's posts of one day once."""
        return 1 / sizes_within(self.author.code, np.append(run_starts(self.day), len(self)))

    @cached_property
    def prolific(self) -> np.ndarray:
        """The rank of each post's author among the few with the most posts, or -1."""
        sizes = self.author.sizes
        busy = np.flatnonzero(sizes >= _PROLIFIC_POSTS)
        busiest = busy[np.lexsort([self.author.hashes[busy], -sizes[busy]])][:_MOST_PROLIFIC]
        rank = np.full(len(sizes), -1, np.int8)
        rank[busiest] = np.arange(len(busiest))
        return rank[self.author.code]

    @cached_property
    def reference(self) -> np.ndarray:
        """The rows of a fixed random sample of the scored posts."""
        scored = np.flatnonzero(self.predicted != UNKNOWN)
        return scored[self.key[scored] % (1 + len(scored) // _REFERENCE_POSTS) == 0]

    @cached_property
    def arrivals(self) -> pd.DataFrame:
        """The number of posts (`size`) of each `cell` and `arrival`."""
        code, ids = pd.factorize(self.arrival)
        counts = pd.Series(self.cell * len(ids) + code).value_counts()
        cell, code = np.divmod(counts.index.to_numpy(), len(ids))
        return pd.DataFrame({"cell": cell, "arrival": ids[code], "size": counts.to_numpy()})


def run_starts(*columns: np.ndarray) -> np.ndarray:
    """The positions at which any of the columns takes a new value."""
    starts = np.ones(len(columns[0]), bool)
    starts[1:] = np.logical_or.reduce([column[1:] != column[:-1] for column in columns])
    return np.flatnonzero(starts)


def sizes_within(code: np.ndarray, edges: np.ndarray) -> np.ndarray:
    """How often each element's code occurs between the two `edges` around it."""
    counts, sizes = np.zeros(code.max(initial=0) + 1, np.float32), np.empty(len(code), np.float32)
    for run in map(slice, edges[:-1], edges[1:]):
        np.add.at(counts, code[run], np.float32(1))
        sizes[run] = counts[code[run]]
        counts[code[run]] = 0
    return sizes


def totals(codes: np.ndarray, rows: np.ndarray, size: int = 0) -> np.ndarray:
    """The sum of each of `rows` by code: a column per code."""
    return np.stack([np.bincount(codes, row, size) for row in rows])


def _predictions(table: pd.DataFrame, rows: np.ndarray, classes: int) -> dict:
    """`predicted` and `probabilities` from these rows of the table, where -1 stands for none."""
    predicted = np.where(rows < 0, np.int8(UNKNOWN), table["predicted"].to_numpy(np.int8)[rows])
    probabilities = np.stack([table[name].to_numpy(np.float32)[rows] for name in PROBABILITIES[:classes]])
    probabilities[:, predicted == UNKNOWN] = 1 / classes
    return {"predicted": predicted, "probabilities": probabilities}


def _sorting(values: np.ndarray) -> np.ndarray:
    """`argsort`, by way of ranks small enough for a radix sort."""
    rank, distinct = pd.factorize(values, sort=True)
    return rank.astype(np.min_scalar_type(len(distinct))).argsort(kind="stable")
