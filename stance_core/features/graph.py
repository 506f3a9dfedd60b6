"""One relation as a matrix, and its accounts as vectors."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from safetensors.numpy import load_file, save
from scipy import sparse

from stance_core import progress
from stance_core.atomic import replacing
from stance_core.errors import check_choice
from stance_core.features.cache import GRAPHS
from stance_core.features.node2vec import node2vec

DIMENSIONS = 128
METHODS = ("spectral", "node2vec")


@dataclass(frozen=True)
class Graph:
    """An account has two roles, as an edge's source and as its target, and a vector for each.

    That keeps whom an author follows apart from who follows them.
    """

    accounts: dict[str, pd.Index]
    """By end: "source" names the rows of `ties`, and "target" its columns."""
    ties: sparse.csr_array

    @classmethod
    def from_edges(cls, edges: pd.DataFrame) -> "Graph":
        """Ties to oneself are dropped. A repeated edge counts once, by the log of its largest weight."""
        edges = edges[edges["source"] != edges["target"]]
        rows, sources = pd.factorize(edges["source"], sort=True)
        columns, targets = pd.factorize(edges["target"], sort=True)
        weights = np.asarray(edges.get("weight", np.ones(len(edges))), np.float32)
        heaviest_first = np.argsort(-weights, kind="stable")
        _, first = np.unique((rows * len(targets) + columns)[heaviest_first], return_index=True)
        kept = heaviest_first[first]
        cells = (rows[kept].astype(np.int32), columns[kept].astype(np.int32))
        ties = sparse.csr_array((np.log2(1 + weights[kept].clip(0)), cells), (len(sources), len(targets)))
        ties.eliminate_zeros()
        return cls({"source": sources, "target": targets}, ties)

    @cached_property
    def normalised(self) -> sparse.csr_array:
        """Ties over the root of both degrees. Adding the mean degree keeps tiny components small."""
        rows, columns = (
            sparse.diags_array((d + d.mean()) ** -0.5) for d in (self.ties.sum(1), self.ties.sum(0))
        )
        return (rows @ self.ties @ columns).tocsr()

    def ties_from(self, end: str) -> sparse.csr_array:
        """One row per account at this end."""
        return self.normalised if end == "source" else self.normalised.T.tocsr()

    @cached_property
    def digest(self) -> str:
        digest = hashlib.sha256(repr(self.ties.shape).encode())
        for part in (self.ties.indptr, self.ties.indices, self.ties.data):
            digest.update(part.tobytes())
        return digest.hexdigest()[:32]


def check_method(method: str) -> None:
    check_choice("graph method", method, METHODS)


def embed(folder: Path, graph: Graph, method: str) -> dict[str, np.ndarray]:
    """By end, a vector per account, from the cache in `folder` if it is there."""
    file = folder / GRAPHS / f"{graph.digest}-{method}.safetensors"
    if not file.exists():
        progress.report(f"Embedding {graph.ties.nnz:,} edges ({method})")
        sources, targets = spectral(graph) if method == "spectral" else node2vec(graph.ties, DIMENSIONS)
        file.parent.mkdir(parents=True, exist_ok=True)
        ends = {"source": sources.astype(np.float16, "C"), "target": targets.astype(np.float16, "C")}
        with replacing(file) as draft:
            draft.write_bytes(save(ends))
    return load_file(file)


def spectral(graph: Graph) -> tuple[np.ndarray, np.ndarray]:
    """Unit vectors for the sources and the targets, from a randomised SVD of the normalised ties."""
    from sklearn.preprocessing import normalize
    from sklearn.utils.extmath import randomized_svd

    rank = min(DIMENSIONS, *graph.ties.shape)
    left, values, right = randomized_svd(graph.normalised, rank, n_iter=3, random_state=0)
    return normalize(left * values, copy=False), normalize(right.T * values, copy=False)
