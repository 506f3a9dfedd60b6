"""Edges between accounts."""

import re
import unicodedata
from functools import cached_property

import pandas as pd

from stance_core.errors import InputError
from stance_core.ingest.columns import EDGES, LINKS, find, key
from stance_core.ingest.readers.identifiers import (
    ROUNDED_IDS,
    ZERO_FILLED,
    identifiers,
    name_pairs,
    zero_filled,
)
from stance_core.ingest.readers.reader import Reader, Rows
from stance_core.ingest.readers.strings import column, map_distinct
from stance_core.ingest.table import MISSING, Hints, Table
from stance_core.vocabulary import RELATIONS

_NO_RELATION = (*MISSING, "directed", "undirected", "mutual")
_EITHER_MARK = r"[1-9]\d{0,2}[.,]\d{3}"
_DECIMAL_COMMA = r"[\d.]*,\d*(?:[eE][+-]?\d+)?|\d+(?:\.\d{3}){2,}"
_WORDS = {
    "follows": r"follow(s|ing|ed|ee)?|friends?",
    "likes": r"like[sd]?|favou?rite[sd]?",
    "retweets": r"re(tweet|post)(s|ed)?|rt",
    "quotes": r"quote[sd]?",
    "mentions": r"mention(s|ed)?",
    "replies": r"repl(y|ies|ied)(to)?",
}


class EdgeReader(Reader):
    kind = EDGES

    def __init__(self, table: Table, hints: Hints) -> None:
        super().__init__(table, hints)
        self._given = hints.relation and _relation(hints.relation)
        if hints.relation and not self._given:
            raise InputError(f'No relation "{hints.relation}". Use one of: {", ".join(RELATIONS)}.')
        named = (name for name, names in LINKS.items() if find([self.roles["target"]], " ".join(names)))
        words = re.findall("[a-z]+", table.name.lower().rpartition("/")[2])
        self._implied = next(named, None) or next(filter(None, map(_relation, words)), None)

    def convert(self, cells: pd.DataFrame) -> Rows:
        cells = cells[~(cells.iloc[:, 0].str.match("[#%]( |$)"))]
        source, source_rounded = identifiers(self.cell(cells, "source"))
        target, target_rounded = identifiers(self.cell(cells, "target"))
        edges = pd.DataFrame({"source": source, "target": target, "relation": self._relations(cells)})
        edges["weight"] = map_distinct(self.cell(cells, "weight"), self._weight, "float64")
        faults = {
            "no source or no target": (source == "") | (target == ""),
            ROUNDED_IDS: source_rounded | target_rounded,
            f"the relation is not one of {', '.join(RELATIONS)}": edges["relation"].isna(),
            "the weight is not a number above zero": ~edges["weight"].between(1e-30, 1e30),
        }
        kept = self.skip(cells, faults)
        cells, edges = cells[kept], edges[kept]
        is_zero_filled = zero_filled(edges["source"]) | zero_filled(edges["target"])
        self.report_loss(cells, ZERO_FILLED, is_zero_filled)
        names = [
            name_pairs(edges[end], identifiers(column(cells, name))[0])
            for end in ("source", "target")
            if (name := find(cells.columns, f"{end}_handle {end}_screen_name {end}_username"))
        ]
        both_ways = column(cells, find(cells.columns, "type")).str.lower().isin(("undirected", "mutual"))
        self.tally("Undirected edges, stored in both directions: {}.", both_ways)
        back = edges[both_ways & (edges["source"] != edges["target"])]
        edges = pd.concat([edges, back.rename(columns={"source": "target", "target": "source"})])
        return {"edges": edges, "names": pd.concat(names)} if names else {"edges": edges}

    def _relations(self, cells: pd.DataFrame) -> pd.Series:
        name = self.roles.get("relation")
        if not name and "relation" not in self.hints.columns:  # Gephi's Type says directed or undirected
            name = find(cells.columns, "type")
        written = column(cells, name)
        default = self._given or self._implied or "follows"
        unnamed = map_distinct(written, lambda word: word.lower() in _NO_RELATION, "bool")
        relations = map_distinct(written, _relation).mask(unnamed, default)
        if not self._given:
            self.tally(f"Edges that name no relation, read as {default}: {{}}.", unnamed)
        elif others := sorted(set(relations.dropna().unique()) - {self._given}):
            raise InputError(
                f'{self.table.name}: its column "{name}" holds {", ".join(others)}, which the '
                f"relation {self._given} would overwrite.",
                "Leave --relation out.",
            )
        return relations.fillna(self._given) if self._given else relations

    def _weight(self, text: str) -> float:
        if text.lower() in MISSING:
            return 1.0
        text = re.sub(r"[\s']", "", unicodedata.normalize("NFKC", text))
        if re.fullmatch(_EITHER_MARK, text):
            has_decimal_comma = self._has_decimal_comma
        else:
            has_decimal_comma = bool(re.fullmatch(_DECIMAL_COMMA, text))
        text = text.replace(".", "").replace(",", ".") if has_decimal_comma else text.replace(",", "")
        try:
            return float(text)
        except ValueError:
            return float("nan")

    @cached_property
    def _has_decimal_comma(self) -> bool:
        """Whether 1.200 is twelve hundred, as the column's other numbers show."""
        numbers = {text for cells in self.whole_column("weight") for text in cells.unique()}
        unclear = {text for text in numbers if re.fullmatch(_EITHER_MARK, text)}
        marks = {
            bool(re.fullmatch(_DECIMAL_COMMA, text))
            for text in numbers - unclear
            if re.search(r"\d[.,]\d", text)
        }
        # With no other evidence, semicolons between cells suggest a decimal comma but do not settle it.
        if len(marks) > 1 or (not marks and "semicolons" in self.table.format):
            example = min(unclear, default="1.200")
            raise InputError(
                f'{self.table.name}: is the weight "{example}" above a thousand? No other weight settles it. '
                "Write thousands with no separator, or add a decimal digit."
            )
        return marks == {True}


def _relation(word: str) -> str | None:
    word = key(word)
    return next((relation for relation, pattern in _WORDS.items() if re.fullmatch(pattern, word)), None)
