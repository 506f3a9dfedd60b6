"""A workspace whose processes are killed at random moments, or find the disk full."""

import itertools
import multiprocessing
import random
import resource
import time
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path

import pandas as pd

from stance_core import StanceError, Workspace

PHASES = ("import", "label", "train", "predict")
_POSTS, _LABELS, _TARGET = 400, 4, "masks"

# Each victim is forked from one warm process, so that it starts at once.
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["stance_core.workspace", "stance_core.models.recipes.lexical"])


class Trial:
    """One workspace, worked on by one doomed process after another."""

    def __init__(self, folder: Path, seed: int = 0) -> None:
        self.folder, self.random, self.rounds = folder, random.Random(seed), itertools.count()
        self.acknowledged: list[tuple[str, int, int]] = []
        self.seconds: dict[str, float] = {}
        victim, pipe = self._start(file_limit=None)
        for phase, began in self._listen(pipe):
            self.seconds[phase] = time.monotonic() - began
        victim.join()

    def kill_during(self, phase: str) -> list[str]:
        """What is wrong with the workspace afterwards."""
        victim, pipe = self._start(file_limit=None, last=phase)
        for _ in self._listen(pipe, until=phase):
            pass
        time.sleep(self.random.uniform(0, self.seconds[phase]))
        victim.kill()
        return self._faults(victim, pipe)

    def kill_a_job(self) -> list[str]:
        workspace = Workspace(self.folder)
        job = workspace.services.jobs.start(
            "Train", "train", target=_TARGET, recipe="lexical", seed=next(self.rounds)
        )
        process = job.process()
        time.sleep(self.random.uniform(0, 3 * self.seconds["train"]))
        if process:
            process.kill()
            process.wait()
        return self.faults()

    def fill_the_disk(self, room: int) -> list[str]:
        """No file may grow past `room` bytes: writes fail part way, as they do on a full disk."""
        victim, pipe = self._start(file_limit=room)
        faults = self._faults(victim, pipe)
        return faults + ([] if victim.exitcode == 0 else ["the failure was not a clear error"])

    def faults(self) -> list[str]:
        workspace = Workspace(self.folder)

        def rows(sql: str) -> set[tuple]:
            return set(workspace.services.store.query(sql).itertuples(index=False, name=None))

        imports = {int(name) for name in workspace.imports()["name"]}
        labels = rows("SELECT post_id FROM labels WHERE coder = 'kit'")
        wanted = {
            "posts": _POSTS,
            "labels WHERE origin = 'file'": _POSTS // 2,
            "edges": _POSTS,
            "target_posts": _POSTS,
        }
        models = rows("SELECT id, (card->'options'->>'seed')::INT FROM models")
        checks = {
            "an acknowledged import is missing": all(
                n in imports for what, n, _ in self.acknowledged if what == "import"
            ),
            "an acknowledged label is missing": all(
                (f"{n}-{2 * k + 1}",) in labels for what, n, k in self.acknowledged if what == "label"
            ),
            "something is half imported": all(
                rows(f"SELECT count(*) FROM {table}") == {(count * len(imports),)}
                for table, count in wanted.items()
            ),
            "the acknowledged model is missing": max(seed for _, seed in models) >= self._last("train"),
            "acknowledged predictions are missing": max(seed for _, seed in models) > self._last("predict")
            or not rows(
                f"SELECT 1 FROM stances WHERE predicted IS NULL AND id LIKE '{self._last('predict')}-%'"
            ),
            "the model's files are missing": all(
                any((self.folder / "models" / model).glob("*")) for model, _ in models
            ),
            "a job is left running": all(job.state != "running" for job in workspace.services.jobs.all()),
        }
        return [fault for fault, holds in checks.items() if not holds]

    def _last(self, phase: str) -> int:
        return max(number for what, number, _ in self.acknowledged if what == phase)

    def _start(self, file_limit: int | None, last: str = PHASES[-1]) -> tuple[BaseProcess, Connection]:
        ours, theirs = _FORKS.Pipe(duplex=False)
        victim = _FORKS.Process(target=_work, args=(self.folder, next(self.rounds), last, file_limit, theirs))
        victim.start()
        theirs.close()
        return victim, ours

    def _listen(self, pipe: Connection, until: str = "") -> Iterator[tuple[str, float]]:
        """Record each acknowledgement, and yield its phase with the time that the phase began."""
        began = 0.0
        try:
            while (message := pipe.recv()) != until:
                if isinstance(message, str):
                    began = time.monotonic()
                else:
                    self.acknowledged.append(message)
                    yield message[0], began
        except EOFError:
            return

    def _faults(self, victim: BaseProcess, pipe: Connection) -> list[str]:
        list(self._listen(pipe))
        victim.join()
        return self.faults()


def _work(folder: Path, number: int, last: str, file_limit: int | None, pipe: Connection) -> None:
    """One round of a study: say when each phase begins, and acknowledge each write that has returned."""
    workspace = Workspace(folder)
    if file_limit is not None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (file_limit, file_limit))
    steps: dict[str, Callable[[int], object]] = {
        "import": lambda _: workspace.import_posts(_posts(number), target=_TARGET),
        "label": lambda k: workspace.label(_TARGET, f"{number}-{2 * k + 1}", "none", coder="kit"),
        "train": lambda _: workspace.train(_TARGET, recipe="lexical", channels=["text"], seed=number),
        "predict": lambda _: workspace.predict(_TARGET),
    }
    try:
        for phase in PHASES[: PHASES.index(last) + 1]:
            pipe.send(phase)
            for k in range(_LABELS if phase == "label" else 1):
                steps[phase](k)
                pipe.send((phase, number, k))
    except (StanceError, OSError):
        if file_limit is None:
            raise


def _posts(number: int) -> pd.DataFrame:
    words = {"favor": "glad to wear one", "against": "never wearing one", "none": "lovely weather"}
    stances = [list(words)[n % 3] for n in range(_POSTS)]
    posts = pd.DataFrame(
        {
            "id": [f"{number}-{n}" for n in range(_POSTS)],
            "author": [f"a{number}_{n}" for n in range(_POSTS)],
            "text": [f"{words[stance]}, day {number} {n} @desk" for n, stance in enumerate(stances)],
            "stance": [None if n % 2 else stance for n, stance in enumerate(stances)],
        }
    )
    posts.attrs["name"] = str(number)
    return posts
