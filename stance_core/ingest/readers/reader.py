"""What the readers of posts, edges, events, labels and authors share."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import ClassVar

import pandas as pd

from stance_core.errors import InputError
from stance_core.ingest import limits
from stance_core.ingest.columns import Kind, find, key
from stance_core.ingest.readers.dates import Dates
from stance_core.ingest.readers.strings import map_distinct
from stance_core.ingest.spreadsheet import unescape
from stance_core.ingest.table import Hints, Table
from stance_core.vocabulary import STANCES

# Rows for each staging table, and under "skipped" those left out: row, reason, content.
Rows = dict[str, pd.DataFrame]

MISSING = ("", "na", "n/a", "#n/a", "nan", "null", "nat", "<na>", "-", "?", "\\n")
ROUNDED = "a spreadsheet or a float column has rounded them, as in 1.29E+18"
ROUNDED_IDS = f"ids that have lost digits: {ROUNDED}"
_STANCE_WORDS = {
    "favor": "favor favour infavor infavour support supports supportive pro for",
    "against": "against oppose opposes opposed con anti",
    "none": "none neutral neither nostance",
}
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
        self.roles = self.kind.require(table.name, table.columns, hints.columns)
        self.count = 0  # rows seen, skipped ones included
        self._tallies: Counter[str] = Counter()
        self._skipped: list[pd.DataFrame] = []
        self._targets: dict[str, str] = {}
        self._dates: dict[str, Dates] = {}

    def __iter__(self) -> Iterator[Rows]:
        is_export = self.table.format.startswith("CSV") and find(self.table.columns, "p_favor origin kind")
        for cells, broken in self.table.batches():
            self.count += len(cells) + len(broken)
            self._skipped = [pd.DataFrame(broken, columns=["row", "reason", "content"])]
            # JSON records may bring new keys at any point.
            self.roles = self.kind.recognise(list(cells.columns), self.hints.columns) | self.roles
            rows = self.convert(cells.apply(unescape) if is_export else cells) if len(cells) else {}
            skipped = pd.concat(self._skipped).astype({"row": int, "reason": "str", "content": "str"})
            content = skipped["content"].str[:_CONTENT_KEPT]
            yield rows | {"skipped": skipped.assign(file=self.table.name, content=content)}

    def convert(self, cells: pd.DataFrame) -> Rows:
        raise NotImplementedError

    def notes(self) -> list[str]:
        """What the user should know about the rows read so far."""
        notes = [*self.table.notes, *(note.format(f"{n:,}") for note, n in self._tallies.items() if n)]
        if not self.hints.time_zone and any(dates.saw_no_zone for dates in self._dates.values()):
            notes.append("Times that name no time zone were read as UTC, and days with no time as noon.")
        return notes

    def tally(self, note: str, rows: pd.Series) -> None:
        self._tallies[note] += int(rows.sum())

    def skip(self, cells: pd.DataFrame, faults: dict[str, pd.Series]) -> pd.Series:
        """Which rows have none of the `faults`. Each of the others is reported with the first that it has."""
        kept = pd.Series(True, cells.index)
        for reason, faulty in faults.items():
            if faulty.any():
                rows = cells[kept & faulty]
                content = [" | ".join(row) for row in rows.to_numpy(object).tolist()]
                self._skipped.append(pd.DataFrame({"row": rows.index, "reason": reason, "content": content}))
                kept &= ~faulty
        return kept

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
                if (stance := _stance_word(meaning or "")) is None:
                    raise InputError(f'No stance "{meaning}". Use {", ".join(STANCES)}, or nothing.')
                return stance
        return _stance_word(code)


def _stance_word(word: str) -> str | None:
    if word.lower() in (*MISSING, "unlabelled", "unlabeled"):
        return ""
    return next((stance for stance, words in _STANCE_WORDS.items() if key(word) in words.split()), None)


def column(cells: pd.DataFrame, name: str | None) -> pd.Series:
    """A column without the spaces around its values. One that is not there is all empty."""
    return cells[name].str.strip() if name in cells.columns else pd.Series("", cells.index, "str")


def as_json(cells: pd.DataFrame) -> pd.Series:
    """Each row as a JSON object, with null for an empty cell."""
    cells = cells.apply(lambda values: values.str.strip())
    lines = cells.mask(cells == "").to_json(orient="records", lines=True, force_ascii=False)
    return pd.Series(lines.split("\n")[:-1], cells.index, "str")


def identifiers(cells: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Ids without the wrapping that spreadsheets and floats add, and which of them have lost digits."""
    rounded = pd.Series(False, cells.index)
    if cells.str.contains(r"[.+'\"@]").any():
        rounded = cells.str.fullmatch(r"\d([.,]\d+)?[eE]\+\d+|\d{16,}\.0+")
        cells = cells.str.replace(r"^(?:=\"(\d+)\"|'(\d+)|(\d+)\.0+|@([\w.]+))$", r"\1\2\3\4", regex=True)
    return cells, rounded
