"""Two periods or two groups compared, and the trend."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Unpack

import pandas as pd

from stance_core.api.arguments import Targets, TimelineOptions
from stance_core.api.opinions import OpinionService, checked
from stance_core.errors import InputError
from stance_core.opinion.dates import Dates, Stretch
from stance_core.opinion.results import Comparison

_STRETCH = re.compile(r"[\d-]{10}\.\.[\d-]{10}")


@dataclass(frozen=True)
class ComparisonService:
    opinions: OpinionService

    def compare(
        self,
        target: str,
        a: Dates,
        b: Dates,
        periods: Sequence[Dates] | None = None,
        **options: Unpack[TimelineOptions],
    ) -> Comparison:
        """Net opinion in `a` and in `b`, and the change from one to the other with its 90% interval.

        `a` and `b` are stretches of dates such as "2020-04-01..2020-04-07", within `groups` if any are named.
        With a `split` and no `groups` they are two groups, compared from `start` to `end`; two `periods`
        then ask whether one group changed more than the other.
        """
        from stance_core.opinion.comparison import compare_changes, compare_groups, compare_periods

        chosen = checked(options)
        if not chosen.split or chosen.groups:
            if periods:
                raise InputError("Two more periods need two groups: name the split, and no other group.")
            return compare_periods(self.opinions.together(target, chosen), Stretch.of(a), Stretch.of(b))
        if a == b:
            raise InputError(f'Name two different groups; found "{a}" twice.')
        if not isinstance(a, str) or not isinstance(b, str) or _STRETCH.fullmatch(a):
            raise InputError(
                "With a split, name two groups, or choose the group whose periods to compare.", "Use --group."
            )
        first, second = self.opinions.of_groups(target, replace(chosen, groups=(a, b)))
        if not periods:
            return compare_groups(first, second)
        if isinstance(periods, str) or len(periods) != 2:
            raise InputError("Name two periods in which to compare the groups, or none.")
        return compare_changes(first, second, *map(Stretch.of, periods))

    def trend(self, target: Targets, **options: Unpack[TimelineOptions]) -> pd.DataFrame:
        """The least-squares line through the posts of the dates: its slope `per_week`, and its `change`."""
        from stance_core.opinion.trend import trends

        chosen = checked(options)
        table = trends(self.opinions.series(target, chosen)).drop(columns="p_value")
        return self.opinions.as_table(table, target, chosen)
