"""Starting, listing, cancelling and resuming a workspace's jobs: one JSON file each."""

import json
import secrets
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any, Literal

import psutil
from filelock import FileLock

from stance_core.atomic import replacing

State = Literal["running", "done", "failed", "cancelled", "interrupted"]

# A job must outlive the terminal that started it. Windows ignores `start_new_session`, and takes these flags.
_DETACHED = getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0) | getattr(subprocess, "CREATE_NO_WINDOW", 0)


@dataclass(frozen=True)
class Job:
    id: str
    title: str
    verb: str
    arguments: dict[str, object]
    state: State = "running"
    message: str = "Starting"
    fraction: float = 0.0
    pid: int = 0
    born: float = 0.0

    def process(self) -> psutil.Process | None:
        """The job's process if it is running, and never a later one with the same pid."""
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            # The start time moves when the clock is set, and the command is blank for an instant at first.
            same = abs(process.create_time() - self.born) < 2 or self.id in process.cmdline()
            if same and process.status() != psutil.STATUS_ZOMBIE:
                return process
        return None


class Board:
    def __init__(self, workspace: Path) -> None:
        self.workspace = workspace
        self.folder = workspace / "jobs"

    def start(self, title: str, verb: str, **arguments: object) -> Job:
        """Run `Workspace.<verb>(**arguments)` in a new process, unless that very call is running."""
        arguments = json.loads(json.dumps(arguments))
        with self._lock():
            for job in self.all():
                if (job.verb, job.arguments) == (verb, arguments):
                    if job.state == "running":
                        return job
                    self.dismiss(job.id)
            job_id = f"{time.time_ns()}-{secrets.token_hex(2)}"
            with self._file(job_id).with_suffix(".log").open("wb") as log:
                child = subprocess.Popen(
                    [sys.executable, "-P", "-m", "stance_core.worker", str(self.workspace), job_id],
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                    creationflags=_DETACHED,
                )
            born = psutil.Process(child.pid).create_time()
            return self._write(Job(job_id, title, verb, arguments, pid=child.pid, born=born))

    def all(self) -> list[Job]:
        """Oldest first. A job whose process ended without recording a result is `interrupted`."""
        with self._lock():
            return [self._read(file) for file in sorted(self.folder.glob("[!.]*.json"))]

    def get(self, job_id: str) -> Job:
        with self._lock():
            return self._read(self._file(job_id))

    def update(self, job_id: str, **changes: Any) -> None:
        with self._lock():
            self._write(replace(self.get(job_id), **changes))

    def cancel(self, job_id: str) -> None:
        """Kill the job. Every change is one transaction, so nothing is left half done."""
        with self._lock():
            job = self._find(job_id)
            if job and job.state == "running" and (process := job.process()):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
                    process.wait(timeout=10)
                self._write(replace(job, state="cancelled", message="Cancelled. Finished work is kept."))

    def resume(self, job_id: str) -> Job | None:
        with self._lock():
            job = self._find(job_id)
            return job and self.start(job.title, job.verb, **job.arguments)

    def dismiss(self, job_id: str) -> None:
        with self._lock():
            for file in self.folder.glob(f"{job_id}.*"):
                file.unlink()

    def _lock(self) -> FileLock:
        self.folder.mkdir(exist_ok=True)
        return FileLock(self.folder / "jobs.lock", is_singleton=True)  # A singleton is re-entrant.

    def _file(self, job_id: str) -> Path:
        return self.folder / f"{job_id}.json"

    def _find(self, job_id: str) -> Job | None:
        """Another tab may have dismissed it."""
        return self._read(file) if (file := self._file(job_id)).exists() else None

    def _read(self, file: Path) -> Job:
        stored = json.loads(file.read_bytes())
        job = Job(**{field.name: stored[field.name] for field in fields(Job)})
        if job.state == "running" and not job.process():
            return replace(job, state="interrupted", message="Stopped before the end. Finished work is kept.")
        return job

    def _write(self, job: Job) -> Job:
        with replacing(self._file(job.id)) as draft:
            draft.write_text(json.dumps(asdict(job)))
        return job
