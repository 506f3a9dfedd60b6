"""Posts with their labels and their expected stances. Every statistic is a weighted sum over these."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd
from cachetools import LRUCache, cachedmethod
from scipy import sparse

from stance_core.opinion.calibration import PostEstimates, calibrated, counted
from stance_core.opinion.dates import Stretch
from stance_core.opinion.groups import OTHERS
from stance_core.opinion.labels import Labels
from stance_core.opinion.nets import Nets
from stance_core.opinion.options import Options
from stance_core.opinion.posts import UNKNOWN, Posts, sizes_within
from stance_core.opinion.sample import Sample, find_sample
from stance_core.opinion.totals import Totals, add_up


@dataclass(frozen=True, eq=False)
class Opinion:
    labels: Labels
    sample: Sample
    estimates: PostEstimates
    groups: tuple[str, ...]
    """The name of each group of the posts."""
    _cache: LRUCache = field(default_factory=lambda: LRUCache(32), repr=False)

    @classmethod
    def of(cls, posts: Posts, labels: pd.DataFrame, groups: tuple[str, ...] = ("",)) -> "Opinion":
        own = Labels.of(posts, labels)
        sample = find_sample(own)
        correctable = sample.is_enough and own.model_only.any()
        return cls(own, sample, calibrated(own, sample) if correctable else counted(own, sample), groups)

    @property
    def posts(self) -> Posts:
        return self.labels.posts

    @property
    def method(self) -> str:
        """How net is found: "labels" (every post, or its original, has one), "calibrated" or "counted"."""
        if self.estimates.corrected:
            return "calibrated"
        return "labels" if self.labels.all_known else "counted"

    @cached_property
    def scored_share(self) -> float:
        """Of the posts, those that have a label or a prediction."""
        return np.count_nonzero(self.labels.stance != UNKNOWN) / len(self.posts)

    def series(self, options: Options) -> list["Series"]:
        """The chosen groups and one series for the rest, or else every group. Only those that have posts."""
        named = [name for name in dict.fromkeys(options.groups or self.groups) if name != OTHERS]
        every = [self.of_groups(name, [name], options) for name in named]
        every.append(self.of_groups(OTHERS, [name for name in self.groups if name not in named], options))
        return [series for series in every if len(series.days)]

    def of_groups(self, name: str, groups: Sequence[str], options: Options) -> "Series":
        numbers = tuple(number for number, group in enumerate(self.groups) if group in groups)
        has_posts = self.cell_counts(options.retweets).any(1)
        return Series(self, name, numbers, np.isin(self.posts.cells.group, numbers) & has_posts, options)

    def nets(self, sets: Sequence[tuple["Series", Stretch]]) -> Nets:
        """Of the posts of each series in its stretch. All must count retweets, or none."""
        retweets = all(series.options.retweets for series, _ in sets)
        cells = [series.cells_in(stretch) for series, stretch in sets]
        ends = np.cumsum([0, *map(len, cells)])
        shape = (len(cells), len(self.posts.cells))
        member = sparse.csr_array(
            (np.ones(ends[-1], np.float32), np.concatenate([np.zeros(0, int), *cells]), ends), shape
        )
        parts = [(member, self._cell_totals(retweets))]
        if any(by_author := [series.options.voice == "author" for series, _ in sets]):
            surplus = self._surplus(
                sparse.diags_array(by_author, dtype=float, format="csr") @ member, retweets
            )
            parts.append((-sparse.eye_array(len(cells), dtype=np.float32, format="csr"), surplus))
        counts = member.astype(int) @ self.cell_counts(retweets)
        return Nets(parts, counts, self.estimates.corrected)

    @cachedmethod(lambda self: self._cache, lambda _, retweets: ("counts", retweets))
    def cell_counts(self, retweets: bool) -> np.ndarray:
        """Cells by stances."""
        kept, cells = retweets | ~self.posts.is_retweet, self.posts.cells
        return np.column_stack([cells.sum(kept & (self.labels.stance == s)) for s in range(3)]).astype(int)

    @cachedmethod(lambda self: self._cache, lambda _, retweets: ("totals", retweets))
    def _cell_totals(self, retweets: bool) -> Totals:
        posts = self.posts
        weight = (retweets | ~posts.is_retweet).astype(np.float32)
        return add_up(posts, self.estimates, slice(None), posts.cell, weight, len(posts.cells))

    def _surplus(self, member: sparse.csr_array, retweets: bool) -> Totals:
        """What must be taken from each set's totals for an author's posts in it to share one vote."""
        posts, sets, member = self.posts, member.shape[0], member.sorted_indices()
        rows, size = rows_of(posts, member.indices), posts.cells.size[member.indices]
        owner = np.repeat(np.repeat(np.arange(sets), np.diff(member.indptr)), size)
        if not retweets:
            kept = ~posts.is_retweet[rows]
            rows, owner = rows[kept], owner[kept]
        votes = sizes_within(posts.author.code[rows], np.searchsorted(owner, np.arange(sets + 1)))
        shared = np.flatnonzero(votes > 1)
        return add_up(posts, self.estimates, rows[shared], owner[shared], 1 - 1 / votes[shared], sets)


@dataclass(frozen=True, eq=False)
class Series:
    """Some groups of an opinion together, as the options count their posts."""

    opinion: Opinion
    name: str
    groups: tuple[int, ...]
    has_cell: np.ndarray
    """The cells of those groups in which some post has a stance."""
    options: Options
    title: str = ""
    """What sentences call it, if not its `name`."""

    def __str__(self) -> str:
        return self.title or self.name

    @cached_property
    def days(self) -> np.ndarray:
        """That have posts, whatever the chosen dates."""
        return np.unique(self._cells[1])

    @cached_property
    def shown_days(self) -> np.ndarray:
        return self.days[self.options.dates.holds(self.days)]

    def daily(self) -> Nets:
        """Of each of `days`. It is cached, since the chart and every test start from it."""
        cache, key = self.opinion._cache, (self.groups, self.options.retweets, self.options.voice)
        if key not in cache:
            cache[key] = self.nets([Stretch(day, day) for day in self.days])
        return cache[key]

    def nets(self, stretches: Sequence[Stretch]) -> Nets:
        return self.opinion.nets([(self, stretch) for stretch in stretches])

    def cells_in(self, stretch: Stretch) -> np.ndarray:
        cells, day = self._cells
        return cells[day.searchsorted(stretch.first) : day.searchsorted(stretch.last, "right")]

    def posts_in(self, stretch: Stretch) -> int:
        return int(self.opinion.cell_counts(self.options.retweets)[self.cells_in(stretch)].sum())

    def rows_in(self, stretch: Stretch) -> np.ndarray:
        """Of the posts that count in the stretch's net."""
        rows = rows_of(self.opinion.posts, self.cells_in(stretch))
        return rows if self.options.retweets else rows[~self.opinion.posts.is_retweet[rows]]

    @cached_property
    def _cells(self) -> tuple[np.ndarray, np.ndarray]:
        """Their numbers and their days."""
        return np.flatnonzero(self.has_cell), self.opinion.posts.cells.day[self.has_cell]


def rows_of(posts: Posts, cells: np.ndarray) -> np.ndarray:
    """The rows of each of these cells in turn."""
    size = posts.cells.size[cells]
    return np.repeat(posts.cells.start[cells] - (size.cumsum() - size), size) + np.arange(size.sum())
