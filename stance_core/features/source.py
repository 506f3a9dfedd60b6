"""Where a model gets its features from."""

from collections.abc import Callable, Collection
from pathlib import Path
from threading import Lock

import numpy as np
import pandas as pd
from cachetools import LRUCache, cached

from stance_core.features import nli
from stance_core.features.graph import Graph, embed
from stance_core.features.hub import Checkpoint

_NO_EDGES = pd.DataFrame(columns=["source", "target", "relation"])


class Features:
    """A cache folder and a way to fetch edges. Keep one across fits: it remembers what they share."""

    def __init__(self, cache: Path, edges: Callable[[str], pd.DataFrame] | pd.DataFrame = _NO_EDGES) -> None:
        """`edges` is a table with a `relation` column, or a function from a relation to its edges."""
        self.cache = cache
        self._edges = edges if callable(edges) else lambda relation: edges[edges["relation"] == relation]
        # `remember(key, compute)` calls `compute` only if the key is new.
        self.remember = cached(LRUCache(48), lambda key, _: key, Lock())(lambda _, compute: compute())

    def nli_features(self, checkpoint: Checkpoint, topic: str, texts: Collection[str]) -> nli.NliFeatures:
        return nli.read(self.cache, checkpoint, topic, texts)

    def graph(self, relation: str) -> Graph:
        return self.remember(("graph", relation), lambda: Graph.from_edges(self._edges(relation)))

    def embedding(self, relation: str, method: str) -> dict[str, np.ndarray]:
        return self.remember((method, relation), lambda: embed(self.cache, self.graph(relation), method))
