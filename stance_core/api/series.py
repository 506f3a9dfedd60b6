"""Opinion over time, and the posts behind it."""

import datetime as dt
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Unpack

import pandas as pd

from stance_core.api.arguments import Targets, TimelineOptions
from stance_core.api.opinions import OpinionService, checked
from stance_core.api.targets import TargetService
from stance_core.errors import InputError, NotReadyError
from stance_core.opinion.dates import as_date, as_days
from stance_core.opinion.options import Options
from stance_core.opinion.posts import UNKNOWN
from stance_core.store import timeline
from stance_core.store.database import Store
from stance_core.vocabulary import Target

if TYPE_CHECKING:
    from stance_core.opinion.basis import Basis
    from stance_core.opinion.estimate import Series

_COMPARED_POSTS, _MOST_DRAWS = 3000, 10_000


@dataclass(frozen=True)
class SeriesService:
    store: Store
    targets: TargetService
    opinions: OpinionService

    def timeline(self, target: Targets, **options: Unpack[TimelineOptions]) -> pd.DataFrame:
        """A row per period: date, posts, favor, against, none, score, net, net_low, net_high, and shares.

        A post counts as its label, else its prediction, and `score` is favor minus against. `net` estimates
        the true (favor - against) / posts, and `favor_share` and its like the true shares, each with a 90%
        interval if the labels allow one. A period with no posts has only its dates. With several targets or
        a split, a first column `series` names each. `last_date` ends periods longer than a day, and `smooth`
        marks pooled estimates. While some posts have neither label nor prediction, a last column
        `scored_share` gives the share of the target's dated posts that the timeline rests on.
        """
        from stance_core.opinion.series import COLUMNS, SHARES, timeline

        return self._table(target, checked(options), timeline, ["series", *COLUMNS, *SHARES])

    def net_draws(
        self, target: str, draws: int = 1000, seed: int = 0, **options: Unpack[TimelineOptions]
    ) -> pd.DataFrame:
        """Joint draws of the daily net, for contrasts of your own: a row per day and draw.

        `net` varies as the collected posts' true net may, and `net_resampled` with who happened to post.
        """
        from stance_core.opinion import series

        chosen, about = checked(options), self.targets.target(target)
        if not (1 <= draws <= _MOST_DRAWS and seed >= 0):
            raise InputError(
                f"Expected 1 to {_MOST_DRAWS:,} draws and a seed from 0; found {draws} and {seed}."
            )
        if self.opinions.opinion(about, chosen).method == "counted":
            advice = self.basis(about, chosen).advice
            raise NotReadyError(f"No labels measure the model's errors, so none can be drawn. {advice}")
        return self._table(
            target, chosen, partial(series.draws, count=draws, seed=seed), ["series", *series.DRAWS]
        )

    def post_estimates(self, target: str, **options: Unpack[TimelineOptions]) -> pd.DataFrame:
        """Each post's corrected chances of the stances, and its `expected` value, whose mean is every net."""
        from stance_core.opinion.series import ESTIMATES, post_estimates

        table = self._table(target, checked(options), post_estimates, ["key", "date", "series", *ESTIMATES])
        ids = self.store.fetch(timeline.posts_with, table["key"], "id AS post_id")
        return (
            ids.merge(table, on="key").drop(columns="key").sort_values(["date", "post_id"], ignore_index=True)
        )

    def has_dates(self, target: str) -> bool:
        return self.store.look_up(timeline.has_dates, self.targets.target(target))

    def timeline_basis(self, target: str, **options: Unpack[TimelineOptions]) -> "Basis":
        """What the timeline rests on: how many posts and labels, and how `net` was found."""
        return self.basis(self.targets.target(target), checked(options))

    def basis(self, target: Target, options: Options) -> "Basis":
        from stance_core.opinion.basis import Basis

        def count() -> Basis:
            undated = self.store.look_up(timeline.size, target) - len(self.opinions.dated_posts(target))
            return Basis.of(self.opinions.opinion(target, options), options.dates, undated)

        return self.store.cached(
            (Basis, target, options.files, options.split, options.groups, options.dates), count
        )

    def posts_on(
        self, target: str, date: dt.date | str, limit: int = 50, **options: Unpack[TimelineOptions]
    ) -> pd.DataFrame:
        """The distinct texts of the period that holds `date`: `limit` of each stance, most repeated first."""
        keys, _ = self._keys_on(target, as_date(date), checked(options))
        return self.store.fetch(timeline.texts, self.targets.target(target), keys, limit)

    def words_on(
        self, target: str, date: dt.date | str, top: int = 12, **options: Unpack[TimelineOptions]
    ) -> pd.DataFrame:
        """The words and hashtags that set the period that holds `date` apart from the others."""
        from stance_core.features.keywords import distinctive_words

        sides = self._keys_on(target, as_date(date), checked(options))
        with self.store.read() as db:
            # Keys are hashes, so the smallest are a random sample.
            texts, others = (timeline.distinct_texts(db, keys.nsmallest(_COMPARED_POSTS)) for keys in sides)
        return distinctive_words(texts, others, top)

    def _keys_on(self, target: str, date: dt.date, options: Options) -> tuple[pd.Series, pd.Series]:
        """Of the chosen posts in the period that holds `date`, and of those in other periods."""
        from stance_core.opinion.series import period_around

        opinion = self.opinions.opinion(self.targets.target(target), options)
        series = opinion.of_groups("", options.groups or opinion.groups, options)
        rows = series.rows_in(Options().dates)
        rows = rows[opinion.labels.stance[rows] != UNKNOWN]
        inside = period_around(series, int(as_days(date))).holds(opinion.posts.day[rows])
        return pd.Series(opinion.posts.key[rows[inside]]), pd.Series(opinion.posts.key[rows[~inside]])

    def _table(
        self, target: Targets, options: Options, of: Callable[["Series"], pd.DataFrame], columns: list[str]
    ) -> pd.DataFrame:
        """The tables of all the series. With none, only the `columns`."""
        tables = [of(series) for series in self.opinions.series(target, options)]
        table = pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=columns)
        return self.opinions.as_table(table, target, options)
