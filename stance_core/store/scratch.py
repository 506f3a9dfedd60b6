"""Folders inside the workspace for files on their way in or out. None outlives its use for long."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout


@contextmanager
def scratch(workspace: Path) -> Iterator[Path]:
    """A folder in use is locked by its process, so those that killed processes left are deleted first."""
    home = workspace / "scratch"
    home.mkdir(exist_ok=True)
    with FileLock(home / "sweep.lock"):
        for left in filter(Path.is_dir, list(home.iterdir())):
            with suppress(Timeout, FileNotFoundError):
                FileLock(left / "in-use.lock").acquire(timeout=0).lock.release()
                shutil.rmtree(left, ignore_errors=True)
        folder = Path(tempfile.mkdtemp(dir=home))
        in_use = FileLock(folder / "in-use.lock").acquire()
    try:
        with in_use:
            yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
