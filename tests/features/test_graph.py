import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from stance_core.features.graph import Graph, embed, spectral

names = st.sampled_from("abcdef")


def edges(*rows):
    return pd.DataFrame(rows, columns=["source", "target", "weight"])


def test_repeated_edges_count_once_and_loops_not_at_all():
    graph = Graph.from_edges(edges(("a", "b", 1), ("a", "b", 3), ("c", "c", 1)))
    assert graph.ties.toarray().tolist() == [[2.0]]
    assert graph.accounts["source"].tolist() == ["a"]


@given(st.lists(st.tuples(names, names, st.integers(1, 9)).filter(lambda e: e[0] != e[1]), min_size=1))
def test_any_graph_embeds_whatever_the_order_of_its_edges(rows):
    graph = Graph.from_edges(edges(*rows))
    assert graph.digest == Graph.from_edges(edges(*reversed(rows))).digest
    for vectors, end in zip(spectral(graph), ("source", "target"), strict=True):
        assert len(vectors) == len(graph.accounts[end])
        assert np.isfinite(vectors).all()


def test_authors_who_follow_the_same_accounts_lie_together(tmp_path):
    camps = {"ab": "xy", "cd": "vw"}
    graph = Graph.from_edges(
        edges(*[(fan, idol, 1) for fans in camps for fan in fans for idol in camps[fans]])
    )
    a, b, c, _ = embed(tmp_path, graph, "spectral")["source"]
    assert a @ b > 0.9 > 0.1 > a @ c
