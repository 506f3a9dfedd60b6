"""Accuracy, time and peak memory beside the peers, on the same posts. SetFit needs the `peers` extra."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd

from benchmarks.harness import Benchmark

# What a processor with neither bfloat16 nor VNNI would run.
AVX2 = {
    "STANCE_PRECISION": "int8",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
}

# Per job: what is shown, the contender, and its environment. The first of each is the peer to beat.
JOBS: dict[str, list[tuple[str, str, dict[str, str]]]] = {
    "P-Stance, no labels": [
        ("zero-shot pipeline", "pipeline, no labels", {}),
        ("`auto`", "auto, no labels", {}),
        ("`auto`, int8", "auto, no labels", {"STANCE_PRECISION": "int8"}),
        ("`auto`, int8, AVX2 only", "auto, no labels", AVX2),
        ("`auto`, fp32", "auto, no labels", {"STANCE_PRECISION": "fp32"}),
    ],
    "New York, distinct texts": [
        ("zero-shot pipeline", "pipeline, collection", {}),
        *((f"`{recipe}`", f"{recipe}, collection", {}) for recipe in ("auto", "fast", "lexical")),
    ],
    "100 labels, from cold": [
        ("SetFit", "SetFit", {}),
        ("fine-tuned RoBERTa", "RoBERTa", {}),
        ("`auto`", "auto, 100 labels", {}),
    ],
    "TIMME follows": [("PecanPy", "PecanPy", {}), ("spectral", "spectral", {})],
}


def measure(contender: str, folder: Path, environment: dict[str, str]) -> dict[str, float]:
    command = [sys.executable, "-m", "benchmarks.contenders", contender, str(folder), str(time.time())]
    run = subprocess.run(command, env=os.environ | environment, stdout=subprocess.PIPE, text=True, check=True)
    return json.loads(run.stdout.splitlines()[-1])


def side_by_side(bench: Benchmark) -> pd.DataFrame:
    table = []
    for job, entries in JOBS.items():
        results = [
            bench.once(f"{job} {name}", measure, contender, bench.corpora, environment)
            for name, contender, environment in entries
        ]
        rates = [result.get("posts", 1) / result["seconds"] for result in results]
        for (name, _, _), result, rate in zip(entries, results, rates, strict=True):
            table.append(
                {
                    "job": job,
                    "by": name,
                    "macro-F1": result.get("macro-F1", ""),
                    "time": f"{rate:,.1f} posts/s" if "posts" in result else f"{result['seconds']:.2f} s",
                    "speed": f"{rate / rates[0]:.1f}x",
                    "peak GB": f"{result['peak GB']:.1f}",
                }
            )
    return pd.DataFrame(table)


if __name__ == "__main__":
    Benchmark("peers", __doc__).run(side_by_side)
