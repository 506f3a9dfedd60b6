"""Spectral graph features against PecanPy's node2vec: time, and macro-F1 of each network channel."""

import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import PredefinedSplit, cross_val_predict
from sklearn.preprocessing import normalize

from benchmarks import corpora
from benchmarks.harness import Benchmark, timed
from stance_core.evaluation.metrics import macro_f1
from stance_core.features.graph import METHODS
from stance_core.features.source import Features
from stance_core.models.recipes import get_recipe
from stance_core.models.task import Task
from stance_core.vocabulary import NETWORK_CHANNELS, STANCES

CHANNELS = {
    "timme": ("followers", "friends", "likes"),
    "twiusd": ("friends",),  # Hardly any of its authors has a follower in the graph.
    "vaxxstance_basque": ("friends", "retweets"),
}


def accuracy(benchmark: Benchmark) -> pd.DataFrame:
    scores = pd.DataFrame([row for found in _all(benchmark) for row in found["scores"]])
    table = scores.pivot(index=["corpus", "channel", "n"], columns="method", values=["alone", "in auto"])
    table.columns = [f"{method}, {how}" for how, method in table.columns]
    table.loc[("mean of the corpora", "", ""), :] = table.groupby("corpus").mean().mean()
    return table.reset_index()


def speed(benchmark: Benchmark) -> pd.DataFrame:
    times = pd.DataFrame([row for found in _all(benchmark) for row in found["times"]])
    table = times.pivot(index=["corpus", "relation", "edges"], columns="method", values=["CPU s", "wall s"])
    ratio = table["CPU s", "node2vec"] / table["CPU s", "spectral"]
    table.columns = [f"{method}, {clock}" for clock, method in table.columns]
    return table.assign(**{"times faster (CPU)": ratio.round().astype(int)}).reset_index()


def _all(benchmark: Benchmark) -> list[dict[str, Any]]:
    return [
        benchmark.once(f"{corpus}-{method}", _measure, benchmark.corpora, corpus, method)
        for corpus in CHANNELS
        for method in METHODS
    ]


def _measure(folder: Path, corpus: str, method: str) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as cache:
        # Importing the libraries is not part of the time.
        tiny = pd.DataFrame({"source": ["a", "b"], "target": ["b", "a"], "relation": "follows"})
        Features(Path(cache), tiny).embedding("follows", method)
        features, about, times = (
            Features(Path(cache), corpora.edges(folder, corpus)),
            {"corpus": corpus, "method": method},
            [],
        )
        for relation in dict.fromkeys(NETWORK_CHANNELS[name][0] for name in CHANNELS[corpus]):
            edges, began = features.graph(relation).ties.nnz, time.process_time()
            wall = timed(features.embedding, relation, method)[1]
            times.append(
                about
                | {"relation": relation, "edges": edges, "CPU s": time.process_time() - began, "wall s": wall}
            )
        posts = _labelled(folder, corpus)
        return {
            "times": times,
            "scores": [about | _score(posts, name, method, features) for name in CHANNELS[corpus]],
        }


def _labelled(folder: Path, corpus: str) -> pd.DataFrame:
    if corpus == "twiusd":
        return corpora.twiusd(folder, "train")["Joe Biden"]
    return corpora.timme(folder) if corpus == "timme" else corpora.vaxxstance(folder)


def _score(posts: pd.DataFrame, channel: str, method: str, features: Features) -> dict[str, Any]:
    """Five folds by author, over the posts whose author is in the graph; the mean of five seeds.

    "alone" is logistic regression on the embedding. `auto`'s channel also reads the author's very ties.
    """
    relation, end = NETWORK_CHANNELS[channel]
    rows = features.graph(relation).accounts[end].get_indexer(posts["author"])
    posts, vectors = (
        posts[rows >= 0],
        normalize(features.embedding(relation, method)[end][rows[rows >= 0]].astype(float)),
    )
    classes = tuple(stance for stance in STANCES if stance in set(posts["stance"]))
    scores = []
    for seed in corpora.SEEDS:
        task = Task("", classes, posts, seed=seed)
        head = LogisticRegression(class_weight="balanced")
        alone = cross_val_predict(head, vectors, task.truth, cv=PredefinedSplit(task.folds))
        learned = get_recipe("auto", {"graph": method}).learn(channel, task, features)
        assert learned and learned.held_out is not None
        answers = (alone, learned.held_out.argmax(1))
        scores.append([macro_f1(posts["stance"], np.array(classes)[codes], classes) for codes in answers])
    return {
        "channel": channel,
        "n": len(posts),
        **dict(zip(("alone", "in auto"), np.mean(scores, 0), strict=True)),
    }


if __name__ == "__main__":
    Benchmark("embeddings", __doc__).run(accuracy, speed)
