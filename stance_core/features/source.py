"""Where a model gets its features from."""

from collections.abc import Callable, Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from stance_core.features import nli
from stance_core.features.graph import Graph, embed
from stance_core.features.hub import Checkpoint
from stance_core.memo import Memo

_NO_EDGES = pd.DataFrame(columns=["source", "target", "relation"])


class Features:
    """A cache folder and a way to fetch edges. Keep one across fits: it remembers what they share."""

    def __init__(self, cache: Path, edges: Callable[[str], pd.DataFrame] | pd.DataFrame = _NO_EDGES) -> None:
        """`edges` is a table with a `relation` column, or a function from a relation to its edges."""
        self.cache = cache
        self._edges = edges if callable(edges) else lambda relation: edges[edges["relation"] == relation]
        self.remember = Memo(48)

    def reading(self, checkpoint: Checkpoint, topic: str, texts: Iterable[str]) -> nli.Reading:
        return nli.read(self.cache, checkpoint, topic, texts)

    def graph(self, relation: str) -> Graph:
        return self.remember(("graph", relation), lambda: Graph.from_edges(self._edges(relation)))

    def embedding(self, relation: str, method: str) -> dict[str, np.ndarray]:
        return self.remember((method, relation), lambda: embed(self.cache, self.graph(relation), method))
