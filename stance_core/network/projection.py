"""The vectors that the network channels read, flattened to a map."""

import numpy as np
import pandas as pd

from stance_core.features.source import Features
from stance_core.vocabulary import NETWORK_CHANNELS

MOST_AUTHORS = 3000


def project(features: Features, relations: list[str], authors: pd.Series) -> pd.DataFrame:
    """An x and a y for the `authors` who have a vector, or a random sample: two principal components.

    An author who is missing from one channel is given its mean, so that having no ties there moves nobody.
    """
    channels = [channel for channel in NETWORK_CHANNELS.values() if channel[0] in relations]
    rows = pd.DataFrame(
        np.column_stack([features.graph(name).accounts[end].get_indexer(authors) for name, end in channels]),
        authors.index,
    )
    rows = rows[rows.max(axis=1) >= 0].sample(frac=1, random_state=0).head(MOST_AUTHORS)
    blocks = [np.zeros((len(rows), 2))]  # a tiny graph has fewer than two dimensions of its own
    for (relation, end), found in zip(channels, rows.to_numpy().T, strict=True):
        if (present := found >= 0).any():
            vectors = features.embedding(relation, "spectral")[end][found].astype(float)
            blocks.append((vectors - vectors[present].mean(0)) * present[:, None])
    joined = np.hstack(blocks)
    axes = np.linalg.eigh(joined.T @ joined).eigenvectors[:, [-1, -2]]
    return pd.DataFrame(joined @ axes, rows.index, ["x", "y"])
