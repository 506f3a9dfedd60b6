"""What the readers of posts, edges, events, labels and authors share."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import partial
from typing import ClassVar

import pandas as pd

from stance_core.errors import InputError
from stance_core.ingest import limits, suggestions
from stance_core.ingest.columns import EDGES, OXCGRT, POSTS, Kind, find, likeliest_kind
from stance_core.ingest.readers.dates import Dates
from stance_core.ingest.readers.strings import column, joined, map_distinct
from stance_core.ingest.spreadsheet import unescape
from stance_core.ingest.stances import stance_of
from stance_core.ingest.table import SAMPLE_ROWS, Hints, NothingToReadError, Table
from stance_core.vocabulary import STANCES

# Rows for each staging table. Under "skipped" are those left out, and those `kept` that lost something.
Rows = dict[str, pd.DataFrame]

_HOLDS_LEVELS = "it holds daily policy levels. In the app, import them on the Timeline page, under Policy."
_CONTENT_KEPT = 2_000


class StanceCodesError(InputError):
    """A stance column holds codes whose meaning only the user knows."""

    def __init__(self, name: str, column: str, codes: list[str]) -> None:
        self.codes = codes
        listed = ", ".join(code[:40] for code in codes[:10])
        super().__init__(
            f'{name}: column "{column}" holds {listed}, and data sets differ in what such codes mean.',
            f"Say so for each, as in --stance {codes[0][:40]}=against (favor, against, none, or nothing for "
            "unlabelled), or leave the column out with --column stance=.",
        )


class Reader:
    """Turns one table's cells into checked rows. Creating it checks that the table has the needed columns."""

    kind: ClassVar[Kind]

    def __init__(self, table: Table, hints: Hints) -> None:
        self.table, self.hints = table, hints
        self._chosen = {**table.roles, **hints.columns}
        self.roles = self.kind.recognise(table.columns, self._chosen)
        self._first_rows: pd.DataFrame | None = None
        self._check_roles()
        self.count = 0  # rows seen, skipped ones included
        self._tallies: Counter[str] = Counter()
        self._skipped: list[pd.DataFrame] = []
        self._targets: dict[str, str] = {}
        self._dates: dict[str, Dates] = {}

    def __iter__(self) -> Iterator[Rows]:
        is_export = self.table.format.startswith("CSV") and find(self.table.columns, "p_favor origin kind")
        for cells, broken, others in self.table.batches():
            self.count += len(cells) + len(broken)
            self._skipped = [pd.DataFrame(broken, columns=["row", "reason", "content"]).assign(kept=False)]
            if self._first_rows is None and len(cells):
                self._first_rows = cells.head(SAMPLE_ROWS)
            # JSON records may bring new keys at any point.
            self.roles = self.kind.recognise(list(cells.columns), self._chosen) | self.roles
            rows = self.convert(cells.apply(unescape) if is_export else cells) if len(cells) else {}
            skipped = pd.concat(self._skipped).astype({"row": int, "reason": "str", "content": "str"})
            content = skipped["content"].str[:_CONTENT_KEPT]
            yield self._with_others(rows, others) | {
                "skipped": skipped.assign(file=self.table.name, content=content)
            }

    def convert(self, cells: pd.DataFrame) -> Rows:
        raise NotImplementedError

    def notes(self) -> list[str]:
        """What the user should know about the rows read so far."""
        notes = [*self.table.notes, *(note.format(f"{n:,}") for note, n in self._tallies.items() if n)]
        if not self.hints.time_zone and any(dates.saw_no_zone for dates in self._dates.values()):
            notes.append("Times that name no time zone were read as UTC, and days with no time as noon.")
        return notes

    def tally(self, note: str, rows: pd.Series) -> None:
        """Count `rows` in a note, whose {} stands for their number."""
        self._tallies[note] += int(rows.sum())

    def skip(self, cells: pd.DataFrame, faults: dict[str, pd.Series]) -> pd.Series:
        """Which rows have none of the `faults`. Each of the others is reported with the first that it has."""
        kept = pd.Series(True, cells.index)
        for reason, faulty in faults.items():
            if faulty.any():
                self._name_rows(cells[kept & faulty], reason, kept=False)
                kept &= ~faulty
        return kept

    def report_loss(self, cells: pd.DataFrame, loss: str, rows: pd.Series) -> None:
        """Name the `rows` that are kept though they lost something. `loss` follows "Kept 3, but"."""
        if rows.any():
            self._name_rows(cells[rows], loss, kept=True)

    @property
    def sample(self) -> pd.DataFrame:
        """The first rows, without reading them again if they have been read."""
        return self.table.sample if self._first_rows is None else self._first_rows

    def fitting_column(self, role: str) -> str | None:
        return suggestions.fitting_column(role, self.sample, {*self.roles.values(), "predicted"})

    def cell(self, cells: pd.DataFrame, role: str) -> pd.Series:
        return column(cells, self.roles.get(role))

    def whole_column(self, role: str) -> Iterator[pd.Series]:
        """A role's cells from the top of the table, a batch at a time."""
        return (self.cell(batch.cells, role) for batch in self.table.batches())

    def dates(self, role: str) -> Dates:
        whole = partial(self.whole_column, role)
        return self._dates.setdefault(role, Dates(self.table.name, self.hints, whole))

    def targets(self, cells: pd.DataFrame) -> pd.Series:
        """Each row's target, in the commonest of its spellings that differ in letter case or spacing."""
        names = self.cell(cells, "target")
        spellings = {"": ""}
        for name in filter(None, names.value_counts().index):
            plain = re.sub(r"[\s_-]+", " ", unicodedata.normalize("NFKC", name)).lower().rstrip(".")
            spellings[name] = self._targets.setdefault(plain, name)
        if self.hints.target and len(self._targets) > 1:
            raise InputError(
                f'{self.table.name}: its column "{self.roles["target"]}" holds several targets '
                f"({', '.join(list(self._targets.values())[:10])}), whose labels would be mixed.",
                "Leave --target out.",
            )
        if len(self._targets) > limits.TARGETS_PER_FILE:
            raise InputError(
                f"{self.table.name}: over the limit of {limits.TARGETS_PER_FILE} targets in a file.",
                f'If "{self.roles["target"]}" holds something else, leave it out with --column target=.',
            )
        if self.hints.target:
            return pd.Series(self.hints.target, cells.index, "str")
        return map_distinct(names, spellings.get)

    def stances(self, cells: pd.DataFrame) -> pd.Series:
        stances = map_distinct(self.cell(cells, "stance"), self._stance)
        if stances.hasnans:
            codes = {code for written in self.whole_column("stance") for code in written.unique()}
            unknown = sorted(code for code in codes if self._stance(code) is None)
            raise StanceCodesError(self.table.name, self.roles["stance"], unknown)
        return stances

    def _stance(self, code: str) -> str | None:
        for given, meaning in self.hints.stances.items():
            if str(given).strip().lower().removesuffix(".0") == code.lower().removesuffix(".0"):
                if (stance := stance_of(meaning or "")) is None:
                    raise InputError(f'No stance "{meaning}". Use {", ".join(STANCES)}, or nothing.')
                return stance
        return stance_of(code)

    def _check_roles(self) -> None:
        """The user's choices and the required roles must have their columns."""
        kind, name, columns = self.kind, self.table.name, self.table.columns
        if unknown := self.hints.columns.keys() - kind.roles.keys():
            raise InputError(f'No role "{min(unknown)}" in {kind.name}. Use one of: {", ".join(kind.roles)}.')
        listed = ", ".join(column[:40] for column in columns[:30]) or "nothing"
        for role, chosen in self.hints.columns.items():
            if chosen and role not in self.roles:
                raise NothingToReadError(f'{name}: no column "{chosen}" for {role}. Found: {listed}.')
        for role in kind.required:
            if role not in self.roles:
                if OXCGRT.is_complete(columns, {}) and find(columns, "jurisdiction StringencyIndex"):
                    raise NothingToReadError(f"{name}: {_HOLDS_LEVELS}", "Use `stance import levels`.")
                problem = f"{name}: no {role} column. Found: {listed}."
                fitting = self.fitting_column(role)
                if (other := likeliest_kind(columns)) and other is not kind:
                    problem, fitting = (
                        f"{problem} It looks like a table of {other.name}: import it as {other.name}.",
                        None,
                    )
                raise NothingToReadError(problem, f"Name it with {suggestions.option(role, fitting)}.")

    def _name_rows(self, cells: pd.DataFrame, reason: str, kept: bool) -> None:
        rows = {"row": cells.index, "reason": reason, "content": joined(cells, " | ").array, "kept": kept}
        self._skipped.append(pd.DataFrame(rows))

    def _with_others(self, rows: Rows, others: Mapping[str, pd.DataFrame]) -> Rows:
        """Add what a file of posts or edges holds beside its rows."""
        if self.kind not in (POSTS, EDGES):
            return rows
        if "edges" in others:
            rows["edges"] = others["edges"].drop(columns="id").assign(weight=1.0)
            self._tallies["Follows, likes and reposts with no text, read as edges: {}."] += len(rows["edges"])
        if "deleted" in others:
            rows["deleted"] = others["deleted"][["id"]]
        if "names" in others:
            rows["names"] = pd.concat([others["names"], rows.get("names")])
        return rows


def as_json(cells: pd.DataFrame) -> pd.Series:
    """Each row as a JSON object, with null for an empty cell."""
    cells = cells.apply(lambda values: values.str.strip())
    lines = cells.mask(cells == "").to_json(orient="records", lines=True, force_ascii=False)
    return pd.Series(lines.split("\n")[:-1], cells.index, "str")


def by_machine(origins: pd.Series) -> pd.Series:
    """Whether each origin says that no person gave the label."""
    words = "model|machine|llm|ai|gpt|automatic|predicted|prediction"
    return origins.str.lower().str.contains(f"(?:^|[^a-z])(?:{words})(?:$|[^a-z])")
