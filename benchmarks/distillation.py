"""Distillation: the paper's table on stay-at-home orders, and `auto` from 100 labels on seven targets."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks import corpora
from benchmarks.harness import CACHE, Benchmark
from stance_core import ingest
from stance_core.evaluation.distillation import best_iteration, distill
from stance_core.evaluation.distillation_report import NAMES, four_scores
from stance_core.evaluation.metrics import macro_f1
from stance_core.features.source import Features
from stance_core.models.distillation.co_training import CoTraining
from stance_core.models.distillation.loop import DistillationStrategy, Generations
from stance_core.models.model import Model, train
from stance_core.models.recipes import get_recipe
from stance_core.models.recipes.auto import Auto
from stance_core.models.recipes.frozen_bert import FrozenBert
from stance_core.models.task import Task
from stance_core.vocabulary import STANCES

LOCKDOWN = "stay at home orders"
PAPER_LABELS, NEW_YORK_POSTS, SENTIMENT_POSTS = 400, 3000, 2000
AUTO_LABELS = 100


def seven_targets(folder: Path) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame]]:
    """Each COVID-19-Stance and P-Stance target, with its training and test posts."""
    for corpus in (corpora.covid, corpora.pstance):
        training, test = corpus(folder, "train"), corpus(folder, "test")
        yield from ((target, training[target], test[target]) for target in training)


def random_task(topic: str, posts: pd.DataFrame, labels: int, seed: int) -> Task:
    """Some of the posts keep their labels; the others are the pool."""
    shuffled = posts.sample(frac=1, random_state=seed)
    classes = STANCES[: posts["stance"].nunique()]
    labelled, pool = shuffled[:labels].assign(origin="audit"), shuffled[labels:].drop(columns="stance")
    return Task(topic, classes, labelled, unlabelled=pool, seed=seed)


def f1_of(model: Model, posts: pd.DataFrame, features: Features) -> float:
    return macro_f1(posts["stance"], model.predict(posts, features).stances, model.classes)


def paper(benchmark: Benchmark) -> pd.DataFrame:
    """Iterations are chosen on the published validation split, and scored on the test split."""
    runs = [
        row
        for seed in corpora.SEEDS
        for teacher in ("baselines", *NAMES)
        for row in benchmark.once(f"paper-{teacher}-{seed}", _paper_run, benchmark.corpora, teacher, seed)
    ]
    by_model = pd.DataFrame(runs).groupby("model")
    table = by_model[["precision", "recall", "f1", "accuracy"]].mean()
    table["sd of f1"] = by_model["f1"].std()
    table["iterations kept"] = by_model["kept"].agg(lambda kept: " ".join(kept.dropna()))
    return table.loc[
        ["Random", "Majority", *(names[n] for n in (0, 1) for names in NAMES.values())]
    ].reset_index()


def auto(benchmark: Benchmark) -> pd.DataFrame:
    """As `stance distill` does it: the 100 labels are all there is to learn from and to validate on."""
    runs = [
        {"target": target, **benchmark.once(f"auto-{target}-{seed}", _auto_run, target, posts, test, seed)}
        for target, posts, test in seven_targets(benchmark.corpora)
        for seed in corpora.SEEDS
    ]
    results = pd.DataFrame(runs).assign(change=lambda run: run["distilled"] - run["teacher"])
    table = results.groupby("target", sort=False).mean()
    table["worst seed's change"] = results.groupby("target")["change"].min()
    table.loc["mean"] = table.mean()
    return table.reset_index()


def _auto_run(target: str, posts: pd.DataFrame, test: pd.DataFrame, seed: int) -> dict[str, float]:
    task, strategy, features = (
        random_task(target, posts, AUTO_LABELS, seed),
        CoTraining(Auto()),
        Features(CACHE),
    )
    outcome = distill(strategy, task, features)
    return {
        "teacher": f1_of(strategy.first_teacher(task, features), test, features),
        "distilled": f1_of(outcome.trained.model, test, features),
        "share of runs that kept a student": float(outcome.kept > 0),
    }


def _paper_run(folder: Path, teacher: str, seed: int) -> list[dict[str, Any]]:
    training, validation, test = (
        corpora.covid(folder, split)[LOCKDOWN] for split in ("train", "val", "test")
    )
    task, features = random_task(LOCKDOWN, training, PAPER_LABELS, seed), Features(CACHE)
    new_york = corpora.posts(folder / "new_york" / "lockdown.csv").sample(NEW_YORK_POSTS, random_state=0)
    task = replace(task, unlabelled=pd.concat([task.unlabelled, new_york]).sample(frac=1, random_state=seed))

    def row(name: str, model: Model) -> dict[str, Any]:
        return {"model": name, **four_scores(test["stance"], model.predict(test, features).stances, STANCES)}

    if teacher == "baselines":
        return [
            row(name.title(), train(get_recipe(name), task, features).model)
            for name in ("random", "majority")
        ]
    strategy, scores = _strategy(folder, teacher), []
    models = Generations(strategy, task, features)
    for iteration in range(models.last + 1):
        scores.append(f1_of(models[iteration], validation, features))
        kept, ended = best_iteration(scores, strategy.patience)
        if ended:
            break
    first, distilled = NAMES[teacher]
    return [row(first, models[0]), row(distilled, models[kept]) | {"kept": str(kept), "validation": scores}]


def _strategy(folder: Path, teacher: str) -> DistillationStrategy:
    from stance_core.models.distillation.paper import PaperStrategy

    if teacher == "self":
        return PaperStrategy(FrozenBert())
    if teacher == "stance":
        return PaperStrategy(FrozenBert(), pd.concat(corpora.semeval(folder, "train").values()))
    moods = ingest.read_posts(
        folder / "sentiment140" / "sample.csv",
        columns={"stance": "sentiment"},
        stances={0: "against", 4: "favor"},
    )
    return PaperStrategy(FrozenBert(), moods.sample(SENTIMENT_POSTS, random_state=0), sentiment=True)


if __name__ == "__main__":
    Benchmark("distillation", __doc__).run(paper, auto)
