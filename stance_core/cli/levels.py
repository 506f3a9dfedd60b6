"""`stance import levels`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from stance_core.cli.common import JsonOption, WorkspaceOption, open_workspace
from stance_core.cli.data import import_app


@import_app.command("levels")
def import_levels(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An OxCGRT workbook or CSV file.")],
    region: Annotated[str | None, typer.Option(help="A name or a code. Leave it out to list them.")] = None,
    indicator: Annotated[
        list[str] | None, typer.Option(help="A name, or a code such as C6. Repeatable. Default: stringency.")
    ] = None,
    events: Annotated[bool, typer.Option(help="Make an event of each step in a level.")] = True,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Import a region's daily policy levels. The timeline draws them under the curve."""
    (report,) = open_workspace(workspace).import_levels(file, region, indicator or (), events)
    print(json.dumps([asdict(report)]) if as_json else report)
