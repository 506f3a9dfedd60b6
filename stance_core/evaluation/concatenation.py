"""Early fusion: one classifier on the channels' vectors laid end to end, for every choice of channels."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd
from scipy import linalg, sparse

from stance_core.features import hub
from stance_core.features.source import Features
from stance_core.features.words import bag_of_words
from stance_core.models.model import Model
from stance_core.models.recipes import Recipe
from stance_core.models.task import Task, by_topic
from stance_core.vocabulary import NETWORK_CHANNELS

# Shots first, then source posts. Each choice of channels costs the cube of this.
MOST_POSTS = 1000
_PENALTY = 1.0


def concatenations(
    recipe: Recipe, model: Model, task: Task, test: pd.DataFrame, features: Features
) -> Iterator[tuple[tuple[str, ...], np.ndarray]]:
    """Each set of two or more channels, with its answers for the test posts.

    The classifier is class-balanced ridge regression. It needs only the posts' inner products, and those of
    concatenated vectors are the sums of each channel's own.
    """
    learned = task.training_posts.tail(MOST_POSTS)
    truth, count = task.codes(learned), len(learned)
    posts = pd.concat([learned, test.assign(topic=task.topic)], ignore_index=True)
    products = {
        name: _products(_vectors(name, recipe, model, posts, features), count) for name in model.channels
    }
    sizes = np.bincount(truth, minlength=len(task.classes))
    ridge = np.diag(_PENALTY * sizes[truth] / sizes[sizes > 0].mean())
    for size in range(2, len(products) + 1):
        for names in combinations(products, size):
            kernel = np.sum([products[name] for name in names], axis=0) + 1
            dual = linalg.cho_solve(linalg.cho_factor(kernel[:count] + ridge), np.eye(len(sizes))[truth])
            yield names, (kernel[count:] @ dual).argmax(1)


def _vectors(
    name: str, recipe: Recipe, model: Model, posts: pd.DataFrame, features: Features
) -> np.ndarray | sparse.csr_array:
    """What the channel's own classifier reads. An author who is not in the graph gets zeros."""
    if name in NETWORK_CHANNELS:
        relation, end = NETWORK_CHANNELS[name]
        rows = features.graph(relation).accounts[end].get_indexer(posts["author"])
        return features.embedding(relation, recipe.graph)[end][rows].astype(np.float32) * (rows >= 0)[:, None]
    if fine_tuned := getattr(model.channels[name], "vectors", None):
        return fine_tuned(posts, features)
    if not recipe.encoder:
        return bag_of_words(posts["text"].tolist())
    encoder = hub.locate(recipe.encoder)
    return np.concatenate(
        [features.nli_features(encoder, topic, texts).states for topic, texts in by_topic(posts)]
    )


def _products(vectors: np.ndarray | sparse.csr_array, count: int) -> np.ndarray:
    """Every post's inner product with the first `count`, scaled so that each channel has equal weight."""
    if isinstance(vectors, np.ndarray):
        known = np.count_nonzero(vectors, axis=1) > 0
        if known[:count].any():
            seen = vectors[:count][known[:count]]
            vectors = (vectors - seen.mean(0)) / (seen.std(0) + 1e-3) * known[:, None]
        products = vectors @ vectors[:count].T
    else:
        products = (vectors @ vectors[:count].T).toarray()
    lengths = products.diagonal()
    return products * (np.count_nonzero(lengths) / max(lengths.sum(), 1e-9))
