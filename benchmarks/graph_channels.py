"""CT-TN's graph channels with the paper's whole schedule, beside logistic regression on the same vectors."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression

from benchmarks import corpora, cross_target
from benchmarks.cross_target import BIDEN, SOURCE_POSTS, TRUMP
from benchmarks.harness import CACHE, Benchmark
from stance_core.evaluation.metrics import macro_f1
from stance_core.features.source import Features
from stance_core.models.fusion import Parts, fit_fusion
from stance_core.models.recipes import get_recipe
from stance_core.models.task import Source, Task
from stance_core.vocabulary import NETWORK_CHANNELS, STANCES

SHOTS = 400
Trial = tuple[Task, pd.DataFrame]
"""What is learned from, and the test posts."""


def twiusd(bench: Benchmark) -> pd.DataFrame:
    def trials(source: str | None, destination: str, seed: int) -> Iterator[Trial]:
        split = cross_target.official_split(bench.corpora, "twiusd", destination, seed)
        lent = None
        if source:
            posts = cross_target.posts(bench.corpora, "twiusd", "train")[source]
            lent = split.sample_source(Source(source, posts), SOURCE_POSTS["twiusd"])
        yield split.task(lent, SHOTS), split.test

    pairs = [(BIDEN, TRUMP), (TRUMP, BIDEN), (None, TRUMP), (None, BIDEN)]
    cases = {
        f"{of or 'no source'} to {to}": [trials(of, to, seed) for seed in corpora.SEEDS] for of, to in pairs
    }
    return _table(bench, "twiusd", ("friends", "text"), cases)


def vaxxstance(bench: Benchmark) -> pd.DataFrame:
    cases = {"VaxxStance": _five_folds(corpora.vaxxstance(bench.corpora), "vaccines", STANCES)}
    return _table(bench, "vaxxstance_basque", ("followers", "friends", "text"), cases)


def timme(bench: Benchmark) -> pd.DataFrame:
    cases = {"TIMME": _five_folds(corpora.timme(bench.corpora), "party", corpora.TWO_CLASSES)}
    return _table(bench, "timme", ("followers", "friends", "likes"), cases)


def _five_folds(posts: pd.DataFrame, topic: str, classes: tuple[str, ...]) -> list[Iterator[Trial]]:
    def trials(seed: int) -> Iterator[Trial]:
        for out, rest in Task(topic, classes, posts, seed=seed).without_each_fold():
            yield rest, posts[out]

    return [trials(seed) for seed in corpora.SEEDS]


def _table(
    bench: Benchmark, corpus: str, channels: tuple[str, ...], cases: dict[str, list[Iterator[Trial]]]
) -> pd.DataFrame:
    """Each case has trials for each seed."""
    columns = {}
    for name, by_seed in cases.items():
        scores = pd.DataFrame(
            bench.once(f"{name} {seed}", _scores, bench.corpora, corpus, channels, trials)
            for seed, trials in zip(corpora.SEEDS, by_seed, strict=True)
        )
        columns[name] = scores.apply(lambda column: f"{column.mean():.3f} ± {column.std():.3f}")
    return pd.DataFrame(columns).reset_index(names="channel")


def _scores(
    folder: Path, corpus: str, channels: tuple[str, ...], trials: Iterable[Trial]
) -> dict[str, float]:
    """Macro-F1 over all the trials' test posts. Where a channel abstains, it gives the commonest class."""
    features, answers = _features(folder, corpus), []
    for task, test in trials:
        parts = {name: _channel(name, task, test, features) for name in channels}
        choices = {name: {name: part} for name, part in parts.items()} | {"vote": parts}
        for name in (name for name in channels if name != "text"):
            choices[f"{name}, logistic regression"] = {name: _regression(name, task, test, features)}
        codes = {name: _vote(chosen, task) for name, chosen in choices.items()}
        answers.append(
            pd.DataFrame(codes).assign(majority=task.class_counts.argmax(), truth=task.codes(test))
        )
    stances = pd.concat(answers).map(task.classes.__getitem__)
    truth = stances.pop("truth")
    return {str(name): macro_f1(truth, stances[name].to_numpy(), task.classes) for name in stances}


@cache
def _features(folder: Path, corpus: str) -> Features:
    return Features(CACHE, corpora.edges(folder, corpus))


def _channel(name: str, task: Task, test: pd.DataFrame, features: Features) -> np.ndarray:
    """The text channel is `auto`'s, since fine-tuning RoBERTa so many times takes days of a processor."""
    learned = get_recipe("auto" if name == "text" else "ct-tn").learn(name, task, features)
    assert learned, f"No label reaches the {name} graph."
    return learned.channel.predict(test, features)


def _regression(name: str, task: Task, test: pd.DataFrame, features: Features) -> np.ndarray:
    relation, end = NETWORK_CHANNELS[name]
    accounts, vectors = features.graph(relation).accounts[end], features.embedding(relation, "node2vec")[end]
    learned, tested = (accounts.get_indexer(posts["author"]) for posts in (task.training_posts, test))
    truth = task.codes(task.training_posts)[learned >= 0]
    head = LogisticRegression(max_iter=1000).fit(vectors[learned[learned >= 0]], truth)
    probabilities = np.zeros((len(test), len(task.classes)))
    probabilities[:, head.classes_] = head.predict_proba(vectors[tested])
    return np.where(tested[:, None] >= 0, probabilities, np.nan)


def _vote(parts: Parts, task: Task) -> np.ndarray:
    return fit_fusion("vote", parts, task.truth)(parts).argmax(1)


if __name__ == "__main__":
    Benchmark("graph_channels", __doc__).run(twiusd, vaxxstance, timme)
