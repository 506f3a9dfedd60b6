"""Whether net opinion differs between the days before a date and the days from it on.

A difference must stand out from three kinds of noise: who happened to post (an author's posts, and the copies
of a text, move together), the model's shared errors, and ordinary day-to-day variation. The last is an
AR(1) process whose variance and autocorrelation are estimated from the weeks around the date and integrated
out. Intervals are simultaneous over all the comparisons made (Bonferroni).
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtr

from stance_core.opinion.estimate import Opinion, clustered
from stance_core.opinion.options import Options
from stance_core.opinion.posts import totals
from stance_core.opinion.series import as_dates, as_days, in_range

FALSE_ALARMS = 0.1
FEWEST_DAYS, FEWEST_POSTS = 2, 10  # on each side
MOST_CHANGES = 8
_NEIGHBOURHOOD = 21  # days, beyond the windows, from which the AR(1) process is estimated
# The grid of AR(1) standard deviations and lag-one correlations, and the prior of the correlations.
_AR1_SDS = np.array([0, 0.015, 0.03, 0.05, 0.08, 0.12, 0.18, 0.27, 0.4])
_CORRELATIONS, _CORRELATION_PRIOR = np.array([0, 0.5, 0.75, 0.9]), np.array([0.45, 0.25, 0.15, 0.15])
_MARGINS = np.linspace(0, 2, 1001)
_COLUMNS = ["before", "after", "change", "change_low", "change_high"]


@dataclass(frozen=True)
class Days:
    """One group's days that have posts, in order."""

    day: np.ndarray
    posts: np.ndarray
    net: np.ndarray
    sampling: sparse.csr_array
    calibration: sparse.csr_array
    """These two have a row per day and a column per independent source of error."""

    def sides(self, date: int, window: int) -> tuple[np.ndarray, np.ndarray]:
        return (self.day >= date - window) & (self.day < date), (self.day >= date) & (
            self.day < date + window
        )

    def can_compare(self, date: int, window: int) -> bool:
        sides = self.sides(date, window)
        return all(side.sum() >= FEWEST_DAYS and self.posts[side].sum() >= FEWEST_POSTS for side in sides)


def daily(opinion: Opinion, options: Options) -> dict[str, Days]:
    posts = opinion.posts
    cells = opinion.cells(options, days=1)
    value = np.nan_to_num(opinion.estimates.value)
    net, count = cells.weights @ value, np.bincount(cells.member, minlength=len(cells.day))
    score, size = totals(cells.group, np.stack([net * count, count]), len(opinion.groups))
    residual = value - (score / size.clip(1))[posts.group]
    by_author = clustered(cells.weights, residual, posts.author)
    by_text = clustered(cells.weights, residual * (posts.copies > 1), posts.text)
    sampling = sparse.hstack([by_author, by_text], format="csr")
    rows = {name: np.flatnonzero(cells.group == number) for number, name in enumerate(opinion.groups)}
    return {
        name: Days(cells.day[own], count[own], net[own], sampling[own], cells.calibration[own])
        for name, own in rows.items()
        if len(own)
    }


def event_effects(groups: dict[str, Days], events: pd.DataFrame, options: Options) -> pd.DataFrame:
    """A row per group and event in the chosen dates. `events` is indexed by the number each is known by."""
    window, every_date = options.window, as_days(events["date"])
    shown = np.flatnonzero(in_range(every_date, options))
    tests = {
        (name, date)
        for name, days in groups.items()
        for date in every_date[shown]
        if days.can_compare(date, window)
    }
    rows = []
    for name, days in groups.items():
        test = _StepTest(days, window, len(tests))
        for event in shown:
            date = every_date[event]
            sides = days.sides(date, window)
            near = np.abs(every_date - date) < window
            near[event] = False
            missing = [window - side.sum() for side in sides]
            rows.append(
                {"series": name, "event": events.index[event], **events.iloc[event][["date", "title"]]}
                | (test.compare(date) if (name, date) in tests else {})
                | {"posts_before": days.posts[sides[0]].sum(), "posts_after": days.posts[sides[1]].sum()}
                | {"note": _note(missing, window, events.index[near].tolist())}
            )
    columns = ["series", "event", "date", "title", *_COLUMNS]
    columns += ["finding", "posts_before", "posts_after", "note"]
    table = pd.DataFrame(rows, columns=columns).astype(dict.fromkeys(_COLUMNS, float))
    findings = [table["change"].isna(), table["change_low"] > 0, table["change_high"] < 0]
    return table.assign(
        finding=np.select(findings, ["too little data", "higher after", "lower after"], "no clear change")
    )


def change_points(groups: dict[str, Days], options: Options) -> pd.DataFrame:
    """The dates that pass the events' test when every day is tried as one, at least a window apart."""
    window, rows = options.window, []
    tried = {
        name: [date for date in days.day[in_range(days.day, options)] if days.can_compare(date, window)]
        for name, days in groups.items()
    }
    for name, dates in tried.items():
        test = _StepTest(groups[name], window, sum(map(len, tried.values())))
        taken: list[int] = []
        for date in sorted(dates, key=test.prominence, reverse=True):
            if len(taken) < MOST_CHANGES and all(abs(date - other) >= window for other in taken):
                taken.append(date)
        for date in sorted(taken):
            found = test.compare(date)
            if found["change_low"] > 0 or found["change_high"] < 0:
                rows.append({"series": name, "date": as_dates(np.array(date))[()], **found})
    return pd.DataFrame(rows, columns=["series", "date", *_COLUMNS])


class _StepTest:
    def __init__(self, days: Days, window: int, tests: int) -> None:
        self.days, self.window, self.tail = days, window, FALSE_ALARMS / 2 / max(tests, 1)
        # Few posts show too little of their spread, so a day gets no less than is usual for its size.
        seen = days.sampling.power(2).sum(1)
        self.noise = np.maximum(seen, np.median(seen * days.posts) / days.posts) + 1e-6
        self.top_up = self.noise - seen

    def prominence(self, date: int) -> float:
        """A quick stand-in for `compare`, to rank dates by."""
        weight = 1 / (self.noise + 0.05**2)
        before, after = self.days.sides(date, self.window)
        means = [np.average(self.days.net[side], weights=weight[side]) for side in (before, after)]
        return abs(means[1] - means[0]) / np.sqrt(1 / weight[before].sum() + 1 / weight[after].sum())

    def compare(self, date: int) -> dict[str, float]:
        days = self.days
        near = np.flatnonzero(np.logical_or(*days.sides(date, self.window + _NEIGHBOURHOOD)))
        ar1, posterior = _ar1_posterior(days.day[near], days.net[near], self.noise[near], date)
        precision = 1 / (self.noise[near] + posterior @ ar1[:, 0, 0])
        sides = [precision * side[near] for side in days.sides(date, self.window)]
        before, after = (side / side.sum() for side in sides)
        contrast = after - before
        inside = contrast != 0
        used = sparse.csr_array((contrast[inside], near[inside], [0, inside.sum()]), (1, len(days.day)))
        fixed = sum(np.square((used @ errors).data).sum() for errors in (days.sampling, days.calibration))
        spreads = np.sqrt(fixed + contrast**2 @ self.top_up[near] + ar1 @ contrast @ contrast)
        beyond = ndtr(-_MARGINS[:, None] / spreads) @ posterior
        margin, change = np.interp(-self.tail, -beyond, _MARGINS), contrast @ days.net[near]
        low, high = np.clip([change - margin, change + margin], -2, 2)
        return dict(
            zip(_COLUMNS, (before @ days.net[near], after @ days.net[near], change, low, high), strict=True)
        )


def _ar1_posterior(
    day: np.ndarray, net: np.ndarray, noise: np.ndarray, date: int
) -> tuple[np.ndarray, np.ndarray]:
    """Candidate covariances of the days, and the posterior probability of each given a step at `date`."""
    correlation = _CORRELATIONS[:, None, None] ** np.abs(day[:, None] - day)
    candidates = (_AR1_SDS[:, None, None, None] ** 2 * correlation).reshape(-1, len(day), len(day))
    covariance = candidates + np.diag(noise)
    columns = np.column_stack([day < date, day >= date, net])
    products = columns.T @ np.linalg.solve(covariance, columns)
    levels = np.linalg.slogdet(products[:, :2, :2])[1]
    misfit = np.exp(np.linalg.slogdet(products)[1] - levels)
    restricted_likelihood = -(np.linalg.slogdet(covariance)[1] + levels + misfit) / 2
    posterior = np.exp(restricted_likelihood - restricted_likelihood.max()) * np.tile(
        _CORRELATION_PRIOR, len(_AR1_SDS)
    )
    return candidates, posterior / posterior.sum()


def _note(missing: list[int], window: int, neighbours: list[int]) -> str:
    gaps = [
        f"{count} of {window} days {side}"
        for count, side in zip(missing, ("before", "after"), strict=True)
        if count
    ]
    notes = [f"No posts on {' and '.join(gaps)}."] if gaps else []
    if neighbours:
        named = ", ".join(map(str, neighbours[:6])) + (
            f" and {len(neighbours) - 6} more" if neighbours[6:] else ""
        )
        notes.append(f"Overlaps {'events' if neighbours[1:] else 'event'} {named}.")
    return " ".join(notes)
