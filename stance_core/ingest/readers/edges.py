"""Edges between accounts."""

import re
import unicodedata

import numpy as np
import pandas as pd

from stance_core.errors import InputError
from stance_core.ingest.columns import EDGES, LINKS, find, key
from stance_core.ingest.readers.reader import MISSING, ROUNDED, Reader, Rows, column, identifiers
from stance_core.ingest.table import Hints, Table
from stance_core.vocabulary import RELATIONS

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
        (source, rounded), (target, rounded_too) = (
            identifiers(self.cell(cells, end)) for end in self.kind.required
        )
        edges = pd.DataFrame(
            {
                "source": source,
                "target": target,
                "relation": self._relations(cells),
                "weight": self._weights(cells),
            }
        )
        kept = self.sift(
            cells,
            {
                "no source or no target": (source == "") | (target == ""),
                f"ids that have lost digits: {ROUNDED}": rounded | rounded_too,
                f"the relation is not one of {', '.join(RELATIONS)}": edges["relation"].isna(),
                "the weight is not a number above zero": ~edges["weight"].between(1e-30, 1e30),
            },
        )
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
        words = {
            word: word.lower() in (*MISSING, "directed", "undirected", "mutual") for word in written.unique()
        }
        meanings = {word: default if blank else _relation(word) for word, blank in words.items()}
        if self._given:
            if others := sorted({relation for relation in meanings.values() if relation} - {self._given}):
                raise InputError(
                    f'{self.table.name}: its column "{name}" holds {", ".join(others)}, which the '
                    f"relation {self._given} would overwrite.",
                    "Leave --relation out.",
                )
            return pd.Series(self._given, cells.index, "str")
        unnamed = written.isin([word for word, blank in words.items() if blank])
        self.tally(f"Edges that name no relation, read as {default}: {{}}.", unnamed)
        codes, distinct = pd.factorize(written)
        return pd.Series(pd.array([meanings[word] for word in distinct], "str").take(codes), cells.index)

    def _weights(self, cells: pd.DataFrame) -> pd.Series:
        codes, distinct = pd.factorize(self.cell(cells, "weight"))
        return pd.Series(np.array([self._weight(text) for text in distinct], float)[codes], cells.index)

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
            return np.nan


def _relation(word: str) -> str | None:
    word = key(word)
    return next((relation for relation, pattern in _WORDS.items() if re.fullmatch(pattern, word)), None)
