"""The timeline as a table."""

import datetime as dt

import numpy as np
import pandas as pd
from scipy import sparse

from stance_core.opinion.estimate import Cells, Opinion, net, period_start
from stance_core.opinion.options import COLUMNS, PERIODS, Options
from stance_core.opinion.posts import UNKNOWN
from stance_core.vocabulary import STANCES

_Z_90 = 1.6449


def series(opinion: Opinion, options: Options) -> pd.DataFrame:
    """`series`, then `COLUMNS`: a row per period from each group's first to its last, empty in a gap."""
    days = PERIODS[options.period]
    cells = opinion.cells(options, days)
    estimate, error = net(opinion, cells, _smoother(cells, days, options.smooth))
    stance = opinion.posts.stance[cells.rows]
    counts = np.bincount(cells.member * 3 + stance, minlength=3 * len(cells.day)).reshape(-1, 3)
    table = pd.DataFrame(counts, columns=list(STANCES), dtype="Int64").assign(
        posts=lambda table: table.sum(axis=1),
        score=lambda table: table["favor"] - table["against"],
        net=estimate.clip(-1, 1),
        net_low=(estimate - _Z_90 * error).clip(-1, 1),
        net_high=(estimate + _Z_90 * error).clip(-1, 1),
    )
    table.index = pd.MultiIndex.from_arrays([cells.group, cells.day])
    shown = table.index[in_range(cells.day, options, days)].to_frame(index=False).groupby(0)[1]
    calendar = [(group, day) for group, seen in shown for day in range(seen.min(), seen.max() + 1, days)]
    group, day = np.array(calendar, int).reshape(-1, 2).T
    table = table.reindex(pd.MultiIndex.from_arrays([group, day])).reset_index(drop=True)
    table = table.assign(series=np.array(opinion.groups)[group], date=as_dates(day))
    return table[["series", *COLUMNS]].round(dict.fromkeys(COLUMNS[-3:], 6))


def on_date(opinion: Opinion, date: dt.date, options: Options) -> tuple[np.ndarray, np.ndarray]:
    """Which of the chosen posts lie in the period that holds `date`, and which in other periods."""
    posts, days = opinion.posts, PERIODS[options.period]
    chosen = (options.retweets | ~posts.is_retweet) & (posts.stance != UNKNOWN)
    if options.groups:
        chosen &= posts.group < len(set(options.groups))
    inside = period_start(posts.day, days) == period_start(as_days(date), days)
    return chosen & inside, chosen & ~inside


def in_range(day: np.ndarray, options: Options, days: int = 1) -> np.ndarray:
    """Which periods of `days` touch the chosen dates."""
    first, last = as_days([options.start or "0001-01-01", options.end or "9999-12-31"])
    return (day + days > first) & (day <= last)


def as_days(dates: object) -> np.ndarray:
    return np.asarray(dates).astype("datetime64[D]").astype(int)


def as_dates(days: np.ndarray) -> np.ndarray:
    return days.astype("datetime64[D]").astype("datetime64[s]")


def _smoother(cells: Cells, days: int, width: int) -> sparse.csr_array:
    """Pools each set with its neighbours, by their voices, as far as the nearest gap."""
    size = len(cells.day)
    run = ((np.diff(cells.day, prepend=0) != days) | (np.diff(cells.group, prepend=0) != 0)).cumsum()
    row = np.repeat(np.arange(size), width)
    column = row + np.tile(np.arange(width) - width // 2, size)
    near = (column >= 0) & (column < size) & (run.take(column, mode="clip") == run[row])
    row, column = row[near], column[near]
    share = cells.voices[column] / np.bincount(row, cells.voices[column])[row]
    return sparse.csr_array((share, (row, column)), (size, size))
