"""How time and memory grow: retraining, large graphs, scoring, and every verb at two sizes."""

import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd

from benchmarks import corpora
from benchmarks.harness import CACHE, Benchmark, peak_gb, timed
from benchmarks.large_study import TARGET, invent_edges, invent_study
from stance_core import Workspace
from stance_core.features.source import Features

DEMO_SIZE = 6000


def apart(work: Callable[..., Any], *arguments: object) -> Any:
    """In a new process, which has its own peak of memory."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def with_peak(work: Callable[..., Any], *arguments: object) -> dict[str, float]:
    _, seconds = timed(work, *arguments)
    return {"seconds": seconds, "peak GB": peak_gb()}


def _retrain(folder: Path) -> dict[str, float]:
    rows = corpora.pstance(folder, "train")
    with TemporaryDirectory() as scratch:
        workspace = Workspace(scratch)
        (workspace.path / "cache").symlink_to(CACHE)
        workspace.import_posts(rows["Joe Biden"].head(400), rows["Donald Trump"])
        workspace.train("Joe Biden", ["Donald Trump"])
        return {
            "400 labels": timed(partial(workspace.train, "Joe Biden", seed=1))[1],
            "400 labels and 1,400 borrowed": timed(
                partial(workspace.train, "Joe Biden", ["Donald Trump"], seed=2)
            )[1],
        }


def retraining(bench: Benchmark) -> pd.DataFrame:
    """`Workspace.train` with `auto` on encoded posts: cross-validation and saving included."""
    return pd.DataFrame(
        bench.once("retraining", _retrain, bench.corpora).items(), columns=["from", "seconds"]
    )


def _embed(file: Path) -> None:
    Features(file.parent, pd.read_parquet(file)).embedding("follows", "spectral")


def _embedding(count: int) -> dict[str, float]:
    with TemporaryDirectory() as scratch:
        invent_edges(count).assign(relation="follows").to_parquet(file := Path(scratch) / "edges.parquet")
        return apart(with_peak, _embed, file)


def embedding(bench: Benchmark) -> pd.DataFrame:
    """From a table of account names to cached vectors."""
    return pd.DataFrame(
        {"edges": f"{n:,}"} | bench.once(f"embedding {n}", _embedding, n) for n in (10**6, 10**7)
    )


def _predict(folder: Path) -> None:
    Workspace(folder).predict(TARGET)


def _verbs(count: int) -> dict[str, float]:
    with TemporaryDirectory() as scratch:
        workspace, out = invent_study(Path(scratch) / "study", count), Path(scratch)
        twin = copytree(workspace.path, out / "twin")
        verbs: dict[str, tuple[Callable[[], object], list[object]]] = {
            "timeline": (
                lambda: workspace.timeline(TARGET),
                ["timeline", "--target", TARGET, "--out", out / "t.csv"],
            ),
            "report": (
                lambda: workspace.report(TARGET, out / "r.html"),
                ["report", "--target", TARGET, "--out", out / "r.html"],
            ),
            "export posts": (
                lambda: workspace.export_posts(out / "p.csv"),
                ["export", "posts", "--out", out / "p.csv"],
            ),
            "train `lexical`, with networks": (
                lambda: workspace.train(TARGET, recipe="lexical"),
                ["train", "--target", TARGET, "--recipe", "lexical"],
            ),
        }
        seconds = {}
        for name, (call, arguments) in verbs.items():
            command = [
                sys.executable,
                "-m",
                "stance_core.cli",
                *map(str, arguments),
                "--workspace",
                str(twin),
            ]
            seconds[f"{name}, Python"] = timed(call)[1]
            seconds[f"{name}, command"] = timed(
                partial(subprocess.run, command, check=True, capture_output=True)
            )[1]
        scoring = apart(with_peak, _predict, workspace.path)
        return seconds | {"predict `lexical`": scoring["seconds"], "predict, peak GB": scoring["peak GB"]}


def verbs(bench: Benchmark) -> pd.DataFrame:
    """Seconds, at the demo's size and at 100 times that."""
    sizes = {f"{n:,} posts": bench.once(f"verbs {n}", _verbs, n) for n in (DEMO_SIZE, 100 * DEMO_SIZE)}
    return pd.DataFrame(sizes).reset_index(names="verb")


if __name__ == "__main__":
    Benchmark("scale", __doc__).run(retraining, embedding, verbs)
