"""The label queue against random labels on seven targets."""

from dataclasses import replace

import numpy as np
import pandas as pd

from benchmarks import corpora
from benchmarks.distillation import f1_of, random_task, seven_targets
from benchmarks.harness import CACHE, Benchmark
from stance_core.features.source import Features
from stance_core.models.active_learning import query_order
from stance_core.models.model import train
from stance_core.models.queue import BATCH, audit_is_due
from stance_core.models.recipes.auto import Auto

SIZES = {"random": (100, 200, 300, 400), "queue": (100, 160, 200, 240, 300)}


def queue(benchmark: Benchmark) -> pd.DataFrame:
    """Macro-F1 of `auto` on the test posts. The queue's count of labels includes its audit sample."""
    runs = [
        {"target": target, **benchmark.once(f"queue-{target}-{seed}", _both_ways, target, posts, test, seed)}
        for target, posts, test in seven_targets(benchmark.corpora)
        for seed in corpora.SEEDS
    ]
    table = pd.DataFrame(runs).groupby("target", sort=False).mean()
    table.loc["mean"] = table.mean()
    return table.reset_index()


def _both_ways(target: str, posts: pd.DataFrame, test: pd.DataFrame, seed: int) -> dict[str, float]:
    features, scores = Features(CACHE), {}
    for size in SIZES["random"]:
        model = train(Auto(), random_task(target, posts, size, seed), features, ["text"]).model
        scores[f"random {size}"] = f1_of(model, test, features)

    # The rows are in the audit's random order. As on the page, the first batch has no model to choose it.
    whole = random_task(target, posts, len(posts), seed)
    posts, asked, audited = whole.labelled, np.arange(len(posts)) < BATCH, BATCH
    while True:
        task = replace(whole, labelled=posts[asked], unlabelled=posts[~asked].drop(columns="stance"))
        model, count = train(Auto(), task, features, ["text"]).model, int(asked.sum())
        if count in SIZES["queue"]:
            scores[f"queue {count}"] = f1_of(model, test, features)
        if count == SIZES["queue"][-1]:
            return scores
        texts = (part["text"].tolist() for part in (task.unlabelled, task.labelled))
        ranked = np.flatnonzero(~asked)[
            query_order(model.predict(task.unlabelled, features).probabilities, *texts)
        ]
        for _ in range(BATCH):
            if audit_is_due(audited, int(asked.sum()) - audited):
                audited = int(asked.argmin()) + 1
                asked[audited - 1] = True
            else:
                asked[ranked[~asked[ranked]][0]] = True


if __name__ == "__main__":
    Benchmark("labelling", __doc__).run(queue)
