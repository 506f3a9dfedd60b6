"""Communities by the Leiden algorithm (Traag, Waltman and van Eck 2019).

Accounts that never post stay in the graph, so two authors who follow the same account are drawn together.
"""

import numpy as np
import pandas as pd
from scipy import sparse

from stance_core.network.names import COMMUNITIES, MOST_COMMUNITIES, POOLED
from stance_core.network.seeded import seeded_graph

LOWER_RESOLUTIONS = 0.9 ** np.arange(1, 44)
COVERED = 0.8
EDGES_FOR_RETRIES = 300_000  # a small graph can afford the best of several runs
LEAST_AUTHORS, LEAST_SHARE = 3, 0.01


def find_communities(ties: sparse.csr_array, is_author: np.ndarray) -> pd.Categorical:
    """Each account's community. They are numbered by how many authors they hold, and the small are pooled."""
    groups = _leiden(ties, is_author)
    sizes = _largest(groups, is_author)
    named = sizes.index[sizes >= max(LEAST_AUTHORS, LEAST_SHARE * is_author.sum())]
    codes = np.full(groups.max() + 1, MOST_COMMUNITIES)
    codes[named] = np.arange(len(named))
    return pd.Categorical.from_codes(codes[groups], [*COMMUNITIES, POOLED], ordered=True)


def ties_from_inside(ties: pd.DataFrame, communities: pd.Categorical) -> np.ndarray:
    """For each account, how many ties it receives from its own community."""
    inside = communities.codes[ties["source"]] == communities.codes[ties["target"]]
    return np.bincount(ties["target"][inside], minlength=len(communities))


def _leiden(ties: sparse.csr_array, is_author: np.ndarray) -> np.ndarray:
    """A sparse graph gives many tiny groups, so the resolution falls until the largest hold most authors."""
    with seeded_graph(ties) as graph:
        within_reach = _largest(graph.connected_components().membership, is_author).sum()
        tries = np.clip(EDGES_FOR_RETRIES // graph.ecount(), 1, 10)
        found = (graph.community_leiden("modularity", "weight", n_iterations=3) for _ in range(tries))
        fine = np.array(max(found, key=lambda clustering: clustering.quality).membership)

    # Lower resolutions only merge the groups found, so they run on a graph with one node per group.
    members = sparse.csr_array((np.ones(len(fine)), (fine, np.arange(len(fine)))))
    volumes, groups = members @ ties.sum(1), fine
    with seeded_graph(members @ ties @ members.T) as graph:
        for resolution in LOWER_RESOLUTIONS:
            if _largest(groups, is_author).sum() >= COVERED * within_reach:
                break
            merged = graph.community_leiden(
                "CPM", "weight", resolution / volumes.sum(), node_weights=volumes.tolist(), n_iterations=3
            )
            groups = np.array(merged.membership)[fine]
    return groups


def _largest(groups: np.ndarray | list[int], is_author: np.ndarray) -> pd.Series:
    """The number of authors in each of the largest groups, largest first."""
    return pd.Series(np.bincount(groups, is_author)).nlargest(MOST_COMMUNITIES)
