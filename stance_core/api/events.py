"""Policy events, and how opinion differs before and after them."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Unpack

import pandas as pd

from stance_core.api.arguments import Targets, TimelineOptions
from stance_core.api.opinions import OpinionService, checked
from stance_core.errors import InputError
from stance_core.opinion.options import Options, as_date
from stance_core.store import events
from stance_core.store.database import Store

if TYPE_CHECKING:
    from stance_core.opinion.effects import Days


@dataclass(frozen=True)
class EventService:
    store: Store
    opinions: OpinionService

    def events(self) -> pd.DataFrame:
        """The policy events in order: date, title, kind. Their index is the number that charts show."""
        table = self.store.fetch(events.all_events)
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

        The intervals of `change` hold all together with 90% confidence. `note` names gaps and overlaps.
        """
        from stance_core.opinion.effects import event_effects

        chosen = checked(options)
        effects = event_effects(self._days(target, chosen), self.events(), chosen)
        return self.opinions.as_table(effects, target, chosen)

    def change_points(self, target: Targets, **options: Unpack[TimelineOptions]) -> pd.DataFrame:
        """The dates at which net opinion shifts by more than noise explains, found without the events."""
        from stance_core.opinion.effects import change_points

        chosen = checked(options)
        return self.opinions.as_table(change_points(self._days(target, chosen), chosen), target, chosen)

    def _days(self, target: Targets, options: Options) -> dict[str, "Days"]:
        from stance_core.opinion.effects import daily

        def gather() -> dict[str, "Days"]:
            opinions = self.opinions.opinions(target, options)
            return {name: days for opinion in opinions for name, days in daily(opinion, options).items()}

        view = replace(options, period="day", smooth=1, start=None, end=None, window=Options.window)
        return self.store.cached_large(("days", tuple(self.opinions.named(target)), view), gather)
