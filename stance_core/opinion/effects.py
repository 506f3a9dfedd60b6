"""Net opinion before each event and from it on: the measured change, and whether it stands out."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from stance_core.opinion.dates import Stretch, as_days
from stance_core.opinion.estimate import Series
from stance_core.opinion.swings import swing_p_value

FALSE_ALARMS = 0.1
FEWEST_DAYS, FEWEST_POSTS = 2, 10  # on each side
NUMBERS = ["before", "after", "change", "change_low", "change_high"]
_COLUMNS = ["series", "event", "date", "title", *NUMBERS, "finding", "posts_before", "posts_after", "note"]


def measure(series: Series, before: Sequence[Stretch], after: Sequence[Stretch]) -> pd.DataFrame:
    """For each pair of stretches: `NUMBERS`, the change's `error` and `p_value`, and each side's posts."""
    nets = series.nets([*before, *after])
    change, posts = nets.differences(), nets.posts.reshape(2, -1)
    numbers = np.column_stack([*nets.net.reshape(2, -1), change.value, *change.interval])
    return pd.DataFrame(numbers.round(6), columns=NUMBERS).assign(
        error=change.error, p_value=change.p_value, posts_before=posts[0], posts_after=posts[1]
    )


def windows(date: int, window: int) -> tuple[Stretch, Stretch]:
    return Stretch(date - window, date - 1), Stretch(date, date + window - 1)


def event_effects(every: list[Series], events: pd.DataFrame) -> pd.DataFrame:
    """A row per series and event in the chosen dates. `events` is indexed by the number each is known by."""
    events = events.assign(event=events.index, day=as_days(events["date"]))
    parts = [_measured(series, events).assign(position=position) for position, series in enumerate(every)]
    if not any(map(len, parts)):
        return pd.DataFrame(columns=[*_COLUMNS, "stands_out", "p_value"]).astype(
            dict.fromkeys(NUMBERS, float)
        )
    table = pd.concat(parts, ignore_index=True)
    tests = table.dropna(subset="change").drop_duplicates(["position", "day"])
    clear = table["p_value"] <= _step_up_threshold(tests["p_value"].to_numpy())
    cases = [table["change"].isna(), ~clear, table["change"] > 0]
    table["finding"] = np.select(cases, ["too little data", "no clear change", "higher after"], "lower after")
    table["stands_out"] = False
    for row in table[clear].itertuples():
        series = every[row.position]
        chance = swing_p_value(series, *windows(row.day, series.options.window), row.change, row.error)
        table.loc[row.Index, "stands_out"] = chance < FALSE_ALARMS / len(tests)
    by_chance = ~clear & (table["p_value"] < FALSE_ALARMS)
    table.loc[by_chance, "note"] += f" Among {len(tests)} comparisons, such an interval can come by chance."
    return table.assign(note=table["note"].str.strip())[[*_COLUMNS, "stands_out", "p_value"]]


def _measured(series: Series, events: pd.DataFrame) -> pd.DataFrame:
    window, shown = series.options.window, events[series.options.dates.holds(events["day"])]
    if shown.empty:
        return shown
    before, after = zip(*(windows(day, window) for day in shown["day"]), strict=True)
    table = measure(series, before, after)
    days = np.array([[stretch.holds(series.days).sum() for stretch in side] for side in (before, after)])
    enough = (days >= FEWEST_DAYS).all(0) & (table[["posts_before", "posts_after"]] >= FEWEST_POSTS).all(
        axis=1
    )
    table.loc[~enough, [*NUMBERS, "p_value"]] = np.nan
    number, every_day = events["event"].to_numpy(), events["day"].to_numpy()
    notes = [
        _note(window - seen, window, number[(abs(every_day - day) < window) & (number != event)].tolist())
        for event, day, seen in zip(shown["event"], shown["day"], days.T, strict=True)
    ]
    return table.join(shown[["event", "date", "title", "day"]].reset_index(drop=True)).assign(
        series=series.name, note=notes
    )


def _step_up_threshold(p_values: np.ndarray) -> float:
    """The largest p-value that Benjamini and Hochberg's procedure accepts.

    `scipy.stats.false_discovery_control` would do, but importing it takes longer than the Timeline may.
    """
    ordered = np.sort(p_values)
    return ordered[ordered <= FALSE_ALARMS * np.arange(1, len(ordered) + 1) / max(len(ordered), 1)].max(
        initial=-1
    )


def _note(missing: np.ndarray, window: int, neighbours: list[int]) -> str:
    sides = zip(missing, ("before", "after"), strict=True)
    gaps = [f"{count} of {window} days {side}" for count, side in sides if count]
    notes = [f"No posts on {' and '.join(gaps)}."] if gaps else []
    if neighbours:
        more = f" and {len(neighbours) - 6} more" if neighbours[6:] else ""
        notes.append(
            f"Overlaps {'events' if neighbours[1:] else 'event'} {', '.join(map(str, neighbours[:6]))}{more}."
        )
    return " ".join(notes)
