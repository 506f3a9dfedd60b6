"""Whether a workspace survives a kill at a random moment, or a disk that takes no more."""

import tempfile
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from benchmarks.harness import Benchmark
from tests.support.crashes import PHASES, Trial


def survival(benchmark: Benchmark) -> pd.DataFrame:
    blows: dict[str, tuple[int, Callable[[Trial, int], list[str]]]] = {
        **{f"kill during {phase}": (13, _killer(phase)) for phase in PHASES},
        "kill a job": (4, lambda trial, _: trial.kill_a_job()),
        "full disk": (12, lambda trial, n: trial.fill_the_disk(4**n)),
    }
    rows = []
    for seed, (name, (count, blow)) in enumerate(blows.items()):
        faults = benchmark.once(name, _endure, seed, count, blow)
        rows.append({"blow": name, "times": count, "faults": "; ".join(faults) or "none"})
    return pd.DataFrame(rows)


def _killer(phase: str) -> Callable[[Trial, int], list[str]]:
    return lambda trial, _: trial.kill_during(phase)


def _endure(seed: int, count: int, blow: Callable[[Trial, int], list[str]]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(Path(folder), seed)
        return [fault for n in range(count) for fault in blow(trial, n)]


if __name__ == "__main__":
    Benchmark("crashes", __doc__).run(survival)
