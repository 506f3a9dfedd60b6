"""`stance import predictions`, `annotate` and `annotators`."""

import json
import shlex
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

from stance_core.annotate import BUDGET, PARALLEL
from stance_core.cli.common import JsonOption, TargetOption, WorkspaceOption, app, open_workspace, print_table
from stance_core.cli.data import as_hints, import_app, read_options
from stance_core.cli.options import with_options
from stance_core.errors import InputError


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
def annotate(
    target: TargetOption,
    url: Annotated[str, typer.Option(help="An OpenAI-compatible server, such as http://localhost:11434/v1.")],
    model: Annotated[str, typer.Option(help="As the server names it.")],
    budget: Annotated[int, typer.Option(help="The most posts to send, in all runs together.")] = BUDGET,
    name: Annotated[str | None, typer.Option(help="The annotator. Default: the model's name.")] = None,
    retry: Annotated[bool, typer.Option("--retry", help="Ask again where the answer was no stance.")] = False,
    parallel: Annotated[int, typer.Option(help="Requests at a time.")] = PARALLEL,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show the plan and the prompt only.")] = False,
    yes: Annotated[bool, typer.Option("--yes", "-y", help="Send the posts without asking.")] = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Have an LLM label a target's posts, with the target's guidelines as its codebook.

    It shows how many posts would go to which host, and asks first. A key is taken from STANCE_API_KEY.
    Answers are kept as they come, so running it again resumes.
    """
    opened = open_workspace(workspace)
    plan = opened.annotation_plan(target, url, model, budget, name, retry)
    if dry_run:
        print(f"{plan}\n\n{plan.run.prompt}")
        return
    print(plan, file=sys.stderr)
    if plan.count and not (yes or _agrees()):
        raise InputError("Nothing was sent.", "In a script, agree with --yes.")
    if report := opened.annotate(target, url, model, plan.budget, name, retry, parallel, confirm=True):
        print(report)
        _point_to_training(target)


@app.command()
def annotators(target: TargetOption, as_json: JsonOption = False, workspace: WorkspaceOption = None) -> None:
    """Measure each machine annotator against people's imported and randomly drawn labels."""
    table = open_workspace(workspace).annotators(target)
    if as_json:
        print(table.to_json(orient="records"))
    else:
        print_table(table)


def _agrees() -> bool:
    try:
        return typer.confirm("Send them?", err=True)
    except typer.Abort:
        return False


def _point_to_training(target: str) -> None:
    print(f"Next: stance train --target {shlex.quote(target)}", file=sys.stderr)
