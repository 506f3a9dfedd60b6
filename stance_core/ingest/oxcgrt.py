"""Policy levels from the Oxford COVID-19 Government Response Tracker (Hale et al. 2021).

Its long files have a row per region and day, and a column per indicator. Its time series have a sheet or a
file per indicator, a row per region and a column per day.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from stance_core.errors import InputError
from stance_core.ingest.columns import OXCGRT, key
from stance_core.ingest.inputs import Input, input_name, table_openers
from stance_core.ingest.table import Hints, NothingToReadError, Table

INDICES = {
    "stringency": "Stringency index",
    "containmenthealth": "Containment and health index",
    "governmentresponse": "Government response index",
    "economicsupport": "Economic support index",
}
# The ordinal indicators. The others are sums of money, categories or case counts, and so no levels.
ORDINAL = {
    "c1": "School closing",
    "c2": "Workplace closing",
    "c3": "Cancelling of public events",
    "c4": "Limits on gatherings",
    "c5": "Closing of public transport",
    "c6": "Stay-at-home rules",
    "c7": "Limits on internal movement",
    "c8": "International travel controls",
    "e1": "Income support",
    "e2": "Debt relief",
    "h1": "Public information campaigns",
    "h2": "Testing policy",
    "h3": "Contact tracing",
    "h6": "Face coverings",
    "h7": "Vaccination policy",
    "h8": "Protection of elderly people",
}
NAMES = INDICES | ORDINAL
LEAST_INDEX_STEP = 5  # of 100; smaller steps of an index make no event

_RESTRICTIVE = re.compile(r"stringency|containmenthealth|c\d|h6|h8")
# Where rules differ by vaccination, the versions for the majority (M, or EV for travel) and the average.
_INDEX = re.compile(rf"(?:oxcgrttimeseries)?({'|'.join(INDICES)})index(?:average|v\d+)?")
_ORDINAL = re.compile(r"([ceh]\d)(?:m|ev)?_(?!flag|notes|combined$).+")
_DAY = r"\d{2}[A-Za-z]{3}\d{4}"


@dataclass(frozen=True)
class Tracker:
    """A file's indicators as text. Each part has the column `region`, and is long or holds one indicator."""

    name: str
    parts: list[tuple[str | None, pd.DataFrame]]
    places: pd.DataFrame
    """`name` and `code` of each region, indexed by a label that is unique."""

    @classmethod
    def read(cls, file: Input, scratch: Path) -> "Tracker":
        name = input_name(file)
        parts: list[tuple[str | None, pd.DataFrame]] = []
        for open_table in table_openers(file, OXCGRT, Hints(), scratch):
            try:
                parts += _parts(open_table())
            except NothingToReadError:
                continue
        if not parts:
            raise InputError(
                f"{name}: no OxCGRT levels in it. Expected the columns CountryName, CountryCode, Date and "
                "indicators such as StringencyIndex, or a sheet per indicator with a column per day."
            )
        places = pd.concat(cells[["name", "code", "region"]] for _, cells in parts).drop_duplicates("region")
        places.index = pd.Index(places["name"].mask(places["name"].duplicated(False), places["region"]))
        return cls(name, parts, places.sort_index())

    @property
    def regions(self) -> list[str]:
        return self.places.index.tolist()

    @property
    def indicators(self) -> list[str]:
        """As keys of `NAMES`."""
        held = {name for indicator, cells in self.parts for name in ([indicator] if indicator else cells)}
        return [name for name in NAMES if name in held]

    def levels(self, region: str | None, indicators: Sequence[str], events: bool) -> pd.DataFrame:
        """date, region, indicator and level as written; where the level steps, an event's title and kind."""
        label = self._region(region)
        chosen = dict.fromkeys(map(self._indicator, indicators or self.indicators[:1]))
        tables = []
        for indicator in (name for name in NAMES if name in chosen):
            days = pd.concat(self._days(self.places["region"][label], indicator)).drop_duplicates()
            days = days[days["level"] != ""].sort_values("date", ignore_index=True)
            if days.empty:
                raise InputError(f"{self.name}: no level of {NAMES[indicator]} is given for {label}.")
            if days["date"].duplicated().any():
                raise InputError(f"{self.name}: {NAMES[indicator]} has two levels on one day for {label}.")
            steps = _steps(days, indicator, label) if events else {"title": "", "kind": ""}
            tables.append(days.assign(region=label, indicator=NAMES[indicator], **steps))
        return pd.concat(tables, ignore_index=True)

    def _days(self, region: str, indicator: str) -> Iterator[pd.DataFrame]:
        for held, cells in self.parts:
            rows = cells[cells["region"] == region]
            if held == indicator:
                days = rows.filter(regex=f"^{_DAY}$").melt(var_name="date", value_name="level")
                yield days.assign(date=_iso(days["date"], "%d%b%Y"))
            elif indicator in rows:
                yield pd.DataFrame({"date": _iso(rows["date"], "%Y%m%d"), "level": rows[indicator]})

    def _region(self, typed: str | None) -> str:
        if typed is None and len(self.places) == 1:
            return self.regions[0]
        names = self.places.assign(label=self.places.index).map(key)
        found = self.places.index[(names == key(typed or "")).any(axis=1)] if typed else []
        if len(found) == 1:
            return found[0]
        if len(found):
            raise InputError(f'{self.name}: "{typed}" is ambiguous. Choose from: {"; ".join(found)}.')
        problem = f'no region "{typed}"' if typed else f"it holds {len(self.places)} regions"
        raise InputError(
            f"{self.name}: {problem}. Choose from: {'; '.join(self.regions)}.", "Name one with --region."
        )

    def _indicator(self, typed: str) -> str:
        for name in self.indicators:
            if _indicator_of(typed) == name or key(typed) in (name, key(NAMES[name])):
                return name
        known = (
            f"{name.upper()} ({NAMES[name]})" if name in ORDINAL else NAMES[name] for name in self.indicators
        )
        raise InputError(f'{self.name}: no indicator "{typed}". Choose from: {", ".join(known)}.')


def _indicator_of(name: str) -> str | None:
    match = _INDEX.fullmatch(key(name)) or _ORDINAL.fullmatch(name.lower())
    return match[1] if match and match[1] in NAMES else None


def _parts(table: Table) -> Iterator[tuple[str | None, pd.DataFrame]]:
    if not OXCGRT.is_complete(table.columns, {}):
        return
    roles = OXCGRT.recognise(table.columns, {})
    if "date" in roles:
        held, columns = None, {roles["date"]: "date"}
        columns |= {name: found for name in table.columns if (found := _indicator_of(name))}
    else:
        held = _indicator_of(Path(table.name.rpartition(", sheet ")[2]).stem)
        columns = {name: name for name in table.columns if held and re.fullmatch(_DAY, name)}
    if not columns.keys() - {roles.get("date")}:
        return
    for cells, broken, _ in table.batches():
        if broken:
            raise InputError(f"{table.name}, row {broken[0].row}: {broken[0].reason}.")
        yield held, cells[list(columns)].rename(columns=columns).join(_places(cells, roles))


def _places(cells: pd.DataFrame, roles: dict[str, str]) -> pd.DataFrame:
    """The smallest place that each row names. One place can be listed for several levels of government."""
    name = code = pd.Series("", cells.index, "str")
    for level in ("country", "region", "city"):
        if level in roles and f"{level}_code" in roles:
            given = cells[roles[level]] != ""
            name, code = (
                name.mask(given, cells[roles[level]]),
                code.mask(given, cells[roles[f"{level}_code"]]),
            )
    scope = ", " + cells[roles["jurisdiction"]] if "jurisdiction" in roles else ""
    return pd.DataFrame({"name": name, "code": code, "region": name + " (" + code + scope + ")"})


def _iso(dates: pd.Series, form: str) -> pd.Series:
    """Dates in another form stay as they are, for the reader to parse or report."""
    return pd.to_datetime(dates, format=form, errors="coerce").dt.strftime("%Y-%m-%d").fillna(dates)


def _steps(days: pd.DataFrame, indicator: str, region: str) -> dict[str, pd.Series]:
    """A change across days with no data makes no event, since its date is unknown."""
    level = pd.to_numeric(days["level"], errors="coerce")
    follows = pd.to_datetime(days["date"], format="ISO8601", errors="coerce").diff() == pd.Timedelta(days=1)
    step = level.diff().where(follows)
    is_event = step.abs() >= LEAST_INDEX_STEP if indicator in INDICES else step.abs() > 0
    shown = level.map("{:.0f}".format if indicator in INDICES else "{:g}".format)
    way = np.where(step > 0, " up from ", " down from ")
    title = NAMES[indicator] + way + shown.shift(fill_value="") + " to " + shown + f" in {region}"
    kind = np.where(step > 0, "restriction", "easing") if _RESTRICTIVE.fullmatch(indicator) else "other"
    return {"title": title.where(is_event, ""), "kind": pd.Series(kind, days.index).where(is_event, "")}
