"""The straight line that best fits a series' posts over the chosen dates."""

import numpy as np
import pandas as pd

from stance_core.opinion.dates import as_dates
from stance_core.opinion.estimate import Series

FEWEST_DAYS, FEWEST_POSTS = 3, 20
_NUMBERS = ["per_week", "per_week_low", "per_week_high", "change", "change_low", "change_high"]


def trends(every: list[Series]) -> pd.DataFrame:
    """A row per series with posts in the dates. `change` is the line's rise from `date` to `last_date`."""
    columns = ["series", "date", "last_date", *_NUMBERS, "finding", "p_value"]
    table = pd.DataFrame([_trend(series) for series in every if len(series.shown_days)], columns=columns)
    return table.round(dict.fromkeys(_NUMBERS, 6))


def _trend(series: Series) -> list[object]:
    daily, shown = series.daily(), series.options.dates.holds(series.days)
    first, last = series.shown_days[[0, -1]]
    row = [series.name, *as_dates([first, last])]
    if shown.sum() < FEWEST_DAYS or daily.posts[shown].sum() < FEWEST_POSTS:
        return [*row, *[np.nan] * len(_NUMBERS), "too little data", np.nan]
    weight = daily.voices * shown
    time = series.days - np.average(series.days, weights=weight)
    slope = daily.contrast((weight * time / (weight @ time**2))[None])
    _, low, high = per_day = np.concatenate([slope.value, *slope.interval])
    finding = "rising" if low > 0 else "falling" if high < 0 else "no clear trend"
    return [*row, *per_day * 7, *per_day * (last - first), finding, slope.p_value[0]]
