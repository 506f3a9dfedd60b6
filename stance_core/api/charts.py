"""The timeline as a figure."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

import pandas as pd

from stance_core.api.arguments import Targets, TimelineOptions
from stance_core.api.data import DataService
from stance_core.api.events import EventService
from stance_core.api.levels import LevelService
from stance_core.api.network import NetworkService
from stance_core.api.opinions import checked
from stance_core.api.series import SeriesService
from stance_core.errors import NotReadyError, check_choice
from stance_core.opinion.groups import MISSING
from stance_core.opinion.options import BY_COMMUNITY, Options

if TYPE_CHECKING:
    import plotly.graph_objects as go

_FEW_A_DAY = 50


def usual_smoothing(posts: int, days: int) -> int:
    """With few posts a day, single days are mostly noise."""
    return 7 if posts < _FEW_A_DAY * days else 1


@dataclass(frozen=True)
class ChartService:
    data: DataService
    network: NetworkService
    series: SeriesService
    events: EventService
    levels: LevelService

    def timeline_chart(
        self, target: Targets, measure: str = "net", key: bool = True, **options: Unpack[TimelineOptions]
    ) -> "go.Figure":
        """`net` or the three `shares` with their intervals, or the paper's `score`: a panel per series.

        Events, turning points, the number of posts and policy levels are drawn too. `key` lists the events.
        """
        context = self._shown_events(checked(options)), self.levels.levels()
        return self._chart(target, measure, options, *context, key)

    def plain_chart(self, target: Targets, measure: str, options: TimelineOptions) -> "go.Figure":
        """Without events and policy levels."""
        return self._chart(
            target, measure, options, self.events.events()[:0], self.levels.levels()[:0], False
        )

    def _chart(
        self,
        target: Targets,
        measure: str,
        options: TimelineOptions,
        events: pd.DataFrame,
        levels: pd.DataFrame,
        key: bool,
    ) -> "go.Figure":
        from stance_core.charts.opinion import MEASURES, opinion_chart
        from stance_core.charts.whole_period import whole_period_chart

        check_choice("measure", measure, MEASURES)
        chosen, timeline = checked(options), self.series.timeline(target, **options)
        if timeline["posts"].count() == 0:
            raise NotReadyError("No posts are left by these choices. Widen the dates, or include retweets.")
        timeline, notes = self.with_names(timeline, chosen.split), self._notes(timeline, measure, chosen)
        if chosen.period == "all":
            return whole_period_chart(timeline, measure, notes)
        changes = self.events.change_points(target, **options) if measure == "net" else pd.DataFrame()
        changes = self.with_names(changes, chosen.split)
        return opinion_chart(timeline, measure, events, changes, levels, notes, key)

    def _shown_events(self, options: Options) -> pd.DataFrame:
        from stance_core.opinion.dates import as_days

        events = self.events.events()
        return events[options.dates.holds(as_days(events["date"]))]

    def group_namer(self, split: str | None) -> Callable[[str], str]:
        """A function that gives a series of this split its community's name in place of the id."""
        names = self.network.community_names() if split == BY_COMMUNITY else {}
        names |= {MISSING: "Authors without ties"} if names else {}
        return lambda text: re.sub(
            rf"(Community \d|{MISSING})$", lambda found: names.get(found[0], found[0]), text
        )

    def with_names(self, table: pd.DataFrame, split: str | None) -> pd.DataFrame:
        return (
            table.assign(series=table["series"].map(self.group_namer(split))) if "series" in table else table
        )

    def _notes(self, timeline: pd.DataFrame, measure: str, options: Options) -> list[str]:
        """What a reader must know of a chart that is passed on alone."""
        from stance_core.charts.tables import dates

        estimated, whole = measure != "score", options.period == "all"
        last = timeline.get("last_date", timeline["date"]).max()
        notes = {
            "Synthetic demo.": self.data.is_synthetic(),
            "Partial: not all posts are scored.": "scored_share" in timeline,
            f"{dates(timeline['date'].min(), last)}.": whole,
            f"Each point is a {options.period}.": not whole,
            f"Smoothed over {options.smooth} {options.period}s.": estimated
            and options.smooth > 1
            and not whole,
            f"{'Bars' if whole else 'Bands'} are 90% intervals.": (
                estimated and (timeline["net_low"] < timeline["net_high"]).any()
            ),
            "Not corrected for the model's errors.": not estimated or timeline["net_low"].count() == 0,
            "One vote per author.": estimated and options.voice == "author",
            "Without retweets.": not options.retweets,
            f"Time zone: {self.data.time_zone()}.": True,
        }
        return [note for note, applies in notes.items() if applies]
