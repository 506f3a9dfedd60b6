"""Opinion over time, and the posts behind it."""

import datetime as dt
from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

import pandas as pd

from stance_core.api.arguments import Targets, TimelineOptions
from stance_core.api.opinions import OpinionService, checked
from stance_core.api.targets import TargetService
from stance_core.opinion.options import PERIODS, Options, as_date
from stance_core.store import timeline
from stance_core.store.database import Store

if TYPE_CHECKING:
    from stance_core.opinion.basis import Basis

_COMPARED_POSTS = 3000


@dataclass(frozen=True)
class SeriesService:
    store: Store
    targets: TargetService
    opinions: OpinionService

    def timeline(self, target: Targets, **options: Unpack[TimelineOptions]) -> pd.DataFrame:
        """A row per period: date, posts, favor, against, none, score, net, net_low, net_high.

        A post counts as its label, else its prediction, and `score` is favor minus against. `net` estimates
        the true (favor - against) / posts, with a 90% interval if the labels allow one. A period with no
        posts has only its date. With several targets or a split, a first column `series` names each.
        While some posts have neither label nor prediction, the timeline is partial, and a last column
        `scored_share` gives the share of the target's dated posts that it rests on.
        """
        from stance_core.opinion.series import series

        chosen = checked(options)
        tables = [series(opinion, chosen) for opinion in self.opinions.opinions(target, chosen)]
        return self.opinions.as_table(pd.concat(tables, ignore_index=True), target, chosen)

    def has_dates(self, target: str) -> bool:
        return self.store.look_up(timeline.has_dates, self.targets.target(target))

    def timeline_basis(self, target: str, **options: Unpack[TimelineOptions]) -> "Basis":
        """What the timeline rests on: how many posts and labels, and how `net` was found."""
        from stance_core.opinion.basis import Basis

        def count() -> Basis:
            undated = self.targets.counts(target)["posts"] - len(self.opinions.dated_posts(about))
            return Basis.of(self.opinions.opinion(about, chosen), undated)

        about, chosen = self.targets.target(target), checked(options)
        return self.store.cached((Basis, about, chosen.files, chosen.split, chosen.groups), count)

    def posts_on(
        self, target: str, date: dt.date | str, limit: int = 50, **options: Unpack[TimelineOptions]
    ) -> pd.DataFrame:
        """The distinct texts of the period that holds `date`: `limit` of each stance, most repeated first."""
        chosen, about, day = checked(options), self.targets.target(target), as_date(date)
        keys, _ = self._keys_on(target, day, chosen)
        noon, reach = dt.datetime.combine(day, dt.time(12)), dt.timedelta(PERIODS[chosen.period] + 1)
        return self.store.fetch(timeline.texts, about, keys, (noon - reach, noon + reach), limit)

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
        from stance_core.opinion.series import on_date

        opinion = self.opinions.opinion(self.targets.target(target), options)
        inside, outside = on_date(opinion, date, options)
        return pd.Series(opinion.posts.key[inside]), pd.Series(opinion.posts.key[outside])
