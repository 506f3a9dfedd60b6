"""Edges between accounts."""

import re
import unicodedata

import pandas as pd

from stance_core.errors import InputError
from stance_core.ingest.columns import EDGES, LINKS, find, key
from stance_core.ingest.readers.reader import MISSING, ROUNDED_IDS, Reader, Rows, column, identifiers
from stance_core.ingest.readers.strings import map_distinct
from stance_core.ingest.table import Hints, Table
from stance_core.vocabulary import RELATIONS

_NO_RELATION = (*MISSING, "directed", "undirected", "mutual")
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
        both_ways = column(cells, find(cells.columns, "type")).str.lower().isin(("undirected", "mutual"))
        self.tally("Undirected edges, stored in both directions: {}.", both_ways)
        back = edges[both_ways & (edges["source"] != edges["target"])]
        return {"edges": pd.concat([edges, back.rename(columns={"source": "target", "target": "source"})])}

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
        if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?", text):
            if "semicolons" in self.table.format and text.count(",") == 1 and "." not in text:
                raise InputError(
                    f'{self.table.name}: is the weight "{text}" above a thousand? Write it with no comma.'
                )
            text = text.replace(",", "")
        elif "," in text or text.count(".") > 1:
            text = text.replace(".", "").replace(",", ".")
        try:
            return float(text)
        except ValueError:
            return float("nan")


def _relation(word: str) -> str | None:
    word = key(word)
    return next((relation for relation, pattern in _WORDS.items() if re.fullmatch(pattern, word)), None)
