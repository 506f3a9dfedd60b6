"""What all benchmarks share: their arguments, a store of finished results, and the table they print."""

import argparse
import json
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd

WORK = Path(__file__).parent / ".work"
CACHE = WORK / "cache"


class Benchmark:
    """Resumable: each finished result is kept under `.work/results` until `--fresh` is given."""

    def __init__(self, name: str, description: str | None) -> None:
        parser = argparse.ArgumentParser(prog=f"python -m benchmarks.{name}", description=description)
        parser.add_argument("corpora", type=Path, help="the folder of research corpora")
        parser.add_argument("parts", nargs="*", help="run only these parts")
        parser.add_argument("--fresh", action="store_true", help="measure again what is already measured")
        arguments = parser.parse_args()
        self.corpora: Path = arguments.corpora
        self._parts, self._fresh = arguments.parts, arguments.fresh
        self._results = WORK / "results" / name
        self._results.mkdir(parents=True, exist_ok=True)

    def run(self, *parts: Callable[["Benchmark"], pd.DataFrame]) -> None:
        """Print each part's table."""
        if unknown := set(self._parts) - {part.__name__ for part in parts}:
            raise SystemExit(f"No part {unknown.pop()}. Found: {', '.join(p.__name__ for p in parts)}.")
        for part in parts:
            if not self._parts or part.__name__ in self._parts:
                print(f"\n## {part.__name__}\n\n{markdown(part(self))}", flush=True)

    def once(self, key: str, measure: Callable[..., Any], *arguments: object) -> Any:
        """The JSON-able result of `measure(*arguments)`, from an earlier run if there is one."""
        file = self._results / f"{key}.json"
        if self._fresh or not file.exists():
            file.write_text(json.dumps(measure(*arguments)))
        return json.loads(file.read_text())


def timed(work: Callable[..., Any], *arguments: object) -> tuple[Any, float]:
    """The result of `work(*arguments)`, and the seconds it took."""
    began = time.perf_counter()
    return work(*arguments), time.perf_counter() - began


def peak_gb() -> float:
    """This process's peak of resident memory, on Linux. `getrusage` would count its parent's too."""
    status = Path("/proc/self/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / 1e9


def markdown(table: pd.DataFrame) -> str:
    cells = table.map(lambda value: f"{value:.3f}" if isinstance(value, float) else str(value))
    rows = [list(map(str, table.columns)), ["---"] * table.shape[1], *cells.to_numpy().tolist()]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)
