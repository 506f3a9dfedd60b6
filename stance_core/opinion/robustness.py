"""The findings' numbers again, under other choices."""

from collections.abc import Callable, Iterator, Mapping

import numpy as np
import pandas as pd

from stance_core.opinion.dates import Stretch
from stance_core.opinion.estimate import Series
from stance_core.opinion.results import Finding
from stance_core.opinion.trend import trends

Variant = Callable[[str | None], list[Series]]
"""From a split, or none, to its series."""
_COLUMNS = ["finding", "kind", "variant", "value", "low", "high", "holds"]


def robustness(found: list[Finding], shown: Variant, variants: Mapping[str, Variant]) -> pd.DataFrame:
    rows = [
        [position, finding["kind"], name, *numbers.round(6), _holds(finding, *numbers)]
        for position, finding in enumerate(found, 1)
        if finding["value"] is not None
        for name, numbers in _measurements(finding, shown, variants)
        if not np.isnan(numbers[0])
    ]
    return pd.DataFrame(rows, columns=_COLUMNS)


def _measurements(
    finding: Finding, shown: Variant, variants: Mapping[str, Variant]
) -> Iterator[tuple[str, np.ndarray]]:
    periods = [Stretch.of(period) for period in finding["periods"]]
    for name, variant in {"as shown": shown, **variants}.items():
        yield name, _measure(finding, variant(finding["split"]), periods)
    if finding["kind"] == "change":
        every, end, start = shown(None), periods[0].last, periods[1].first
        window = every[0].options.window
        for name, days in {"half the window": window // 2, "double the window": 2 * window}.items():
            yield (
                name,
                _measure(finding, every, [Stretch(end - days + 1, end), Stretch(start, start + days - 1)]),
            )


def _measure(finding: Finding, every: list[Series], periods: list[Stretch]) -> np.ndarray:
    """The value and the ends of its interval; NaN if a side has no posts."""
    named = {series.name: series for series in every}
    sets = [(named.get(name), period) for name in finding["groups"] or [""] for period in periods]
    found = [(series, period) for series, period in sets if series and series.posts_in(period)]
    if len(found) < len(sets):
        return np.full(3, np.nan)
    if finding["kind"] == "trend":
        return trends(every)[["change", "change_low", "change_high"]].to_numpy(float)[0]
    nets = every[0].opinion.nets(found)
    if finding["kind"] == "level":
        return np.concatenate([nets.net, *nets.net_interval()])
    difference = nets.differences()
    return np.concatenate([difference.value, *difference.interval])


def _holds(finding: Finding, value: float, low: float, high: float) -> bool:
    """A claim holds if it stays clear and keeps its sign. Any other number holds if it moves by little."""
    shown = finding["value"] or 0.0
    if finding["clear"]:
        return bool(low > 0 if shown > 0 else high < 0)
    return bool(abs(value - shown) <= np.fmax((high - low) / 2, 0.05))
