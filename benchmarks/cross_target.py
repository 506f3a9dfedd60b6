"""The splits and runs that the experiments benchmark shares among its parts."""

import base64
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import corpora
from benchmarks.harness import CACHE, Benchmark, timed
from stance_core.evaluation.metrics import macro_f1
from stance_core.evaluation.outcome import Outcome
from stance_core.evaluation.runs import run
from stance_core.evaluation.splits import Split, apart_from, keyed, shuffled
from stance_core.features.source import Features
from stance_core.models.recipes import get_recipe
from stance_core.models.task import Source
from stance_core.vocabulary import STANCES

TRUMP, BIDEN, SANDERS = "Donald Trump", "Joe Biden", "Bernie Sanders"
SOURCE_POSTS = {"pstance": 600, "twiusd": 400}

# Small batches give 4 epochs 176 to 252 steps. The paper's 40 epochs in batches of 128 would take 240 to 320.
_SHORT = {"epochs": 4, "batch_size": 16, "decay": True}
SETTINGS: dict[str, dict[str, Any]] = {"roberta": _SHORT, "ct-tn": _SHORT}
_KEPT = ("roberta", "ct-tn", "crossnet", "tga-net")


@dataclass(frozen=True)
class Cell:
    corpus: str
    source: str
    destination: str
    shots: int
    seed: int


@dataclass(frozen=True)
class Result:
    split: Split
    outcome: Outcome
    seconds: float
    cpu_seconds: float

    def f1(self, answers: np.ndarray | None = None) -> float:
        codes = self.outcome.predicted if answers is None else answers
        return macro_f1(self.split.test["stance"], np.array(self.split.classes)[codes], self.split.classes)


def result(benchmark: Benchmark, recipe: str, cell: Cell) -> Result:
    """A paper's recipe runs once and is kept. Ours are quick, and run every time."""
    arguments = (benchmark.corpora, recipe, cell)
    key = "-".join(map(str, [recipe, *vars(cell).values()])).replace(" ", "_")
    kept = benchmark.once(key, measure, *arguments) if recipe in _KEPT else measure(*arguments)
    outcome = Outcome.from_bytes(base64.b64decode(kept["outcome"]))
    split = official_split(benchmark.corpora, cell.corpus, cell.destination, cell.seed)
    return Result(split, outcome, kept["seconds"], kept["cpu_seconds"])


def measure(folder: Path, recipe: str, cell: Cell) -> dict[str, Any]:
    split = official_split(folder, cell.corpus, cell.destination, cell.seed)
    source = split.sample_source(
        Source(cell.source, posts(folder, cell.corpus, "train")[cell.source]), SOURCE_POSTS[cell.corpus]
    )
    chosen, began = get_recipe(recipe, SETTINGS.get(recipe)), time.process_time()
    outcome, seconds = timed(
        run, chosen, split.task(source, cell.shots), split.test, features(folder, cell.corpus)
    )
    cpu_seconds = time.process_time() - began
    return {
        "outcome": base64.b64encode(outcome.to_bytes()).decode(),
        "seconds": seconds,
        "cpu_seconds": cpu_seconds,
    }


@cache
def posts(folder: Path, corpus: str, part: str) -> dict[str, pd.DataFrame]:
    return {target: keyed(rows) for target, rows in getattr(corpora, corpus)(folder, part).items()}


@cache
def features(folder: Path, corpus: str) -> Features:
    return Features(CACHE) if corpus == "pstance" else Features(CACHE, corpora.edges(folder, corpus))


@cache
def official_split(folder: Path, corpus: str, destination: str, seed: int) -> Split:
    """The corpus's own test set."""
    test, others = (posts(folder, corpus, part)[destination] for part in ("test", "train"))
    classes = corpora.TWO_CLASSES if corpus == "pstance" else STANCES
    return Split(destination, classes, test, shuffled(apart_from(test, others), seed), seed)
