"""Turning points: the dates that cut a series into stretches with different levels, each with a range."""

from itertools import pairwise

import numpy as np
import pandas as pd

from stance_core.opinion.dates import Stretch, as_dates
from stance_core.opinion.effects import FEWEST_DAYS, FEWEST_POSTS, NUMBERS, measure
from stance_core.opinion.estimate import Series
from stance_core.opinion.swings import daily_noise

MOST_CHANGES, SMALLEST_CHANGE = 8, 0.1
FALSE_ALARMS = 0.03
_DATE_RANGE = -2 * np.log(1 - np.sqrt(0.9))  # the 90% point of the likelihood ratio for a change's date
_MEDIAN_SQUARE = 0.455  # of a standard normal variable
_DATES = ["date_low", "date_high", "before_start", "after_end"]


def change_points(every: list[Series]) -> pd.DataFrame:
    """Within the chosen dates. `date` is the first day at the new level."""
    threshold = FALSE_ALARMS / max(sum(len(series.shown_days) for series in every), 1)
    tables = [table for series in every if len(table := _change_points(series, threshold))]
    columns = ["series", "date", *NUMBERS, *_DATES]
    return pd.concat(tables, ignore_index=True)[columns] if tables else pd.DataFrame(columns=columns)


def _change_points(series: Series, threshold: float) -> pd.DataFrame:
    if len(day := series.shown_days) < 2 * FEWEST_DAYS:
        return pd.DataFrame()
    costs, penalty = _segment_costs(series), 2 * np.log(len(day))
    while len(edges := _partition(costs, penalty)) - 2 > 2 * MOST_CHANGES:
        penalty *= 1.5
    edges = _prune(series, costs, edges, threshold)
    if len(edges) == 2:
        return pd.DataFrame()
    segments = _segments(day, edges)
    low, high = np.transpose([_plausible(costs, *edges[n : n + 3]) for n in range(len(edges) - 2)])
    table = measure(series, segments[:-1], segments[1:]).assign(
        series=series.name,
        date=as_dates(day[edges[1:-1]]),
        date_low=as_dates(day[low - 1] + 1),
        date_high=as_dates(day[high]),
        before_start=as_dates([segment.first for segment in segments[:-1]]),
        after_end=as_dates([segment.last for segment in segments[1:]]),
    )
    return table[table["change_low"] * table["change_high"] > 0]


def _segments(day: np.ndarray, edges: list[int]) -> list[Stretch]:
    return [Stretch(day[first], day[end - 1]) for first, end in pairwise(edges)]


def _plausible(costs: np.ndarray, first: int, edge: int, end: int) -> np.ndarray:
    """The first and last place for an edge, between its neighbours, that the profile likelihood allows."""
    profile = costs[first] + costs[:, end]
    return np.flatnonzero(profile <= profile[edge] + _DATE_RANGE)[[0, -1]]


def _segment_costs(series: Series) -> np.ndarray:
    """The weighted sum of squares of shown days i to j - 1 about their mean; infinite if too few."""
    daily, shown = series.daily(), series.options.dates.holds(series.days)
    net, noise = daily.net[shown], daily_noise(series)[shown]
    # Opinion varies from day to day beyond the noise. The median step shows how much, whatever the changes.
    swings = np.median(np.diff(net) ** 2 / _MEDIAN_SQUARE - noise[1:] - noise[:-1]) / 2
    weight = 1 / (noise + max(swings, 0))

    def between(values: np.ndarray) -> np.ndarray:
        running = np.append(0, values.cumsum())
        return running - running[:, None]

    costs = between(weight * net**2) - between(weight * net) ** 2 / between(weight).clip(1e-9)
    shortest = max(series.options.window // 2, FEWEST_DAYS)
    costs[(between(np.ones(len(net))) < shortest) | (between(daily.posts[shown]) < FEWEST_POSTS)] = np.inf
    return costs


def _partition(costs: np.ndarray, penalty: float) -> list[int]:
    """The edges of the segments with the least total cost plus a penalty each: optimal partitioning."""
    best, start = np.zeros(len(costs)), np.zeros(len(costs), int)
    for end in range(1, len(costs)):
        options = best[:end] + costs[:end, end]
        start[end] = options.argmin()
        best[end] = options[start[end]] + penalty
    edges = [len(costs) - 1]
    while edges[0]:
        edges.insert(0, start[edges[0]])
    return edges


def _prune(series: Series, costs: np.ndarray, edges: list[int], threshold: float) -> list[int]:
    """Drop the weakest edge until all are large and clear enough, moving the others to their best dates."""
    daily = series.daily()
    while len(edges) > 2:
        weights = daily.voices * [
            segment.holds(series.days) for segment in _segments(series.shown_days, edges)
        ]
        changes = daily.contrast(np.diff(weights / weights.sum(1, keepdims=True), axis=0).astype(np.float32))
        passes = (changes.p_value < threshold) & (abs(changes.value) >= SMALLEST_CHANGE)
        if passes.all() and len(passes) <= MOST_CHANGES:
            break
        del edges[1 + np.lexsort([abs(changes.value) / changes.error.clip(1e-9), passes])[0]]
        for edge in range(1, len(edges) - 1):
            edges[edge] = int((costs[edges[edge - 1]] + costs[:, edges[edge + 1]]).argmin())
    return edges
