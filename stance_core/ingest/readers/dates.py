"""Dates and times, however they are spelled. Where a spelling is ambiguous the user is asked."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa
from dateutil import parser

from stance_core.errors import InputError
from stance_core.ingest.readers.strings import contains, extract, map_distinct
from stance_core.ingest.table import MISSING, Hints
from stance_core.vocabulary import find_time_zone

# The abbreviations that have one common meaning, each with its hours ahead of UTC.
_ABBREVIATIONS = (
    "Z+0 UTC+0 GMT+0 WET+0 WEST+1 BST+1 CET+1 CEST+2 EET+2 EEST+3 MSK+3 WAT+1 SAST+2 EAT+3 "
    "EST-5 EDT-4 CST-6 CDT-5 MST-7 MDT-6 PST-8 PDT-7 AKST-9 AKDT-8 HST-10 BRT-3 ART-3 "
    "PKT+5 WIB+7 SGT+8 HKT+8 JST+9 KST+9 AWST+8 AEST+10 AEDT+11 NZST+12 NZDT+13"
)
_ZONES = {name: int(hours) for name, hours in re.findall(r"(\w+)([+-]\d+)", _ABBREVIATIONS)}
_CLOCK_AND_ZONE = (
    r"^(?P<date>.*?)(?:(?:T|,? +(?:AT +|[-·] +)?)(?P<hour>\d\d?):(?P<minute>\d\d)"
    r"(?::(?P<second>\d\d(?:[.,]\d+)?))? *(?P<half>[AP]\.?M\.?)? *(?P<zone>.*))?$"
)
_NUMERIC = r"^(?P<first>\d\d?)[/.-] ?(?P<second>\d\d?)[/.-] ?(?P<year>\d{4}|\d\d)\b"
_ZONE_NAME = r"[A-Z]{2,5}|[\[(]?[A-Z]+/[A-Z_/+-]+[\])]?|.*(?:TIME|ZEIT).*"
_RESPELLINGS = {
    r"(\d\d,? |\dT)(\d\d?)\.(\d\d)\.(\d\d)($|\D)": r"\1\2:\3:\4\5",  # 11.35.20
    r"(\d\d,? |\dT)(\d\d?)[.H](\d\d)($|[ AP])": r"\1\2:\3\4",  # 11.35 and 11h35
    r"( \d\d?) ?([AP]\.?M\b)": r"\1:00 \2",  # 6 PM
    r"^((?:19|20)\d{6})[T ]?(\d\d)(\d\d)(\d\d)($|[Z +-])": r"\1 \2:\3:\4\5",  # 20200413T180500
    r"^(\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?)(?: [-·]|,)? (.*\d{4}.*)$": r"\2 \1",  # the time before the date
}
_X_STYLE = r"^\w{3} (\w{3} +\d+) (\d\d:\d\d:\d\d) (\S+) (\d{4})$"  # Wed Apr 01 12:00:00 +0000 2020
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_X_IN_UTC = rf"^\w{{3}} (?:{'|'.join(_MONTHS)}) \d\d \d\d:\d\d:\d\d \+0000 \d{{4}}$"
_ISO_WITH_ZONE = r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d{1,6})?(Z|[+-]\d\d:?\d\d)"
_LONGEST_GAP = pd.Timedelta(days=15 * 365)
_EARLIEST, _LATEST = pd.Timestamp("1900-01-01"), pd.Timestamp("2200-01-01")


@dataclass
class Dates:
    """Reads one column, a batch at a time. `whole` gives all of it, to settle the order of day and month."""

    name: str
    hints: Hints
    whole: Callable[[], Iterator[pd.Series]]
    saw_no_zone: bool = False

    def moments(self, cells: pd.Series, stated: pd.Series | None = None) -> pd.Series:
        """In UTC; NaT where unreadable. A day with no time is put at noon, to stay that day in most zones.

        `stated` is each row's zone from another column. It serves for a time that names no sure zone.
        """
        if contains(cells, _X_IN_UTC).all():
            cells = _x_as_iso(cells)
        if cells.str.fullmatch(f"({_ISO_WITH_ZONE})?").all():
            try:
                stamps = pa.array(cells.mask(cells == "")).cast(pa.timestamp("us", "UTC"))
                return _plausible(pd.Series(stamps.to_numpy(zero_copy_only=False), cells.index))
            except pa.ArrowInvalid:
                pass
        local, zone = self._split(cells)
        stated = (
            zone.str[:0] if stated is None else stated.mask(stated.str.lower().isin(MISSING), "").str.upper()
        )
        hours = _offsets(zone, stated)
        moments = local - _timedelta(hours * 3600)
        pending = hours.isna() & local.notna() & zone.str.fullmatch(f"|{_ZONE_NAME}")
        # The user's zone beats the column, which may describe the author and not the time.
        names = zone if self.hints.time_zone else zone.mask(zone == "", stated)
        for name in names[pending].unique():
            rows = (pending & (names == name)).to_numpy()
            summer = np.ones(rows.sum(), bool)  # for the hour that happens twice
            time_zone = self._time_zone(name, local.index[rows][0])
            placed = local[rows].dt.tz_localize(time_zone, ambiguous=summer, nonexistent="shift_forward")
            moments[rows] = placed.dt.tz_convert(None).to_numpy()
        return moments

    def days(self, cells: pd.Series) -> pd.Series:
        """The day as it is written, whatever the zone."""
        return self._split(cells)[0].dt.normalize()

    def _time_zone(self, name: str, row: int) -> str | timezone:
        if (hours := _hours(name)) is not None and abs(hours) < 24:
            return timezone(timedelta(hours=hours))
        with suppress(InputError):
            return find_time_zone(name.strip("[]()"))
        if name and not self.hints.time_zone:
            written = name.title() if " " in name else name
            raise InputError(
                f'{self.name}, row {row}: the time zone "{written}" is not one we can be sure of.',
                "Name it with --time-zone, as in --time-zone Asia/Kolkata.",
            )
        self.saw_no_zone = True
        return find_time_zone(self.hints.time_zone or "UTC")

    def _split(self, cells: pd.Series) -> tuple[pd.Series, pd.Series]:
        """The time on the writer's clock, and the zone as written."""
        tidy = cells.str.upper().str.replace("[\\s\u00a0\u202f]+", " ", regex=True)
        if contains(tidy, "|".join(_RESPELLINGS)).any():
            for pattern, usual in _RESPELLINGS.items():
                tidy = tidy.str.replace(pattern, usual, regex=True)
        parts = extract(tidy.str.replace(_X_STYLE, r"\1 \4 \2 \3", regex=True), _CLOCK_AND_ZONE)
        hour, minute, second = (
            parts[name].str.replace(",", ".").replace("", default).astype("float64[pyarrow]").astype(float)
            for name, default in (("hour", "12"), ("minute", "0"), ("second", "0"))
        )
        hour = hour.mask(parts["half"] != "", hour % 12 + 12 * parts["half"].str.startswith("P"))
        seconds = (hour * 3600 + minute * 60 + second).where((hour <= 24) & (minute < 60) & (second < 61))

        is_number = tidy.str.fullmatch(r"([0-9]{5}|[0-9]{9,19})(\.[0-9]+)?|[0-9]\.[0-9]+E\+1[0-9]")
        days = map_distinct(parts["date"].mask(is_number, ""), self._day, "datetime64[us]")
        local = days + _timedelta(seconds)
        zone = parts["zone"]
        if is_number.any():
            numbers = tidy.where(is_number).astype(float)
            local = local.mask(is_number, _from_numbers(numbers))
            zone = zone.mask(numbers > 1e6, "Z")
        return _plausible(local), zone

    def _day(self, text: str) -> datetime | None:
        try:
            if match := re.fullmatch(r"(\d{4})(?:[/.-](\d\d?)[/.-](\d\d?)|(\d\d)(\d\d))Z?", text):
                year, month, day = (int(group) for group in match.groups() if group)
                return datetime(year, month, day)
            if match := re.fullmatch(rf"{_NUMERIC}\.?", text):
                first, second, year = map(int, match.groups())
                day, month = (first, second) if first == second or self._day_first else (second, first)
                return datetime(year if year > 99 else year + (2000 if year < 69 else 1900), month, day)
            if len(text) < 50 and re.search("[A-Z]{3}", text) and ":" not in text:
                # dateutil fills in what is missing, so a date is whole only if two defaults give the same.
                with warnings.catch_warnings(action="ignore"):
                    one, other = (
                        parser.parse(text, default=datetime(n, n, n), ignoretz=True) for n in (4, 8)
                    )
                return one if one == other else None
        except (ValueError, OverflowError):
            pass
        return None

    @cached_property
    def _day_first(self) -> bool:
        if self.hints.day_first is not None:
            return self.hints.day_first
        examples: dict[str, str] = {}
        for cells in self.whole():
            dated = cells[cells.str.match(_NUMERIC)]
            first, second, _ = (part.astype(int) for _, part in extract(dated, _NUMERIC).items())
            day_first, month_first = (first > 12) & (second <= 12), (second > 12) & (first <= 12)
            for order, rows in (("day", day_first), ("month", month_first), ("either", first != second)):
                if rows.any():
                    examples.setdefault(order, f'"{dated[rows].iloc[0]}" (row {dated[rows].index[0]})')
        if "day" in examples and "month" in examples:
            problem = f"{examples['day']} has the day first, but {examples['month']} the month"
        elif "day" in examples or "month" in examples:
            return "day" in examples
        else:
            problem = f"is {examples.get('either', 'a date')} day first or month first? No row settles it"
        raise InputError(f"{self.name}: {problem}.", "Say which with --day-first or --month-first.")


def _x_as_iso(cells: pd.Series) -> pd.Series:
    """Arrow reads ISO 8601 several times as fast as other spellings are read."""
    months = map_distinct(cells.str[4:7], lambda name: f"-{_MONTHS.index(name) + 1:02}-")
    return cells.str[26:] + months + cells.str[8:19] + "Z"


def _plausible(moments: pd.Series) -> pd.Series:
    """Programs write the year 1 or the first instant of 1970 for a date that they do not know."""
    return moments.where(moments.between(_EARLIEST, _LATEST) & (moments != pd.Timestamp(0)))


def absurd(moments: pd.Series) -> pd.Series:
    """The few times that are in the future, or cut off from the rest by a gap of many years."""
    known = moments.dropna()
    if known.empty:
        return pd.Series(False, moments.index)
    latest = pd.Timestamp.now("UTC").tz_localize(None) + pd.Timedelta(days=2)
    is_absurd = (moments > latest) & (known.quantile(0.5, "lower") <= latest)
    if known.max() - known.min() > _LONGEST_GAP:
        ordered = known[known <= latest].sort_values(ignore_index=True)
        few = max(len(ordered) // 100, int(len(ordered) > 2))
        after_gap = ordered[(ordered.diff() > _LONGEST_GAP) & (ordered.index <= few)]
        is_absurd |= moments < after_gap.max()
    return is_absurd


def _offsets(zones: pd.Series, stated: pd.Series) -> pd.Series:
    """Hours ahead of UTC, for the times that name a zone."""
    hours = map_distinct(zones, _hours, "float64")
    if (other := map_distinct(stated, _hours, "float64")).isna().all():
        return hours
    # Daylight saving explains an hour's difference; more means another zone with the same letters.
    is_unsure = zones.str.fullmatch("[A-Z]{2,3}T|.*(?:TIME|ZEIT).*") & (zones != "GMT")
    return hours.mask(is_unsure & other.notna() & ~((hours - other).abs() <= 1), other)


def _hours(zone: str) -> float | None:
    if match := re.match(r"(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?\b", zone):
        return (int(match[2]) + int(match[3] or 0) / 60) * (1 if match[1] == "+" else -1)
    return _ZONES.get(zone.strip("()"))


def _from_numbers(numbers: pd.Series) -> pd.Series:
    """Seconds, milli-, micro- or nanoseconds since 1970, or a spreadsheet's count of days."""
    per_second = 1000.0 ** np.clip((np.log10(numbers.clip(lower=1)) - 8) // 3, 0, 3)
    serial = ((numbers - 25_569 + 0.5 * (numbers % 1 == 0)) * 86_400).round()
    return pd.Timestamp(0).as_unit("us") + _timedelta((numbers / per_second).where(numbers > 1e6, serial))


def _timedelta(seconds: pd.Series) -> pd.Series:
    return pd.Series((seconds * 1e6).round().to_numpy().astype("timedelta64[us]"), seconds.index)
