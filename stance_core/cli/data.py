"""`stance import`, `imports`, `time-zone` and `watch`."""

import json
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Option

from stance_core.cli.common import (
    JsonOption,
    WorkspaceOption,
    app,
    key_values,
    open_workspace,
    point_to_scoring,
    print_table,
)
from stance_core.cli.options import with_options
from stance_core.errors import InputError

import_app = typer.Typer(help="Add files to the workspace: all of them, or none.", no_args_is_help=True)
app.add_typer(import_app, name="import")

_MOST_HINTS = 5

# By kind: what the command does, and the options that do not apply to it.
_KINDS = {
    "posts": (
        "Import posts with their labels. Their retweets, quotes, replies and mentions become edges.",
        "relation",
    ),
    "edges": (
        "Import edges between accounts. The source follows (or likes, retweets, ...) the target.",
        "sample target stances day_first time_zone",
    ),
    "events": ("Import policy events: date, title, kind.", "sample target relation stances time_zone"),
    "labels": (
        "Import labels for posts already in the workspace. Columns: id, target, stance, coder.",
        "relation time_zone",
    ),
    "authors": (
        "Import what is known about authors, such as their party. The timeline can be split by it.",
        "sample target relation stances day_first time_zone",
    ),
}


def read_options(
    target: Annotated[str | None, Option(help="The target of every row.")] = None,
    relation: Annotated[
        str | None, Option(help="follows, likes, retweets, quotes, mentions or replies.")
    ] = None,
    columns: Annotated[
        list[str] | None,
        Option("--column", metavar="ROLE=NAME", help="Say which column plays a role; ROLE= for none."),
    ] = None,
    stances: Annotated[
        list[str] | None, Option("--stance", metavar="CODE=STANCE", help="Say what a code means: 0=against.")
    ] = None,
    day_first: Annotated[
        bool | None, Option("--day-first/--month-first", help="How to read 03/04/2020.")
    ] = None,
    time_zone: Annotated[str | None, Option(help="The zone of times that name none. Default: UTC.")] = None,
    encoding: Annotated[str | None, Option(help="Default: recognised.")] = None,
    no_header: Annotated[
        bool | None, Option("--no-header", help="The columns have no names: call them 1, 2, ...")
    ] = None,
    sample: Annotated[
        str | None, Option(help="How its labelled posts were drawn: random, by-class or picked.")
    ] = None,
    replace: Annotated[
        int | None, Option(metavar="IMPORT_ID", help="The import that this file corrects.")
    ] = None,
) -> None:
    """How to read a file."""


def import_files(
    context: typer.Context,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="The format is recognised.")],
    as_json: JsonOption = False,
    workspace: WorkspaceOption = None,
    **options: Any,
) -> None:
    opened = open_workspace(workspace)
    reports = getattr(opened, f"import_{context.info_name}")(*files, **as_hints(options))
    print(json.dumps(list(map(asdict, reports))) if as_json else "\n".join(map(str, reports)))
    if context.info_name == "posts":
        if not (targets := opened.targets()):
            print("Next: name what the posts take a stance on, with `stance target add`.", file=sys.stderr)
        point_to_scoring(opened, *(about.name for about in targets[:_MOST_HINTS]))


for _kind, (_help, _unused) in _KINDS.items():
    import_app.command(_kind, help=_help)(with_options(read_options, _unused)(import_files))


@app.command("imports")
def list_imports(
    skipped: Annotated[
        int | None, Option(metavar="ID", help="Print its skipped and incomplete rows as CSV.")
    ] = None,
    sample: Annotated[
        list[str] | None, Option(metavar="ID=DESIGN", help="Say how its labels were drawn: 3=random.")
    ] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """List what has been imported, and the share of authors that each relation covers."""
    from stance_core.ingest.spreadsheet import safe_csv

    opened = open_workspace(workspace)
    for number, design in key_values(sample, "ID=DESIGN, as in --sample 3=random").items():
        if not number.strip().isdigit():
            raise InputError(f'Expected the id of an import, as in --sample 3=random; found "{number}".')
        opened.set_sample(int(number), design.strip().lower() or None)
    if skipped is not None:
        typer.echo(safe_csv(opened.skipped_rows(skipped)), nl=False)
        return
    print_table(opened.imports().drop(columns="has_labels"))
    if not (coverage := opened.coverage()).empty:
        print()
        print_table(coverage)


@app.command()
def time_zone(
    name: Annotated[str | None, typer.Argument(help="Such as America/New_York.")] = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Show or change the time zone in which days are cut."""
    opened = open_workspace(workspace)
    if name:
        opened.set_time_zone(name)
    print(opened.time_zone())


@app.command()
@with_options(read_options, without="relation sample replace")
def watch(
    folder: Annotated[Path, typer.Argument(help="Where files of posts arrive.")],
    once: Annotated[bool, Option("--once", help="Stop after the files that are there now.")] = False,
    every: Annotated[float, Option(min=0.05, help="Seconds for which a file must be unchanged.")] = 2.0,
    workspace: WorkspaceOption = None,
    **options: Any,
) -> None:
    """Import files as they arrive in a folder, and score only their new posts."""
    lines = open_workspace(workspace).watch(folder, every, once, **as_hints(options))
    if not once:
        print(f"Watching {folder}. Stop with Ctrl+C.", file=sys.stderr)
    with suppress(KeyboardInterrupt):
        for line in lines:
            print(line, flush=True)


def as_hints(options: Mapping[str, Any]) -> Any:
    """The values of `read_options` as the Python API takes them."""
    hints = dict(options)
    for name in {"columns", "stances"} & options.keys():
        pairs = key_values(options[name], "an equals sign, as in --column text=msg or --stance 0=against")
        hints[name] = {key.strip().lower(): value for key, value in pairs.items()}
    return hints
