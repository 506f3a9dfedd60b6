"""`stance import predictions`, `annotate` and `annotators`."""

import json
import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from stance_core.cli.common import JsonOption, TargetOption, WorkspaceOption, app, open_workspace, print_table
from stance_core.cli.data import as_hints, import_app, read_options
from stance_core.cli.options import with_options


@import_app.command("predictions")
@with_options(read_options, without="relation sample day_first time_zone")
def import_predictions(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="id, and stance or probabilities.")],
    name: Annotated[str | None, typer.Option(help="The annotator. Default: the file's name.")] = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = None,
    **options: Any,
) -> None:
    """Import an LLM's or another model's labels. Models learn from them, but they never count as truth."""
    reports = open_workspace(workspace).import_predictions(*files, name=name, **as_hints(options))
    print(json.dumps(list(map(asdict, reports))) if as_json else "\n".join(map(str, reports)))
    _point_to_training(options.get("target", "T"))


@app.command()
def annotators(target: TargetOption, as_json: JsonOption = False, workspace: WorkspaceOption = None) -> None:
    """Measure each machine annotator against people's imported and randomly drawn labels."""
    table = open_workspace(workspace).annotators(target)
    if as_json:
        print(table.to_json(orient="records"))
    else:
        print_table(table)


def _point_to_training(target: str) -> None:
    print(f"Next: stance train --target {shlex.quote(target)}", file=sys.stderr)
