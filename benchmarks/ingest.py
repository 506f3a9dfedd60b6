"""How fast files are imported and in how much memory, and how fast those past a limit are refused.

The files are generated, so the corpora folder is needed only by the part `corpora`.
"""

import multiprocessing
import resource
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import duckdb
import pandas as pd

from benchmarks.harness import Benchmark, peak_gb, timed
from stance_core import StanceError, Workspace
from tests.support.oversized import TOO_LARGE, TOO_MUCH, write_sparse

_MEMORY_CAP = 4_500_000 * 1024  # bytes of address space, as `ulimit -v 4500000` sets
_TEXT = """concat(
    if(i % 5 = 0, 'RT @user' || hash(i, 1) % 50000 || ': ', ''), 'Day ', i, ' of the order, and ',
    md5(i::TEXT), ' says "stay home", which is easy to say', if(i % 3 = 0, ' @user' || hash(-i) % 50000, ''),
    ' when the rent is paid 😷', if(i % 10 = 0, chr(10), ' '), '#lockdown ', md5((-i)::TEXT))"""
_ID, _AUTHOR = "(1240000000000000000 + i * 4099)::TEXT", "(hash(i) % 200000)::TEXT"
_TIME = "TIMESTAMP '2020-03-01' + to_seconds(i * 7)"
_PROFILE = ", ".join(f"profile_field_{n}: 'value {n}'" for n in range(30))

# The columns of row `i` of each file. The tweets carry a user object of the real size.
_FILES = {
    "posts, CSV": f"""{_ID} AS id, 'user' || {_AUTHOR} AS author,
        strftime({_TIME}, '%Y-%m-%dT%H:%M:%SZ') AS created_at, {_TEXT} AS text""",
    "posts, X API v1.1 JSON lines": f"""{_ID} AS id_str, {_TEXT} AS full_text, 'en' AS lang,
        strftime({_TIME}, '%a %b %d %H:%M:%S +0000 %Y') AS created_at,
        {{id_str: {_AUTHOR}, screen_name: 'user' || {_AUTHOR}, location: 'Queens',
          description: repeat('About me. ', 14), {_PROFILE}}} AS user,
        {{hashtags: [{{text: 'lockdown', indices: [0, 9]}}],
          user_mentions: if(i % 3 = 0, [{{id_str: (hash(-i) % 50000)::TEXT}}], [])}} AS entities,
        if(i % 7 = 0, (hash(i, 3) % 50000)::TEXT, NULL) AS in_reply_to_user_id_str""",
    "edges, CSV": "1000000000 + hash(i) % 500000 AS source, 1000000000 + hash(-i) % 500000 AS target",
}


_KINDS = {"edges": "edges", "events": "events", "dict": "authors"}  # by the name of a corpus's file


def speed(benchmark: Benchmark) -> pd.DataFrame:
    rows = []
    for number, name in enumerate(_FILES):
        size = 10_000_000 if name.startswith("edges") else 1_000_000
        small, large = (benchmark.once(f"speed-{number}-{n}", _measure, name, n) for n in (size // 10, size))
        growth = large["seconds"] / small["seconds"]
        figures = {label: f"{value:.1f}" for label, value in (large | {"against a tenth": growth}).items()}
        rows.append({"file": name, "rows": f"{size:,}", **figures})
    return pd.DataFrame(rows)


def corpora(benchmark: Benchmark) -> pd.DataFrame:
    """Every file as it is, each in a workspace of its own."""
    rows = []
    for file in sorted(benchmark.corpora.glob("*/*")):
        kind = "edges" if file.stem.endswith("_list") else _KINDS.get(file.stem, "posts")
        row: dict[str, object] = {"file": f"{file.parent.name}/{file.name}"}
        with tempfile.TemporaryDirectory() as folder:
            try:
                (report,) = _verb(Workspace(folder), kind)(file)
                row |= {"rows": report.rows, "new": report.added, "skipped": report.rows - report.kept}
            except StanceError as error:
                row["rows"] = str(error)
        rows.append(row)
    return pd.DataFrame(rows, dtype=object).fillna("")


def refusals(benchmark: Benchmark) -> pd.DataFrame:
    """A file past each limit, imported by a new process under a cap on its memory."""
    names = [*TOO_LARGE, *TOO_MUCH]
    return pd.DataFrame(
        {"past the limit on": name, **benchmark.once(f"refusal-{name}", _refusal, name)} for name in names
    )


def _refusal(name: str) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "input"
        if name in TOO_LARGE:
            write_sparse(path, *TOO_LARGE[name])
        else:
            content = TOO_MUCH[name][0]()
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            return pool.submit(_refuse, path).result()


def _refuse(path: Path) -> dict[str, str]:
    resource.setrlimit(resource.RLIMIT_AS, (_MEMORY_CAP, _MEMORY_CAP))
    workspace = Workspace(path.with_name("workspace"))
    began = time.process_time()
    try:
        workspace.import_posts(path)
    except StanceError as error:
        seconds, message = time.process_time() - began, error.problem.partition(": ")[2].partition(". ")[0]
        return {"CPU seconds": f"{seconds:.1f}", "peak GB": f"{peak_gb():.1f}", "message": message}
    raise AssertionError(f"{path} was not refused")


def _measure(name: str, rows: int) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "input"
        # One new process each, so that the peak memory is the import's own.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
            pool.submit(_generate, name, rows, path).result()
            return pool.submit(_import, name.partition(",")[0], rows, path).result()


def _generate(name: str, rows: int, path: Path) -> None:
    duckdb.execute("SET enable_progress_bar = false")
    form = "json" if "JSON" in name else "csv"
    duckdb.execute(f"COPY (SELECT {_FILES[name]} FROM range({rows}) t(i)) TO ? (FORMAT {form})", [str(path)])


def _import(kind: str, rows: int, path: Path) -> dict[str, float]:
    workspace = Workspace(path.with_name("workspace"))
    workspace.add_target("lockdown")
    began = time.process_time()
    (report,), seconds = timed(_verb(workspace, kind), path)
    assert report.kept == rows, report
    return {
        "file MB": path.stat().st_size / 1e6,
        "seconds": seconds,
        "CPU seconds": time.process_time() - began,
        "peak GB": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6,
    }


def _verb(workspace: Workspace, kind: str) -> Callable:
    return getattr(workspace, f"import_{kind}")


if __name__ == "__main__":
    Benchmark("ingest", __doc__).run(speed, corpora, refusals)
