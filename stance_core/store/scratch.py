"""Folders inside the workspace for files on their way in or out. None outlives its use for long."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout


@contextmanager
def scratch(workspace: Path) -> Iterator[Path]:
    sweep(workspace)
    home = workspace / "scratch"
    with FileLock(home / "sweep.lock"):
        folder = Path(tempfile.mkdtemp(dir=home))
        in_use = FileLock(folder / "in-use.lock").acquire()
    try:
        with in_use:
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def sweep(workspace: Path) -> None:
    """Delete what killed processes left behind: a folder in use is locked by its process."""
    home = workspace / "scratch"
    home.mkdir(exist_ok=True)
    with FileLock(home / "sweep.lock"):
        for folder in filter(Path.is_dir, list(home.iterdir())):
            with suppress(Timeout, FileNotFoundError):
                FileLock(folder / "in-use.lock").acquire(timeout=0).lock.release()
                shutil.rmtree(folder, ignore_errors=True)
