"""Communities, reduction, layout and homophily, on graphs built by hand."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stance_core.network import reduction
from stance_core.network.communities import find_communities
from stance_core.network.homophily import homophily
from stance_core.network.layout import lay_out
from stance_core.network.names import DIRECT, POOLED, SHARED
from stance_core.network.ties import undirected


def table(pairs):
    ties = pd.DataFrame(pairs, columns=["source", "target"]).drop_duplicates().query("source != target")
    return ties.sort_values("target").assign(strength=1.0)


def stars(*sizes):
    """Authors who each follow one hub. The hubs are numbered after all the authors."""
    hubs = sum(sizes) + np.repeat(np.arange(len(sizes)), sizes)
    accounts = sum(sizes) + len(sizes)
    return undirected(table(list(enumerate(hubs))), accounts), np.arange(accounts) < sum(sizes)


def test_communities_are_numbered_by_size_and_small_ones_are_pooled():
    ties, is_author = stars(5, 20, 2, 9, 1)
    expected = np.repeat(["Community 3", "Community 1", POOLED, "Community 2", POOLED], [5, 20, 2, 9, 1])
    assert find_communities(ties, is_author)[is_author].tolist() == expected.tolist()


def test_a_sparse_graph_is_not_left_in_splinters():
    tree = table([(n, (n - 1) // 3) for n in range(1, 2000)])
    found = find_communities(undirected(tree, 2000), np.ones(2000, bool))
    assert (found == POOLED).mean() <= 0.2
    assert len(found.unique()) > 3


def test_a_large_graph_keeps_each_community_in_proportion(monkeypatch):
    monkeypatch.setattr(reduction, "MOST_AUTHORS", 40)
    ties, is_author = stars(300, 100)
    accounts = pd.DataFrame({"is_author": is_author, "community": find_communities(ties, is_author)})
    chosen = reduction.choose_accounts(ties, accounts)
    assert np.histogram(chosen, [0, 300, 400, 402])[0].tolist() == [30, 10, 2]


def test_thinning_leaves_every_account_a_line(monkeypatch):
    monkeypatch.setattr(reduction, "MOST_LINES", 100)
    clique = [(a, b) for a in range(40) for b in range(a)]
    ties = undirected(table(clique + [(n, n - 40) for n in range(40, 60)]), 60)
    lines = reduction.choose_lines(ties)
    assert len(lines) == 100
    assert np.unique(lines).tolist() == list(range(60))
    assert ties[lines["source"].to_numpy(), lines["target"].to_numpy()].all()


def test_authors_sit_together_through_an_account_that_is_not_drawn():
    ties, is_author = stars(15, 15)
    places = lay_out(ties, np.arange(30), is_author[:30])
    distances = np.linalg.norm(places[:, None] - places, axis=2)
    assert distances[:15, :15].max() < distances[:15, 15:].min()


@given(
    st.lists(st.tuples(st.integers(0, 11), st.integers(0, 11))),
    st.lists(st.booleans(), min_size=12, max_size=12),
)
def test_any_small_graph_gets_finite_places(pairs, is_author):
    ties, is_author = undirected(table([(0, 1), *pairs]), 12), np.array(is_author)
    accounts = pd.DataFrame({"is_author": is_author, "community": find_communities(ties, is_author)})
    chosen = reduction.choose_accounts(ties, accounts)
    places = lay_out(ties, chosen, is_author[chosen])
    assert places.shape == (len(chosen), 2)
    assert np.isfinite(places).all()
    assert reduction.choose_lines(ties[chosen][:, chosen]).to_numpy().max(initial=-1) < len(chosen)


@pytest.mark.parametrize(
    ("loyalty", "direct", "shared"), [(1, 1, 1), (0.8, 0.6, 0.36), (0.5, 0, 0), (0, -1, 1)]
)
def test_homophily_recovers_the_planted_strength(loyalty, direct, shared):
    rng, sides = np.random.default_rng(0), np.tile([1, -1], 1000)
    sources = rng.integers(2000, size=30_000)
    targets = 2 * rng.integers(1000, size=30_000) + (sources + (rng.random(30_000) > loyalty)) % 2
    rows = pd.DataFrame(homophily("follows", table(np.c_[sources, targets]), sides)).set_index("kind")
    assert rows["strength"][[DIRECT, SHARED]].tolist() == pytest.approx([direct, shared], abs=0.04)
    assert rows["shuffled"].tolist() == pytest.approx([0.5, 0.5], abs=0.01)


def test_a_large_majority_is_not_mistaken_for_homophily():
    rng = np.random.default_rng(0)
    rows = pd.DataFrame(
        row
        for _ in range(30)
        for row in homophily(
            "likes", table(rng.integers(300, size=(900, 2))), rng.choice([1, -1, 0], 300, p=[0.7, 0.1, 0.2])
        )
    )
    assert rows["agree"].mean() > 0.75
    assert abs(rows["strength"].mean()) < 0.03
    assert (rows["p"] <= 0.05).mean() <= 0.12
