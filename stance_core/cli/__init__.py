"""The `stance` command: a thin layer over `Workspace`, one module per area."""

import io
import os
import sys

# Importing a module registers its commands.
from stance_core.cli import (  # noqa: F401
    annotators,
    data,
    experiments,
    housekeeping,
    labels,
    launch,
    levels,
    models,
    network,
    study,
    targets,
    timeline,
)
from stance_core.cli.common import app, terminal_progress
from stance_core.errors import explain
from stance_core.progress import listen


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # A console or a pipe may not have every letter.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with listen(terminal_progress()):
            app()
    except Exception as error:
        if os.environ.get("STANCE_DEBUG"):
            raise
        sys.exit(f"Error: {explain(error)}")
