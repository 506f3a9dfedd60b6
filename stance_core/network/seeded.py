"""igraph, with the same result every time."""

import random
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import igraph
import numpy as np
from scipy import sparse

# igraph has one random generator for the whole process, and every open page has a thread.
_GENERATOR = threading.Lock()


@contextmanager
def seeded_graph(symmetric: sparse.csr_array) -> Iterator[igraph.Graph]:
    """The matrix as an undirected graph whose edges have a `weight`."""
    pairs = sparse.triu(symmetric, 1, "coo")
    graph = igraph.Graph(symmetric.shape[0], np.column_stack([pairs.row, pairs.col]))
    graph.es["weight"] = pairs.data.tolist()
    with _GENERATOR:
        igraph.set_random_number_generator(random.Random(0))
        try:
            yield graph
        finally:
            igraph.set_random_number_generator(random)
