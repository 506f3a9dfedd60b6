"""Days as numbers since 1970, the periods that hold them, and stretches of them."""

import datetime as dt
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from stance_core.errors import InputError

Dates = str | dt.date | Sequence[str | dt.date]
"""A stretch as users give it: "2020-04-01..2020-04-07", a pair of dates, or one date."""


class Stretch(NamedTuple):
    """Days from `first` to `last`, both included."""

    first: int
    last: int

    @classmethod
    def of(cls, dates: Dates) -> "Stretch":
        ends = dates.split("..") if isinstance(dates, str) else dates
        ends = [ends] if isinstance(ends, dt.date) else list(ends)
        if len(ends) not in (1, 2):
            raise InputError(f'Expected dates such as 2020-04-01..2020-04-07; found "{dates}".')
        first, last = as_date(ends[0]), as_date(ends[-1])
        if first > last:
            raise InputError(f"The start, {first}, is after the end, {last}.")
        return cls(*as_days([first, last]).tolist())

    def __str__(self) -> str:
        return f"{iso(self.first)}..{iso(self.last)}"

    def holds(self, day: np.ndarray) -> np.ndarray:
        return (self.first <= day) & (day <= self.last)

    def in_words(self) -> str:
        """As in "1 to 7 April 2020"."""
        first, last = (as_date(iso(day)) for day in self)
        end = f"{last.day} {last:%B} {last.year}"
        if first.year != last.year:
            return f"{first.day} {first:%B} {first.year} to {end}"
        if first.month != last.month:
            return f"{first.day} {first:%B} to {end}"
        return end if first == last else f"{first.day} to {end}"


def as_date(value: object) -> dt.date:
    try:
        return dt.datetime.fromisoformat(str(value).strip()).date()
    except ValueError:
        raise InputError(f'Expected a date such as 2020-03-22; found "{value}".') from None


def as_days(dates: object) -> np.ndarray:
    return np.asarray(dates).astype("datetime64[D]").astype(int)


def as_dates(days: object) -> np.ndarray:
    return np.asarray(days, int).astype("datetime64[D]").astype("datetime64[s]")


def iso(day: int) -> str:
    return str(np.datetime64(int(day), "D"))


def period_of(day: np.ndarray, period: str) -> tuple[np.ndarray, np.ndarray]:
    """The first and last day of the day, week or month that holds each day."""
    if period == "month":
        month = day.astype("datetime64[D]").astype("datetime64[M]")
        return as_days(month), as_days(month + 1) - 1
    length = 7 if period == "week" else 1
    first = day - (day + 3) % length  # 1 January 1970 was a Thursday
    return first, first + length - 1
