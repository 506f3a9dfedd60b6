"""`stance app` and `stance --version`."""

import os
import runpy
import sys
from importlib.metadata import version
from typing import Annotated

import typer

from stance_core.cli.common import WorkspaceOption, app
from stance_core.locations import APP_ROOT


@app.callback(invoke_without_command=True)
def options(show: Annotated[bool, typer.Option("--version", help="Show the version.")] = False) -> None:
    if show:
        print(f"stance {version('stance-monitor')}")
        raise typer.Exit


@app.command("app")
def launch(
    port: Annotated[int | None, typer.Option(help="Default: the first free port from 8501.")] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Open the app, with the same settings as `streamlit run app.py`."""
    if workspace:
        os.environ["STANCE_WORKSPACE"] = str(workspace.expanduser().resolve())
    sys.argv = ["streamlit", "run", str(APP_ROOT / "app.py"), *([f"--server.port={port}"] if port else [])]
    runpy.run_module("streamlit", run_name="__main__")
