"""The timeline as a table, and joint draws of it."""

import numpy as np
import pandas as pd
from scipy import sparse

from stance_core.opinion.dates import Stretch, as_dates, period_of
from stance_core.opinion.estimate import Series
from stance_core.vocabulary import PROBABILITIES, STANCES

COLUMNS = ("date", "posts", "favor", "against", "none", "score", "net", "net_low", "net_high")
SHARES = tuple(f"{stance}_{part}" for stance in STANCES for part in ("share", "low", "high"))
DRAWS = ("date", "posts", "draw", "net", "net_resampled")
ESTIMATES = ("expected", *PROBABILITIES)


def timeline(series: Series) -> pd.DataFrame:
    """`series`, `COLUMNS` and `SHARES`: a row per period from the first shown to the last, empty in a gap."""
    options = series.options
    first, last = _periods(series, series.days)
    nets = series.daily() if options.period == "day" else series.nets(list(map(Stretch, first, last)))
    if options.smooth > 1:
        nets = nets.pooled(_neighbours(first, last, options.smooth))
    estimates = [nets.net, *nets.net_interval()]
    for stance in range(len(STANCES)):
        estimates += [nets.shares[:, stance], *nets.share_interval(stance)]
    counts = np.column_stack([nets.posts, nets.counts, nets.counts[:, 0] - nets.counts[:, 1]])
    table = pd.DataFrame(counts, first, list(COLUMNS[1:6]), "Int64")
    table = table.join(
        pd.DataFrame(np.column_stack(estimates).round(6) + 0.0, first, [*COLUMNS[6:], *SHARES])
    )

    shown = (last >= options.dates.first) & (first <= options.dates.last)
    first, last = _periods(
        series, np.arange(first[shown][0], last[shown][-1] + 1) if shown.any() else first[:0]
    )
    table = table.reindex(first).reset_index(drop=True)
    table.insert(0, "date", as_dates(first))
    table.insert(0, "series", series.name)
    if options.period != "day":
        table["last_date"] = as_dates(last)
    return table.assign(smooth=options.smooth) if options.smooth > 1 else table


def period_around(series: Series, day: int) -> Stretch:
    """The period that holds `day`."""
    if series.options.period == "all":
        return series.options.dates
    return Stretch(*(int(end[0]) for end in period_of(np.array([day]), series.options.period)))


def draws(series: Series, count: int, seed: int) -> pd.DataFrame:
    """Of the shown days' nets. With the same seed, the draws of one opinion's series are joint."""
    nets, random = series.daily(), np.random.default_rng(seed)
    shown = series.options.dates.holds(series.days)

    def drawn(errors: np.ndarray) -> np.ndarray:
        return errors[shown] @ random.standard_normal((errors.shape[1], count), np.float32)

    centre = nets.net[shown, None] + drawn(nets.shared_errors)
    collected, resampled = centre + drawn(nets.post_errors), centre + drawn(nets.sampling_errors)
    own = np.random.default_rng([seed, *series.groups]).standard_normal(centre.shape)
    return pd.DataFrame(
        {
            "series": series.name,
            "date": as_dates(series.shown_days).repeat(count),
            "posts": nets.posts[shown].repeat(count),
            "draw": np.tile(np.arange(1, count + 1), shown.sum()),
            "net": collected.ravel(),
            "net_resampled": (resampled + np.sqrt(nets.small_sample_variance[shown, None]) * own).ravel(),
        }
    )


def post_estimates(series: Series) -> pd.DataFrame:
    """What each post of the chosen dates adds to its nets, by its `key`."""
    posts, rows = series.opinion.posts, series.rows_in(series.options.dates)
    favor, against = series.opinion.estimates.shares[:, rows].astype(float)
    shares = {"p_favor": favor, "p_against": against, "p_none": (1 - favor - against).clip(0)}
    columns = {"key": posts.key[rows], "date": as_dates(posts.day[rows]), "series": series.name}
    return pd.DataFrame(columns | {"expected": favor - against} | shares).round(dict.fromkeys(ESTIMATES, 6))


def _periods(series: Series, days: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The first and last days of the periods that hold `days`."""
    if series.options.period == "all":
        return series.shown_days[:1], series.shown_days[-1:]
    first, last = period_of(days, series.options.period)
    return np.unique(first), np.unique(last)


def _neighbours(first: np.ndarray, last: np.ndarray, width: int) -> sparse.csr_array:
    """Marks for each period those within `width`, centred, as far as the nearest gap."""
    size, run = len(first), (first != np.roll(last, 1) + 1).cumsum()
    row = np.repeat(np.arange(size), width)
    column = row + np.tile(np.arange(width) - width // 2, size)
    near = (column >= 0) & (column < size) & (run.take(column, mode="clip") == run[row])
    return sparse.csr_array((np.ones(near.sum(), np.float32), (row[near], column[near])), (size, size))
