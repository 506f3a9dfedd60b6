import io
import os
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import settings

from stance_core import Workspace, cli

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")

pytest_plugins = ["tests.support.browser"]


@pytest.fixture(autouse=True)
def private_home(tmp_path, monkeypatch):
    """No test may touch the real user's workspaces."""
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("STANCE_WORKSPACE", str(tmp_path / "workspace"))


@pytest.fixture
def workspace(private_home):
    return Workspace()


@pytest.fixture
def stance(private_home):
    """Run the real command on the test's workspace. A process of its own costs seconds of imports."""

    def run(*arguments, succeeds=True, own_process=False):
        words = list(map(str, arguments))
        if own_process:
            command = [sys.executable, "-m", "stance_core.cli", *words]
            result = subprocess.run(command, capture_output=True, text=True, check=False)
        else:
            result = _in_this_process(words)
        assert (result.returncode == 0) == succeeds, result.stderr
        assert "Traceback" not in result.stderr
        return result

    return run


def _in_this_process(words):
    with (
        patch.object(sys, "argv", ["stance", *words]),
        redirect_stdout(io.StringIO()) as out,
        redirect_stderr(io.StringIO()) as err,
        pytest.raises(SystemExit) as stopped,
    ):
        cli.main()
    status = stopped.value.code
    message = f"{status}\n" if isinstance(status, str) else ""
    return subprocess.CompletedProcess(words, int(bool(status)), out.getvalue(), err.getvalue() + message)


@pytest.fixture(scope="session")
def corpora():
    folder = Path(os.environ.get("STANCE_CORPORA") or Path(__file__).parents[2] / "shared" / "corpora")
    if not folder.is_dir():
        pytest.skip("the research corpora are not part of the project; point STANCE_CORPORA at them")
    return folder
