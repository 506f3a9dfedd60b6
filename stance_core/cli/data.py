"""`stance import` and `stance imports`."""

import json
import sys
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from stance_core.cli.common import (
    JsonOption,
    WorkspaceOption,
    app,
    given_options,
    key_values,
    open_workspace,
    point_to_scoring,
    print_table,
)

if TYPE_CHECKING:
    from stance_core.ingest.report import ImportReport

import_app = typer.Typer(help="Add files to the workspace: all of them, or none.", no_args_is_help=True)
app.add_typer(import_app, name="import")

_MOST_HINTS = 5

Files = Annotated[list[Path], typer.Argument(metavar="FILE...", help="The format is recognised.")]
RowTarget = Annotated[str | None, typer.Option("--target", help="The target of every row.")]
Columns = Annotated[
    list[str] | None,
    typer.Option("--column", metavar="ROLE=NAME", help="Say which column plays a role; ROLE= for none."),
]
Stances = Annotated[
    list[str] | None,
    typer.Option("--stance", metavar="CODE=STANCE", help="Say what a code means: 0=against."),
]
DayFirst = Annotated[bool | None, typer.Option("--day-first/--month-first", help="How to read 03/04/2020.")]
TimeZone = Annotated[str | None, typer.Option(help="The zone of times that name none. Default: UTC.")]
Encoding = Annotated[str | None, typer.Option(help="Default: recognised.")]
NoHeader = Annotated[bool, typer.Option("--no-header", help="The columns have no names: call them 1, 2, ...")]


@import_app.command("posts")
def import_posts(
    context: typer.Context,
    files: Files,
    target: RowTarget = None,
    column: Columns = None,
    stance: Stances = None,
    day_first: DayFirst = None,
    time_zone: TimeZone = None,
    encoding: Encoding = None,
    no_header: NoHeader = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Import posts with their labels. Their retweets, quotes, replies and mentions become edges."""
    opened = open_workspace(workspace)
    _import(context, opened.import_posts)
    if not (targets := opened.targets()):
        print("Next: name what the posts take a stance on, with `stance target add`.", file=sys.stderr)
    point_to_scoring(opened, *(about.name for about in targets[:_MOST_HINTS]))


@import_app.command("edges")
def import_edges(
    context: typer.Context,
    files: Files,
    relation: Annotated[
        str | None, typer.Option(help="follows, likes, retweets, quotes, mentions or replies.")
    ] = None,
    column: Columns = None,
    encoding: Encoding = None,
    no_header: NoHeader = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Import edges between accounts. The source follows (or likes, retweets, ...) the target."""
    _import(context, open_workspace(workspace).import_edges)


@import_app.command("events")
def import_events(
    context: typer.Context,
    files: Files,
    column: Columns = None,
    day_first: DayFirst = None,
    encoding: Encoding = None,
    no_header: NoHeader = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Import policy events: date, title, kind."""
    _import(context, open_workspace(workspace).import_events)


@import_app.command("labels")
def import_labels(
    context: typer.Context,
    files: Files,
    target: RowTarget = None,
    column: Columns = None,
    stance: Stances = None,
    day_first: DayFirst = None,
    encoding: Encoding = None,
    no_header: NoHeader = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Import labels for posts already in the workspace. Columns: id, target, stance, coder."""
    _import(context, open_workspace(workspace).import_labels)


@import_app.command("authors")
def import_authors(
    context: typer.Context,
    files: Files,
    column: Columns = None,
    encoding: Encoding = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Import what is known about authors, such as their party. The timeline can be split by it."""
    _import(context, open_workspace(workspace).import_authors)


@app.command("imports")
def list_imports(
    skipped: Annotated[
        int | None, typer.Option(metavar="ID", help="Print that import's skipped rows as CSV.")
    ] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """List what has been imported, and the share of authors that each relation covers."""
    from stance_core.ingest.spreadsheet import safe_csv

    opened = open_workspace(workspace)
    if skipped is not None:
        typer.echo(safe_csv(opened.skipped_rows(skipped)), nl=False)
        return
    print_table(opened.imports())
    if not (coverage := opened.coverage()).empty:
        print()
        print_table(coverage)


def hints(context: typer.Context, *others: str) -> dict[str, Any]:
    """A command's options on how to read its files, as the Python API takes them."""
    options = given_options(context, "workspace", *others)
    for name in {"column", "stance"} & options.keys():
        pairs = key_values(options.pop(name), "an equals sign, as in --column text=msg or --stance 0=against")
        options[f"{name}s"] = {key.strip().lower(): value for key, value in pairs.items()}
    return options


def _import(context: typer.Context, verb: Callable[..., "list[ImportReport]"]) -> None:
    reports = verb(*context.params["files"], **hints(context, "files", "as_json"))
    print(
        json.dumps(list(map(asdict, reports))) if context.params["as_json"] else "\n".join(map(str, reports))
    )
