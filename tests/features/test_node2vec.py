import sys

import numpy as np
import pytest
import torch
from scipy import sparse
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from stance_core.errors import NotReadyError
from stance_core.features.graph import Graph
from stance_core.features.node2vec import node2vec
from tests.support import camps


@pytest.mark.skipif(sys.version_info >= (3, 14), reason="gensim has no build")
def test_camps_lie_apart_and_the_vectors_repeat():
    study = camps.posts(count=20)
    follows = camps.edges(study).query("relation == 'follows'")
    graph = Graph.from_edges(follows.assign(weight=1 + np.arange(len(follows)) % 3))
    with threadpool_limits(1, "openmp"):
        sources, targets = node2vec(graph.ties, 128)
        assert torch.get_num_threads() == 1

    assert (sources.shape, targets.shape) == ((40, 128), (12, 128))
    camp = study.set_index("author")["stance"][graph.accounts["source"]].to_numpy()
    nearest_leader = graph.accounts["target"][(normalize(sources) @ normalize(targets).T).argmax(1)]
    assert list(nearest_leader.str.split("-").str[0]) == list(camp)
    np.testing.assert_array_equal(node2vec(graph.ties, 128)[0], sources)
    assert "nptyping" not in sys.modules


def test_without_pecanpy_it_says_why_and_what_to_use(monkeypatch):
    monkeypatch.setitem(sys.modules, "pecanpy", None)
    with pytest.raises(NotReadyError, match=r"Python 3\.14.*graph=spectral"):
        node2vec(sparse.csr_array(np.eye(2)), 128)
