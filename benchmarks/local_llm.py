"""`annotate` against a real server, `transformers serve`, with a tiny model. It checks the protocol only.

It needs `pip install "transformers[serving]"`.
"""

import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import pandas as pd

from benchmarks import corpora
from benchmarks.harness import Benchmark
from stance_core import Workspace

MODEL, POSTS = "HuggingFaceTB/SmolLM2-135M-Instruct", 8


def local_server(benchmark: Benchmark) -> pd.DataFrame:
    return pd.DataFrame([benchmark.once("transformers serve", _annotate, benchmark.corpora)])


def _annotate(folder: Path) -> dict[str, int]:
    with tempfile.TemporaryDirectory() as path, _serve() as url:
        workspace = Workspace(path)
        workspace.import_posts(
            corpora.covid_cq(folder).head(200)[["id", "text"]], target="hydroxychloroquine"
        )
        asked = "hydroxychloroquine", url, MODEL, POSTS
        report = workspace.annotate(*asked, parallel=1, confirm=True)
        again = workspace.annotation_plan(*asked)
        return {
            "sent": again.asked,
            "stances": report.added if report else 0,
            "sent by a second run": again.count,
        }


@contextmanager
def _serve() -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        host, port = probe.getsockname()
    command = ["serve", MODEL, "--host", host, "--port", str(port), "--device", "cpu", "--dtype", "float32"]
    with subprocess.Popen([Path(sys.executable).with_name("transformers"), *command]) as server:
        try:
            while server.poll() is None:
                with suppress(OSError), socket.create_connection((host, port)):
                    break
                time.sleep(0.5)
            else:
                raise SystemExit("The server did not start.")
            yield f"http://{host}:{port}/v1"
        finally:
            server.terminate()


if __name__ == "__main__":
    Benchmark("local_llm", __doc__).run(local_server)
