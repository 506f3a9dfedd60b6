"""Positions at which accounts with the same ties sit together."""

import numpy as np
from scipy import sparse

from stance_core.network.seeded import seeded_graph
from stance_core.network.ties import degrees

NEIGHBOURS = 10


def lay_out(ties: sparse.csr_array, drawn: np.ndarray, is_author: np.ndarray) -> np.ndarray:
    """An x and a y for each of the `drawn` accounts, of which `is_author` marks the authors.

    Authors are placed by all their ties, those to undrawn accounts too. The rest sit amid their authors.
    """
    if not is_author.any():
        return np.empty((0, 2))
    authors, shared = drawn[is_author], drawn[~is_author]
    places = np.empty((len(drawn), 2))
    with seeded_graph(_knn_graph(_cosine_similarity(ties, authors))) as graph:
        layout = graph.layout_fruchterman_reingold("weight", niter=400, grid=False)
    places[is_author] = _normalized(np.array(layout.coords))
    weights = ties[shared][:, authors]
    jitter = np.random.default_rng(0).normal(0, 0.02, (len(shared), 2))
    places[~is_author] = weights @ places[is_author] / weights.sum(1)[:, None] + jitter
    return places


def _cosine_similarity(ties: sparse.csr_array, authors: np.ndarray) -> np.ndarray:
    """The cosine between authors' ties, in which a popular account counts for less.

    Each author is given a tie to themselves, so that a direct tie is one more account in common.
    """
    with_itself = ties[authors] + sparse.eye_array(ties.shape[0], format="csr")[authors]
    profiles = with_itself @ sparse.diags_array(1 / np.log(2 + degrees(ties)))
    products = (profiles @ profiles.T).toarray()
    lengths = np.sqrt(products.diagonal())
    similarity = products / np.outer(lengths, lengths)
    np.fill_diagonal(similarity, 0)
    return similarity


def _knn_graph(similarity: np.ndarray) -> sparse.csr_array:
    """The symmetric k-nearest-neighbour graph of the authors. Equal values rank randomly."""
    jittered = similarity * np.random.default_rng(0).uniform(1, 1.001, similarity.shape)
    kept = min(NEIGHBOURS, len(similarity))
    least = np.partition(jittered, -kept)[:, [-kept]]
    nearest = sparse.csr_array((jittered >= least) * similarity / similarity.max(1, keepdims=True).clip(1e-9))
    return (nearest + nearest.T) / 2


def _normalized(places: np.ndarray) -> np.ndarray:
    """Centred, widest from left to right, and with outliers drawn in to just beyond a radius of 1."""
    places = places - np.median(places, 0)
    places = places @ np.linalg.eigh(places.T @ places).eigenvectors[:, ::-1]
    radii = np.linalg.norm(places, axis=1, keepdims=True).clip(1e-9)
    scaled = radii / np.quantile(radii, 0.9)
    return places / radii * np.where(scaled > 1, 1 + 0.2 * np.tanh((scaled - 1) / 0.2), scaled)
