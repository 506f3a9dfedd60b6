"""`stance export study`."""

from pathlib import Path
from typing import Annotated, Any

from typer import Option

from stance_core.cli.common import TargetOption, WorkspaceOption, open_workspace
from stance_core.cli.housekeeping import export_app
from stance_core.cli.options import with_options
from stance_core.cli.timeline import timeline_options


@export_app.command("study")
@with_options(timeline_options, without="period smooth voice")
def export_study(
    target: TargetOption,
    out: Annotated[Path, Option(metavar="FILE.zip")],
    seed: Annotated[int, Option(help="Of the draws.")] = 0,
    workspace: WorkspaceOption = None,
    **options: Any,
) -> None:
    """Write the numbers behind the findings, for a paper.

    The file holds pseudonymous rows without text, draws of the daily net, and a script that checks them.
    """
    print(f"Wrote {open_workspace(workspace).export_study(target, out, seed, **options)}.")
