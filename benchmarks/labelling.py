"""The label queue against random labels on seven targets, and the time from a key press to the next post."""

import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from benchmarks import corpora
from benchmarks.distillation import f1_of, random_task, seven_targets
from benchmarks.harness import CACHE, Benchmark
from stance_core import Workspace
from stance_core.features.source import Features
from stance_core.models.choosing import asking_order
from stance_core.models.model import train
from stance_core.models.queue import BATCH, audit_is_due
from stance_core.models.recipes.auto import Auto

SIZES = {"random": (100, 200, 300, 400), "queue": (100, 160, 200, 240, 300)}
POSTS, PRESSES = 1_000_000, 70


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


def speed(benchmark: Benchmark) -> pd.DataFrame:
    """In a real browser, with a million posts, through the refits that these labels set off."""
    return pd.DataFrame([benchmark.once("speed", _press_keys, benchmark.corpora)])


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
            asking_order(model.predict(task.unlabelled, features).probabilities, *texts)
        ]
        for _ in range(BATCH):
            if audit_is_due(audited, int(asked.sum()) - audited):
                audited = int(asked.argmin()) + 1
                asked[audited - 1] = True
            else:
                asked[ranked[~asked[ranked]][0]] = True


def _press_keys(folder: Path) -> dict[str, float]:
    from playwright.sync_api import sync_playwright

    from tests.support.browser import App, launch_chromium

    texts = pd.read_parquet(folder / "new_york" / "all.parquet", columns=["text"])["text"]
    numbers = pd.Series(np.arange(POSTS)).astype("str")
    posts = pd.DataFrame({"id": numbers, "text": texts.sample(POSTS, replace=True, random_state=0).array})
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        workspace = Workspace(Path(scratch) / "workspace")
        workspace.import_posts(posts.assign(text=posts["text"] + " " + numbers), target="lockdown")
        app = App(launch_chromium(playwright), workspace.path)
        try:
            page, waits = app.open("label"), []
            for press in range(PRESSES):
                page.evaluate(_STOPWATCH)
                page.keyboard.press("fan"[press % 3])
                waits.append(page.evaluate("window.stopwatch"))
                time.sleep(0.4)
            tally = workspace.label_tally("lockdown")
        finally:
            app.close()
    median, slow, slowest = np.quantile(waits, [0.5, 0.95, 1]).round().astype(int).tolist()
    times = {"median ms": median, "95th percentile ms": slow, "slowest ms": slowest}
    return times | {"presses": PRESSES, "stored": tally["answers"], "chosen by the model": tally["queue"]}


_STOPWATCH = """() => {
    const shown = () => document.querySelector('.st-key-post [data-testid="stText"]')?.textContent;
    const before = shown();
    window.stopwatch = new Promise(done => window.addEventListener("keydown", ({timeStamp}) => {
        const look = () =>
            shown() && shown() !== before ? done(performance.now() - timeStamp) : setTimeout(look, 4);
        look();
    }, {once: true, capture: true}));
}"""


if __name__ == "__main__":
    Benchmark("labelling", __doc__).run(queue, speed)
