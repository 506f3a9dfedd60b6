"""`stance import`, `stance imports` and `stance target`."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stance_core.cli.common import JsonOption, WorkspaceOption, app, key_values, open_workspace, print_table

if TYPE_CHECKING:
    from stance_core.ingest.report import ImportReport

import_app = typer.Typer(help="Add files to the workspace: all of them, or none.", no_args_is_help=True)
target_app = typer.Typer(help="List, create, change and remove targets.", no_args_is_help=True)
app.add_typer(import_app, name="import")
app.add_typer(target_app, name="target")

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

Description = Annotated[str | None, typer.Option(help='The words that complete "The author supports ...".')]
Keywords = Annotated[
    list[str] | None,
    typer.Option(
        metavar="A,B*", help="A post must hold one of these. Repeat for groups that must all match."
    ),
]
Languages = Annotated[str | None, typer.Option(metavar="en,es", help="Only posts in these languages.")]
TwoClasses = Annotated[
    bool | None, typer.Option("--two-classes/--three-classes", help="Without or with none.")
]
Unassigned = Annotated[
    bool | None, typer.Option("--unassigned/--no-unassigned", help="Take the posts imported under no target.")
]


@import_app.command("posts")
def import_posts(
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
    reports = open_workspace(workspace).import_posts(
        *files,
        target=target,
        columns=pairs(column),
        stances=pairs(stance),
        day_first=day_first,
        time_zone=time_zone,
        encoding=encoding,
        no_header=no_header,
    )
    _print(reports, as_json)


@import_app.command("edges")
def import_edges(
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
    reports = open_workspace(workspace).import_edges(
        *files, relation=relation, columns=pairs(column), encoding=encoding, no_header=no_header
    )
    _print(reports, as_json)


@import_app.command("events")
def import_events(
    files: Files,
    column: Columns = None,
    day_first: DayFirst = None,
    encoding: Encoding = None,
    no_header: NoHeader = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Import policy events: date, title, kind."""
    reports = open_workspace(workspace).import_events(
        *files, columns=pairs(column), day_first=day_first, encoding=encoding, no_header=no_header
    )
    _print(reports, as_json)


@import_app.command("labels")
def import_labels(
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
    reports = open_workspace(workspace).import_labels(
        *files,
        target=target,
        columns=pairs(column),
        stances=pairs(stance),
        day_first=day_first,
        encoding=encoding,
        no_header=no_header,
    )
    _print(reports, as_json)


@import_app.command("authors")
def import_authors(
    files: Files,
    column: Columns = None,
    encoding: Encoding = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Import what is known about authors, such as their party. The timeline can be split by it."""
    _print(
        open_workspace(workspace).import_authors(*files, columns=pairs(column), encoding=encoding), as_json
    )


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


@target_app.command("list")
def list_targets(workspace: WorkspaceOption = None) -> None:
    """List the targets, with their posts and labels."""
    print_table(open_workspace(workspace).target_table())


@target_app.command("add")
def add_target(
    name: str,
    description: Description = None,
    keywords: Keywords = None,
    languages: Languages = None,
    two_classes: TwoClasses = None,
    unassigned: Unassigned = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Create a target. Without keywords it takes the posts imported under no target."""
    opened = open_workspace(workspace)
    opened.add_target(
        name,
        description=description,
        keywords=keywords,
        languages=languages,
        two_classes=two_classes,
        takes_unassigned=unassigned,
    )
    print_table(opened.target_table())


@target_app.command("edit")
def edit_target(
    name: str,
    new_name: Annotated[str | None, typer.Option("--name", help="Rename it.")] = None,
    description: Description = None,
    keywords: Keywords = None,
    languages: Languages = None,
    two_classes: TwoClasses = None,
    unassigned: Unassigned = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Change a target. An empty value clears a field."""
    opened = open_workspace(workspace)
    opened.edit_target(
        name,
        name=new_name,
        description=description,
        keywords=keywords,
        languages=languages,
        two_classes=two_classes,
        takes_unassigned=unassigned,
    )
    print_table(opened.target_table())


@target_app.command("remove")
def remove_target(name: str, workspace: WorkspaceOption = None) -> None:
    """Remove a target with its labels, model and predictions. Its posts stay."""
    opened = open_workspace(workspace)
    opened.remove_target(name)
    print_table(opened.target_table())


def pairs(options: list[str] | None) -> dict[str, str]:
    """What `--column` or `--stance` was given."""
    given = key_values(options, "an equals sign, as in --column text=msg or --stance 0=against")
    return {name.strip().lower(): value for name, value in given.items()}


def _print(reports: "list[ImportReport]", as_json: bool) -> None:
    print(json.dumps(list(map(asdict, reports))) if as_json else "\n".join(map(str, reports)))
