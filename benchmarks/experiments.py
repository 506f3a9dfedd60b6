"""Cross-target transfer: the CT-TN paper's recipes against `auto`, on the same splits.

The paper's recipes take about 35 minutes of one core in all, and their results are kept. Ours run every time.
"""

import tempfile
import time
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import corpora
from benchmarks.cross_target import BIDEN, SANDERS, SOURCE_POSTS, TRUMP, Cell, posts, result
from benchmarks.harness import CACHE, Benchmark, timed
from stance_core import Workspace
from stance_core.evaluation.outcome import FUSIONS, ablations
from stance_core.features import hub
from stance_core.features.nli import DEFAULT_ENCODER
from stance_core.features.source import Features

SEED = corpora.SEEDS[0]
SHOTS = (100, 200, 300, 400)
ALL_PAIRS = list(permutations((TRUMP, BIDEN, SANDERS), 2))
PAIRS = [(BIDEN, TRUMP), (TRUMP, SANDERS)]
FINE_TUNED = PAIRS[:1]
TWIUSD = [Cell("twiusd", *pair, 400, SEED) for pair in ((BIDEN, TRUMP), (TRUMP, BIDEN))]
TEXT_RECIPES = ("auto", "lexical", "roberta", "tga-net", "crossnet", "random", "majority")

# Khiabani and Zubiaga (2023), Table VIII, by shots: the figures for `PAIRS`, on their subset of P-Stance.
PUBLISHED = {
    "roberta": {100: (0.50, 0.24), 400: (0.62, 0.53)},
    "tga-net": {100: (0.49, 0.40), 400: (0.59, 0.57)},
    "crossnet": {100: (0.52, 0.41), 400: (0.54, 0.46)},
}


def pstance(benchmark: Benchmark) -> pd.DataFrame:
    """The paper's figures are in brackets."""
    rows = []
    for recipe in TEXT_RECIPES:
        row, seconds = {"recipe": recipe}, []
        for (place, pair), shots in product(enumerate(PAIRS), (100, 400)):
            score = "not run"
            if recipe != "roberta" or pair in FINE_TUNED:
                run = result(benchmark, recipe, Cell("pstance", *pair, shots, SEED))
                score = f"{run.f1():.3f}"
                seconds.append(run.cpu_seconds)
            published = f" ({PUBLISHED[recipe][shots][place]:.2f})" if recipe in PUBLISHED else ""
            row[f"{_name(*pair)}, {shots} shots"] = score + published
        rows.append(row | {"CPU s a run": f"{np.mean(seconds):.1f}"})
    return pd.DataFrame(rows)


def pstance_grid(benchmark: Benchmark) -> pd.DataFrame:
    """`auto` on all six pairs and five seeds."""
    table = {}
    for shots in (0, *SHOTS):
        by_seed = [
            np.mean(
                [result(benchmark, "auto", Cell("pstance", *pair, shots, seed)).f1() for pair in ALL_PAIRS]
            )
            for seed in corpora.SEEDS
        ]
        table[f"{shots} shots"] = f"{np.mean(by_seed):.3f} ± {np.std(by_seed, ddof=1):.3f}"
    return pd.DataFrame([table])


def twiusd(benchmark: Benchmark) -> pd.DataFrame:
    rows = []
    for recipe in ("auto", "ct-tn", "lexical", "majority"):
        runs = {_name(cell.source, cell.destination): result(benchmark, recipe, cell) for cell in TWIUSD}
        scores = {name: run.f1() for name, run in runs.items()}
        seconds = f"{np.mean([run.cpu_seconds for run in runs.values()]):.1f}"
        rows.append(
            {"recipe": recipe, **scores, "mean": np.mean(list(scores.values())), "CPU s a run": seconds}
        )
    return pd.DataFrame(rows)


def twiusd_ablation(benchmark: Benchmark) -> pd.DataFrame:
    """The mean of the two directions."""
    rows = []
    for recipe in ("ct-tn", "auto"):
        runs = [result(benchmark, recipe, cell) for cell in TWIUSD]
        for channels in ablations(list(runs[0].outcome.parts)):
            scores = {
                how: np.mean([run.f1(run.outcome.decide(channels, how)) for run in runs]) for how in FUSIONS
            }
            rows.append({"recipe": recipe, "channels": " + ".join(channels), **scores})
    return pd.DataFrame(rows)


def speed(benchmark: Benchmark) -> pd.DataFrame:
    """The 120 runs of the paper's grid."""
    warm = _whole_grid(benchmark.corpora)
    cold = warm + _encoding(benchmark.corpora)
    timed_runs = [
        result(benchmark, "roberta", Cell("pstance", *pair, shots, SEED))
        for pair, shots in product(FINE_TUNED, (100, 400))
    ]
    roberta = (
        np.mean([(run.cpu_seconds, run.seconds) for run in timed_runs], 0)
        * len(ALL_PAIRS)
        * len(SHOTS)
        * len(corpora.SEEDS)
    )
    rows = {
        "`auto`, once encoded": warm,
        "`auto` from cold (encoding timed on a sample)": cold,
        f"`roberta`, 4 epochs ({len(timed_runs)} runs timed, and multiplied)": roberta,
        "times faster from cold": roberta / cold,
    }
    return pd.DataFrame(rows, ["CPU s", "wall s"]).T.round().astype(int).reset_index(names="")


def _whole_grid(folder: Path) -> np.ndarray:
    """As a user runs it: in a workspace, with splitting and storing included."""
    with tempfile.TemporaryDirectory() as path:
        workspace = Workspace(path)
        (workspace.path / "cache").symlink_to(CACHE)
        for part in ("train", "test"):
            workspace.import_posts(pd.concat(corpora.pstance(folder, part).values(), ignore_index=True))
        began = time.process_time()
        wall = timed(lambda: workspace.experiment(shots=SHOTS, source_posts=SOURCE_POSTS["pstance"]))[1]
        return np.array([time.process_time() - began, wall])


def _encoding(folder: Path) -> np.ndarray:
    """Loading the encoder, plus one post in 20 of every target, scaled to them all."""
    with tempfile.TemporaryDirectory() as cache:
        fresh, encoder = Features(Path(cache)), hub.locate(DEFAULT_ENCODER)
        began = np.array([time.process_time(), time.perf_counter()])
        fresh.nli_features(encoder, TRUMP, ["A first post loads the model."])
        loaded = np.array([time.process_time(), time.perf_counter()])
        for part in ("train", "test"):
            for target, rows in posts(folder, "pstance", part).items():
                fresh.nli_features(encoder, target, rows["text"][::20])
        return loaded - began + 20 * ([time.process_time(), time.perf_counter()] - loaded)


def _name(source: str, destination: str) -> str:
    return f"{source.split()[-1]} → {destination.split()[-1]}"


if __name__ == "__main__":
    Benchmark("experiments", __doc__).run(pstance, pstance_grid, twiusd, twiusd_ablation, speed)
