"""Macro-F1 of `auto` and `lexical` on every corpus, as the mean of five seeds."""

from collections.abc import Callable
from functools import partial
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import corpora
from benchmarks.corpora import SEEDS, TWO_CLASSES
from benchmarks.harness import CACHE, Benchmark
from stance_core.evaluation.metrics import class_scores, confusion, macro_f1
from stance_core.features.source import Features
from stance_core.models.folds import assign_folds
from stance_core.models.model import train
from stance_core.models.recipes import get_recipe
from stance_core.models.task import Source, Task
from stance_core.vocabulary import STANCES

FEATURES = Features(CACHE)


def predict(recipe: str, task: Task, test: pd.DataFrame, features: Features = FEATURES) -> np.ndarray:
    return train(get_recipe(recipe), task, features).model.predict(test, features).stances


def drawn(
    topic: str, rows: pd.DataFrame, labels: int, classes: tuple[str, ...], seed: int, *sources: Source
) -> Task:
    """A random `labels` of the training rows keep their label. The rest are the unlabelled pool."""
    rows = rows.sample(frac=1, random_state=seed)
    return Task(topic, classes, rows.iloc[:labels], sources, rows.iloc[labels:].drop(columns="stance"), seed)


def mean_f1(recipe: str, tasks: list[Task], tests: corpora.ByTarget) -> float:
    scores = [
        macro_f1(tests[t.topic]["stance"], predict(recipe, t, tests[t.topic]), t.classes) for t in tasks
    ]
    return float(np.mean(scores))


def pstance_unlabelled(folder: Path, recipe: str, seed: int) -> float:
    tasks = [
        drawn(name, rows, 0, TWO_CLASSES, seed) for name, rows in corpora.pstance(folder, "train").items()
    ]
    return mean_f1(recipe, tasks, corpora.pstance(folder, "test"))


def pstance_pairs(shots: int, folder: Path, recipe: str, seed: int) -> float:
    rows = corpora.pstance(folder, "train")
    tasks = [
        drawn(to, rows[to], shots, TWO_CLASSES, seed, Source(of, rows[of]))
        for of, to in permutations(rows, 2)
    ]
    return mean_f1(recipe, tasks, corpora.pstance(folder, "test"))


def covid(labels: int, folder: Path, recipe: str, seed: int) -> float:
    tasks = [
        drawn(name, rows, labels, STANCES, seed) for name, rows in corpora.covid(folder, "train").items()
    ]
    return mean_f1(recipe, tasks, corpora.covid(folder, "test"))


def semeval(folder: Path, recipe: str, seed: int) -> float:
    """The task's own measure: all targets pooled, the mean F1 of favor and against."""
    tests, matrix = corpora.semeval(folder, "test"), np.zeros((3, 3))
    for name, rows in corpora.semeval(folder, "train").items():
        predicted = predict(recipe, Task(name, STANCES, rows, seed=seed), tests[name])
        matrix += confusion(tests[name]["stance"], predicted, STANCES)
    return float(class_scores(matrix)["f1"][:2].mean())


def with_edges(folder: Path, corpus: str, edges: str, seed: int) -> Features:
    """Shuffling deals the accounts' names out again, so the graph keeps its shape and loses its meaning."""
    if edges == "none":
        return FEATURES
    table = corpora.edges(folder, corpus)
    if edges == "shuffled":
        for end in ("source", "target"):
            names = table[end].unique()
            table[end] = table[end].map(
                dict(zip(names, np.random.default_rng(seed).permutation(names), strict=True))
            )
    return Features(CACHE, table)


def twiusd(edges: str, folder: Path, recipe: str, seed: int) -> float:
    rows, test = (corpora.twiusd(folder, split)["Joe Biden"] for split in ("train", "test"))
    task = Task("Joe Biden", STANCES, rows, seed=seed)
    return macro_f1(
        test["stance"], predict(recipe, task, test, with_edges(folder, "twiusd", edges, seed)), STANCES
    )


def vaxxstance(edges: str, folder: Path, recipe: str, seed: int) -> float:
    rows, features = corpora.vaxxstance(folder), with_edges(folder, "vaxxstance_basque", edges, seed)
    folds, predicted = assign_folds(rows, seed), np.empty(len(rows), object)
    for out in (folds == fold for fold in np.unique(folds)):
        predicted[out] = predict(
            recipe, Task("vaccines", STANCES, rows[~out], seed=seed), rows[out], features
        )
    return macro_f1(rows["stance"], predicted, STANCES)


def vaxxstance_text(language: str, labels: int, folder: Path, recipe: str, seed: int) -> float:
    """Two fixed fifths of the posts, by author, are the test set. Nothing was chosen on them."""
    rows = corpora.vaxxstance(folder, language)
    tested = assign_folds(rows, seed=0) < 2
    return mean_f1(
        recipe, [drawn("vaccines", rows[~tested], labels, STANCES, seed)], {"vaccines": rows[tested]}
    )


Case = Callable[[Path, str, int], float]


def measure(bench: Benchmark, cases: dict[str, Case]) -> pd.DataFrame:
    def cell(name: str, recipe: str) -> str:
        scores = [
            bench.once(f"{name} {recipe} {seed}", cases[name], bench.corpora, recipe, seed) for seed in SEEDS
        ]
        return f"{np.mean(scores):.3f} ± {np.std(scores, ddof=1):.3f}"

    return pd.DataFrame(
        {"case": name, "auto": cell(name, "auto"), "lexical": cell(name, "lexical")} for name in cases
    )


def text(bench: Benchmark) -> pd.DataFrame:
    cases: dict[str, Case] = {
        "P-Stance, no labels": pstance_unlabelled,
        **{f"P-Stance, six pairs, {shots} shots": partial(pstance_pairs, shots) for shots in (0, 100, 400)},
        **{f"COVID-19-Stance, {labels} labels": partial(covid, labels) for labels in (0, 100)},
        "SemEval-2016 task A, all labels": semeval,
    }
    return measure(bench, cases)


def languages(bench: Benchmark) -> pd.DataFrame:
    cases: dict[str, Case] = {
        f"VaxxStance {language.title()}, {labels} labels": partial(vaxxstance_text, language, labels)
        for language, labels in product(("spanish", "basque"), (0, 100, 300))
    }
    return measure(bench, cases)


def networks(bench: Benchmark) -> pd.DataFrame:
    corpus = {"TwiUSD Biden": twiusd, "VaxxStance Basque": vaxxstance}
    edges = {"text alone": "none", "text + network": "real", "edges shuffled": "shuffled"}
    return measure(bench, {f"{c}, {e}": partial(corpus[c], edges[e]) for c in corpus for e in edges})


def first_reading(bench: Benchmark) -> pd.DataFrame:
    """With no labels: how far the net opinion of a target's training posts is from that of their labels."""
    studies = {
        "P-Stance": (corpora.pstance, TWO_CLASSES),
        "COVID-19-Stance": (corpora.covid, STANCES),
        "SemEval-2016": (corpora.semeval, STANCES),
        "TwiUSD": (corpora.twiusd, STANCES),
    }

    def net(stances: np.ndarray | pd.Series) -> float:
        return float(np.mean(stances == "favor") - np.mean(stances == "against"))

    def nets(topic: str, rows: pd.DataFrame, classes: tuple[str, ...]) -> list[float]:
        return [net(rows["stance"]), net(predict("auto", drawn(topic, rows, 0, classes, SEEDS[0]), rows))]

    table = pd.DataFrame(
        [
            [name, *bench.once(f"first reading {name} {topic}", nets, topic, rows, classes)]
            for name, (load, classes) in studies.items()
            for topic, rows in load(bench.corpora, "train").items()
        ],
        columns=["corpus", "true", "read"],
    ).eval("error = abs(read - true)\nwrong = read * true < 0")
    both = pd.concat([table, table.assign(corpus="all")]).groupby("corpus", sort=False, as_index=False)
    return both.agg(
        targets=("error", "size"),
        error=("error", "mean"),
        worst=("error", "max"),
        wrong_sign=("wrong", "sum"),
    )


def cross_validation(bench: Benchmark) -> pd.DataFrame:
    """On random labels, `lexical`'s cross-validated macro-F1 should be that of its predictions reshuffled."""
    covid_cq, basque = corpora.covid_cq(bench.corpora), corpora.vaxxstance(bench.corpora)
    networked = with_edges(bench.corpora, "vaxxstance_basque", "real", seed=0)
    cases = {
        "COVID-CQ, 400 labels": (covid_cq, FEATURES, 400, False, 40),
        "COVID-CQ, 2,000 labels": (covid_cq, FEATURES, 2000, False, 20),
        "VaxxStance with edges, 200 labels": (basque, networked, 200, False, 100),
        "The same, and a source with those labels": (basque, networked, 200, True, 40),
    }

    def draws(rows: pd.DataFrame, features: Features, labels: int, shared: bool, count: int) -> list:
        scores = []
        for seed in range(count):
            random = np.random.default_rng(seed)
            posts = rows.sample(labels, random_state=seed).assign(stance=random.choice(TWO_CLASSES, labels))
            task = Task("x", TWO_CLASSES, posts, (Source("y", posts),) if shared else (), seed=seed)
            held_out = train(get_recipe("lexical"), task, features).held_out
            assert held_out
            truths = [posts["stance"], *(random.permutation(posts["stance"].tolist()) for _ in range(20))]
            read, *reshuffled = (macro_f1(truth, held_out.stances, TWO_CLASSES) for truth in truths)
            scores.append([read, np.mean(reshuffled)])
        return scores

    table = []
    for name, case in cases.items():
        read, chance = np.transpose(bench.once(f"random labels {name}", draws, *case))
        error = np.std(read - chance, ddof=1) / np.sqrt(len(read))
        table.append((name, len(read), read.mean(), chance.mean(), error))
    return pd.DataFrame(table, columns=["case", "draws", "cross-validated", "chance", "error of the gap"])


def student(bench: Benchmark) -> pd.DataFrame:
    """`fast` beside its teacher. Its lessons are the training posts left unlabelled."""
    everything = corpora.covid_cq(bench.corpora)
    held_out = assign_folds(everything, seed=0) == 0
    studies = {
        "P-Stance": (
            corpora.pstance(bench.corpora, "train", 5000),
            corpora.pstance(bench.corpora, "test"),
            TWO_CLASSES,
        ),
        "COVID-CQ": (
            corpora.by_target(everything[~held_out]),
            corpora.by_target(everything[held_out]),
            STANCES,
        ),
    }
    table = []
    for (name, (rows, tests, classes)), labels in product(studies.items(), (100, 400)):
        scores = {}
        for recipe in ("auto", "fast"):
            scores[recipe] = np.mean(
                [
                    bench.once(
                        f"student {name} {labels} {recipe} {seed}",
                        mean_f1,
                        recipe,
                        [drawn(topic, posts, labels, classes, seed) for topic, posts in rows.items()],
                        tests,
                    )
                    for seed in SEEDS[:3]
                ]
            )
        table.append({"corpus": name, "labels": labels, **scores, "gap": scores["auto"] - scores["fast"]})
    return pd.DataFrame(table)


if __name__ == "__main__":
    Benchmark("accuracy", __doc__).run(text, languages, first_reading, networks, cross_validation, student)
