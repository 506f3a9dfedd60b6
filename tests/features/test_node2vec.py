import sys

import numpy as np
import torch
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from stance_core.features.graph import Graph
from stance_core.features.node2vec import node2vec
from tests.support import camps


def test_camps_lie_apart_and_the_vectors_repeat():
    study = camps.posts(count=20)
    follows = camps.edges(study).query("relation == 'follows'")
    graph = Graph.from_edges(follows.assign(weight=1 + np.arange(len(follows)) % 3))
    with threadpool_limits(1, "openmp"):
        sources, targets = node2vec(graph)
        assert torch.get_num_threads() == 1

    assert (sources.shape, targets.shape) == ((40, 128), (12, 128))
    camp = study.set_index("author")["stance"][graph.accounts["source"]].to_numpy()
    nearest_leader = graph.accounts["target"][(normalize(sources) @ normalize(targets).T).argmax(1)]
    assert list(nearest_leader.str.split("-").str[0]) == list(camp)
    np.testing.assert_array_equal(node2vec(graph)[0], sources)
    assert "nptyping" not in sys.modules
