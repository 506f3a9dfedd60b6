"""Policy events, and how opinion differs before and after them."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Unpack

import pandas as pd

from stance_core.api.arguments import Targets, TimelineOptions, several
from stance_core.api.opinions import OpinionService, checked
from stance_core.errors import InputError
from stance_core.opinion.dates import as_date
from stance_core.opinion.options import Options
from stance_core.store import events
from stance_core.store.database import Store

if TYPE_CHECKING:
    from stance_core.opinion.estimate import Series


@dataclass(frozen=True)
class EventService:
    store: Store
    opinions: OpinionService

    def events(self) -> pd.DataFrame:
        """The policy events in order: date, title, kind. Their index is the number that charts show."""
        table = self.store.look_up(events.all_events)
        return table.set_axis(pd.RangeIndex(1, len(table) + 1))

    def set_events(self, table: pd.DataFrame) -> None:
        """Replace all events by these: date, title and, if known, kind. Empty rows are ignored."""
        cells = table.reindex(columns=["date", "title", "kind"]).astype("str").fillna("").map(str.strip)
        cells = cells[(cells != "").any(axis=1)]
        for date, title in cells[["date", "title"]].itertuples(index=False):
            if not (date and title):
                raise InputError(f'An event needs a date and a title; "{date[:10] or title}" lacks one.')
        edited = cells.assign(
            date=[str(as_date(date)) for date in cells["date"]],
            kind=cells["kind"].str.lower().replace("", "other"),
        )
        with self.store.write() as db:
            events.replace(db, edited.astype("str"))

    def event_effects(self, target: Targets, **options: Unpack[TimelineOptions]) -> pd.DataFrame:
        """Net opinion in the `window` days before each event and from it on: an association, not a cause.

        `finding` follows the measured change, and allows for the number of events. `stands_out` says whether
        it also exceeds the series' ordinary swings. `note` names gaps and overlaps.
        """
        chosen = checked(options)
        return self.opinions.as_table(self.effects(target, chosen).drop(columns="p_value"), target, chosen)

    def change_points(self, target: Targets, **options: Unpack[TimelineOptions]) -> pd.DataFrame:
        """The dates at which the level changes, each with a range, found without the events."""
        chosen = checked(options)
        return self.opinions.as_table(self.turning_points(target, chosen), target, chosen)

    def effects(self, target: Targets, options: Options) -> pd.DataFrame:
        from stance_core.opinion.effects import event_effects

        return self._cached("effects", target, options, lambda every: event_effects(every, self.events()))

    def turning_points(self, target: Targets, options: Options) -> pd.DataFrame:
        from stance_core.opinion.segmentation import change_points

        return self._cached("turning points", target, options, change_points)

    def _cached(
        self, name: str, target: Targets, options: Options, compute: Callable[[list["Series"]], pd.DataFrame]
    ) -> pd.DataFrame:
        """The table, the chart and the findings ask for the same, whatever the period and smoothing."""
        view = replace(options, period="day", smooth=1)
        return self.store.cached(
            (name, several(target), view), lambda: compute(self.opinions.series(target, view))
        )
