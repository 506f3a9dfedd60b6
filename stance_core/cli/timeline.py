"""`stance timeline`, `events`, `report` and `watch`."""

import sys
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from stance_core.cli import data
from stance_core.cli.common import WorkspaceOption, app, given_options, open_workspace, print_table
from stance_core.wording import SYNTHETIC

if TYPE_CHECKING:
    from stance_core.workspace import Workspace

Targets = Annotated[list[str], typer.Option("--target", help="The target's name. Repeat to compare.")]
Period = Annotated[str, typer.Option(help="day, or week (from Monday).")]
Smooth = Annotated[int, typer.Option(help="Pool net over this odd number of periods.")]
Voice = Annotated[str, typer.Option(help="post, or author for one vote per author and period.")]
Retweets = Annotated[bool, typer.Option(help="Count retweets.")]
Files = Annotated[
    list[str] | None, typer.Option("--file", help="Only this imported file's posts. Repeatable.")
]
Split = Annotated[str | None, typer.Option(help="file, community, or an imported column.")]
Groups = Annotated[
    list[str] | None, typer.Option("--group", help="A value of the split to show. Repeatable.")
]
Date = Annotated[str | None, typer.Option(metavar="YYYY-MM-DD")]
Window = Annotated[int, typer.Option(help="Days compared on each side of an event.")]
Table = Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Default: print it.")]


@app.command()
def timeline(
    context: typer.Context,
    target: Targets,
    out: Table = None,
    period: Period = "day",
    smooth: Smooth = 1,
    voice: Voice = "post",
    retweets: Retweets = True,
    files: Files = None,
    split: Split = None,
    groups: Groups = None,
    start: Date = None,
    end: Date = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Daily opinion: the counts, the paper's score, and net with its 90% interval."""
    opened, options = open_workspace(workspace), _options(context)
    if out:
        print(f"Wrote {opened.services.reports.export_timeline(target, out, **options)}.")
    else:
        print_table(opened.timeline(target, **options).dropna(subset="posts"))
    _explain(opened, target, options)


@app.command()
def events(
    context: typer.Context,
    target: Targets,
    out: Table = None,
    changes: Annotated[bool, typer.Option("--changes", help="List change points instead.")] = False,
    window: Window = 7,
    voice: Voice = "post",
    retweets: Retweets = True,
    files: Files = None,
    split: Split = None,
    groups: Groups = None,
    start: Date = None,
    end: Date = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Net opinion before and after each policy event."""
    from stance_core.opinion.wording import ASSOCIATION, findings

    opened, options = open_workspace(workspace), _options(context)
    table = cache(lambda: (opened.change_points if changes else opened.event_effects)(target, **options))
    if out:
        print(f"Wrote {opened.services.reports.export_effects(target, out, changes, **options)}.")
    else:
        print_table(table())
    if changes:
        print(ASSOCIATION, file=sys.stderr)
    elif opened.events().empty:
        print("There are no events. Add some with `stance import events`, or try --changes.", file=sys.stderr)
    else:
        print(findings(table()), ASSOCIATION, file=sys.stderr)
    _explain(opened, target, options)


@app.command()
def report(
    context: typer.Context,
    target: Targets,
    out: Annotated[Path, typer.Option(metavar="FILE.html")],
    period: Period = "day",
    smooth: Smooth = 1,
    window: Window = 7,
    voice: Voice = "post",
    retweets: Retweets = True,
    files: Files = None,
    split: Split = None,
    groups: Groups = None,
    start: Date = None,
    end: Date = None,
    workspace: WorkspaceOption = None,
) -> None:
    """One self-contained HTML file: figures, events, model quality, counts and a methods paragraph."""
    opened, options = open_workspace(workspace), _options(context)
    print(f"Wrote {opened.report(target, out, **options)}.")
    _explain(opened, target, options)


@app.command()
def watch(
    context: typer.Context,
    folder: Annotated[Path, typer.Argument(help="Where files of posts arrive.")],
    target: data.RowTarget = None,
    once: Annotated[bool, typer.Option("--once", help="Stop after the files that are there now.")] = False,
    every: Annotated[float, typer.Option(min=0.05, help="Seconds between looks.")] = 2.0,
    column: data.Columns = None,
    stance: data.Stances = None,
    day_first: data.DayFirst = None,
    time_zone: data.TimeZone = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Import files as they arrive in a folder, and score only their new posts."""
    lines = open_workspace(workspace).watch(**data.hints(context))
    if not once:
        print(f"Watching {folder}. Stop with Ctrl+C.", file=sys.stderr)
    with suppress(KeyboardInterrupt):
        for line in lines:
            print(line, flush=True)


def _options(context: typer.Context) -> dict[str, Any]:
    return given_options(context, "target", "out", "workspace", "changes")


def _explain(opened: "Workspace", targets: list[str], options: dict[str, Any]) -> None:
    for name in targets:
        basis = opened.timeline_basis(name, **options)
        print(f"{name}: " * (len(targets) > 1) + " ".join([*basis.cautions, basis.summary]), file=sys.stderr)
    if opened.services.data.is_synthetic():
        print(SYNTHETIC, file=sys.stderr)
