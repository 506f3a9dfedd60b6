"""The answers in plain sentences: the level, the trend, the largest changes, and the groups that differ.

The trend, the turning points, the events and the groups each get a share of the chance of any false claim,
which is divided among all that was searched (Bonferroni).
"""

from collections.abc import Mapping
from itertools import combinations

import numpy as np
import pandas as pd

from stance_core.opinion.dates import Stretch, as_days, iso
from stance_core.opinion.effects import windows
from stance_core.opinion.estimate import Series
from stance_core.opinion.groups import MISSING, OTHERS
from stance_core.opinion.phrases import listed, signed, with_interval
from stance_core.opinion.results import Finding, rounded
from stance_core.opinion.segmentation import SMALLEST_CHANGE
from stance_core.opinion.trend import trends
from stance_core.wording import counted

MOST_FINDINGS = 6
# Turning points have their own share, `segmentation.FALSE_ALARMS`.
_TREND_SHARE, _EVENTS_SHARE, _GROUPS_SHARE = 0.015, 0.005, 0.01
_LEVEL_POSTS, _GROUP_POSTS = 100, 30
_NEARBY_DAYS = 3


def findings(
    target: str,
    series: Series,
    effects: pd.DataFrame,
    points: pd.DataFrame,
    splits: Mapping[str, list[Series]],
    advice: str,
) -> list[Finding]:
    """`effects` and `points` are the series' event table and turning points. `splits` has their groups."""
    if not len(series.shown_days):
        return []
    opening = [_level(target, series, as_days(points["date"])), *_trend(series)]
    closing = [_finding("advice", advice)] if advice else []
    room = MOST_FINDINGS - len(opening) - len(closing)
    changes, groups = _changes(series, effects, points), _groups(splits)
    changes = changes[: room - bool(groups)]
    changes.sort(key=lambda finding: str(finding["date"]))
    return [*opening, *changes, *groups[: room - len(changes)], *closing]


def _finding(kind: str, text: str, numbers: tuple[float, ...] = (np.nan,) * 3, **evidence: object) -> Finding:
    value, low, high = map(rounded, numbers)
    found = {"kind": kind, "text": text[0].upper() + text[1:], "value": value, "low": low, "high": high}
    empty = {"clear": False, "periods": [], "split": None, "groups": [], "events": [], "date": None}
    return found | empty | evidence  # type: ignore[return-value]


def _hedge(series: Series) -> str:
    if series.opinion.method != "counted":
        return ""
    has_model = series.opinion.labels.model_only.any()
    return "By the model's uncorrected reading, " if has_model else "Counting only the labelled posts, "


def _dates(series: Series, stretch: Stretch) -> str:
    """In words, with a caution if posts are missing on many of them."""
    days, length = stretch.holds(series.days).sum(), stretch.last - stretch.first + 1
    gaps = f", with posts on {days} of those {length} days" if days < 2 * length / 3 else ""
    return stretch.in_words() + gaps


def _level(target: str, series: Series, turns: np.ndarray) -> Finding:
    """Of the last week, or as many weeks as have enough posts, but not from before a turning point."""
    days, posts = series.shown_days[::-1], series.daily().posts[series.options.dates.holds(series.days)][::-1]
    enough = days[min(int(np.searchsorted(posts.cumsum(), _LEVEL_POSTS)), len(days) - 1)]
    first = days[(days[0] - days) // 7 <= (days[0] - enough) // 7][-1]
    latest = Stretch(turns.max(initial=first), days[0])
    nets = series.nets([latest])
    numbers = np.concatenate([nets.net, *nets.net_interval()])
    favor, against, _ = nets.shares[0]
    whose = "authors" if series.options.voice == "author" else "posts"
    shares = (
        f"{favor:.0%} of {whose} on “{target}” were in favor and {against:.0%} against in the latest days "
        f"({_dates(series, latest)}; {counted(int(nets.posts[0]), 'post')})"
    )
    net = f"a net opinion (favor minus against, from −1 to +1) of {with_interval(*numbers)}"
    text = f"{shares}: {net}{', exact for these posts' if numbers[1] == numbers[2] else ''}."
    if np.isnan(numbers[1]):
        text = f"{_hedge(series)}{shares}: {net}, though the true level could be far from that."
    return _finding("level", text, tuple(numbers), periods=[str(latest)])


def _trend(series: Series) -> list[Finding]:
    trend = trends([series]).iloc[0]
    if np.isnan(trend["change"]):
        return []
    dates = Stretch(*series.shown_days[[0, -1]])
    numbers = trend["change"], trend["change_low"], trend["change_high"]
    clear = bool(trend["p_value"] < _TREND_SHARE)
    if clear:
        way = "grew" if trend["change"] > 0 else "declined"
        text = (
            f"{_hedge(series)}support {way} overall from {dates.in_words()}: over those dates, the trend "
            f"line of net opinion moves by {with_interval(*numbers)}."
        )
    else:
        causes = "chance or unmeasured errors" if _hedge(series) else "chance"
        text = (
            f"there is no clear trend from {dates.in_words()}: the trend line of net opinion moves by "
            f"{with_interval(*numbers)}, which {causes} could explain."
        )
    return [_finding("trend", text, numbers, clear=clear, periods=[str(dates)])]


def _changes(series: Series, effects: pd.DataFrame, points: pd.DataFrame) -> list[Finding]:
    """The turning points, and the clear changes at events away from them: the largest first."""
    window, event_day = series.options.window, as_days(effects["date"])
    found, taken = [], []
    for point in points.itertuples():
        first, day, last = as_days([point.before_start, point.date, point.after_end])
        low, high = as_days([point.date_low, point.date_high])
        nearby = effects[Stretch(low - _NEARBY_DAYS, high + 1).holds(event_day)]
        before = Stretch(first, series.days[series.days < day][-1])
        found.append(_change(series, point, _when(Stretch(low, high)), (before, Stretch(day, last)), nearby))
        taken.append(day)
    threshold = _EVENTS_SHARE / max(effects["change"].count(), 1)
    clear = (effects["p_value"] < threshold) & (effects["change"].abs() >= SMALLEST_CHANGE)
    for event in effects[clear].sort_values("p_value").itertuples():
        day = int(as_days(event.date))
        is_shown = series.options.dates.holds(np.array(windows(day, window))).all()
        if is_shown and all(abs(day - other) >= window for other in taken):
            when = f"around {Stretch(day, day).in_words()}"
            found.append(_change(series, event, when, windows(day, window), effects[event_day == day]))
            taken.append(day)
    return sorted(found, key=lambda finding: -abs(finding["value"] or 0))


def _when(dates: Stretch) -> str:
    if dates.last - dates.first > 1:
        return f"between {dates.in_words().replace(' to ', ' and ')}"
    return f"on {dates.in_words().replace(' to ', ' or ')}"


def _change(
    series: Series, row: pd.Series, when: str, sides: tuple[Stretch, Stretch], nearby: pd.DataFrame
) -> Finding:
    numbers, dates = (row.change, row.change_low, row.change_high), [_dates(series, side) for side in sides]
    text = (
        f"{_hedge(series)}net opinion {'rose' if row.change > 0 else 'fell'} {when}: from "
        f"{signed(row.before)} ({dates[0]}) to {signed(row.after)} ({dates[1]}), "
        f"a change of {with_interval(*numbers)}{_coincidence(nearby)}."
    )
    evidence = {
        "periods": list(map(str, sides)),
        "events": nearby["event"].tolist(),
        "date": iso(sides[1].first),
    }
    return _finding("change", text, numbers, clear=True, **evidence)


def _coincidence(events: pd.DataFrame) -> str:
    """Names the events near a change, with no claim of cause."""
    if events.empty:
        return ""
    if len(events) > 2:
        return f"; {len(events)} events fall in or near those dates, so it cannot be tied to one"
    named = [f"“{event.title}” ({Stretch.of(event.date.date()).in_words()})" for event in events.itertuples()]
    if events["stands_out"].any():
        swings = ", and stands out from the usual swings"
    else:
        swings = ", but does not stand out from the usual swings" if events["change"].count() else ""
    return f"; it is close in time to {listed(named)}{swings}"


def _groups(splits: Mapping[str, list[Series]]) -> list[Finding]:
    """For each split, the two groups that differ most, if they clearly do: the largest difference first."""
    candidates = {split: _comparable(groups) for split, groups in splits.items()}
    tests = sum(len(groups) * (len(groups) - 1) // 2 for groups in candidates.values())
    found = []
    for split, groups in candidates.items():
        if len(groups) < 2:
            continue
        dates = groups[0].options.dates
        nets = groups[0].opinion.nets([(group, dates) for group in groups])
        lower, higher = np.array(list(combinations(nets.net.argsort(), 2))).T
        gaps = nets.contrast(np.eye(len(groups))[higher] - np.eye(len(groups))[lower])
        clear = (gaps.p_value < _GROUPS_SHARE / tests) & (gaps.value >= SMALLEST_CHANGE)
        if not clear.any():
            continue
        pair = (gaps.value * clear).argmax()
        a, b, numbers = lower[pair], higher[pair], (gaps.value[pair], *(end[pair] for end in gaps.interval))
        text = (
            f"{_hedge(groups[0])}opinion differs by {split}: net is {signed(nets.net[b])} for "
            f"{groups[b]} and {signed(nets.net[a])} for {groups[a]}, a difference of "
            f"{with_interval(*numbers)}."
        )
        days = np.concatenate([group.shown_days for group in groups])
        evidence = {
            "split": split,
            "groups": [groups[a].name, groups[b].name],
            "periods": [str(Stretch(days.min(), days.max()))],
        }
        found.append(_finding("groups", text, numbers, clear=True, **evidence))
    return sorted(found, key=lambda finding: -(finding["value"] or 0))


def _comparable(groups: list[Series]) -> list[Series]:
    named = [group for group in groups if group.name not in (OTHERS, MISSING)]
    return [group for group in named if group.posts_in(group.options.dates) >= _GROUP_POSTS]
