"""`stance findings`, `timeline`, `compare`, `trend`, `events` and `report`."""

import json
import sys
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from stance_core.cli.common import JsonOption, TargetOption, WorkspaceOption, app, open_workspace, print_table
from stance_core.cli.options import with_options
from stance_core.wording import SYNTHETIC

if TYPE_CHECKING:
    from stance_core.workspace import Workspace

Targets = Annotated[list[str], Option("--target", help="The target's name. Repeat to compare.")]
Table = Annotated[Path | None, Option(metavar="FILE.csv", help="Default: print it.")]


def timeline_options(
    period: Annotated[str, Option(help="day, week (from Monday), month or all.")] = "day",
    smooth: Annotated[int | None, Option(help="Pool net over this odd number of periods.")] = None,
    window: Annotated[int, Option(help="Days compared on each side of an event.")] = 7,
    voice: Annotated[str, Option(help="post, or author for one vote per author and period.")] = "post",
    retweets: Annotated[bool, Option(help="Count retweets.")] = True,
    files: Annotated[list[str] | None, Option("--file", help="Only this file's posts. Repeatable.")] = None,
    split: Annotated[str | None, Option(help="file, community, or an imported column.")] = None,
    groups: Annotated[list[str] | None, Option("--group", help="A value of the split. Repeatable.")] = None,
    start: Annotated[str | None, Option(metavar="YYYY-MM-DD")] = None,
    end: Annotated[str | None, Option(metavar="YYYY-MM-DD")] = None,
) -> None:
    """What a timeline shows."""


@app.command()
@with_options(timeline_options, without="window")
def timeline(target: Targets, out: Table = None, workspace: WorkspaceOption = None, **options: Any) -> None:
    """Daily opinion: the counts, the paper's score, and net with its 90% interval."""
    opened = open_workspace(workspace)
    if out:
        print(f"Wrote {opened.services.reports.export_timeline(target, out, **options)}.")
    else:
        table = opened.timeline(target, **options).dropna(subset="posts")
        # The shares' intervals would not fit a terminal beside many rows.
        print_table(
            table
            if options["period"] == "all"
            else table.filter(regex="^(?!(favor|against|none)_(low|high))")
        )
    _explain(opened, target, **options)


@app.command()
@with_options(timeline_options, without="period smooth")
def findings(
    target: TargetOption,
    robustness: Annotated[
        bool, Option("--robustness", help="Repeat their numbers under other choices.")
    ] = False,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = None,
    **options: Any,
) -> None:
    """Up to six sentences: the level, the trend, the largest changes and the groups that differ."""
    opened = open_workspace(workspace)
    found = opened.findings(target, **options)
    table = opened.robustness(target, **options) if robustness else None
    if as_json:
        print(json.dumps(found, indent=2) if table is None else table.to_json(orient="records", indent=2))
    else:
        print(*(f"{number}. {finding['text']}" for number, finding in enumerate(found, 1)), sep="\n")
        if table is not None:
            print()
            print_table(table)
    _explain(opened, [target], **options)


@app.command()
@with_options(timeline_options, without="period smooth window")
def compare(
    target: TargetOption,
    a: Annotated[str, Argument(help="A period such as 2020-04-01..2020-04-07 or, with --split, a group.")],
    b: Annotated[str, Argument(help="The other.")],
    periods: Annotated[
        list[str] | None, Argument(help="After two groups, two periods: did one group change more?")
    ] = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = None,
    **options: Any,
) -> None:
    """Net opinion in two periods or two groups, and the change from A to B with its 90% interval."""
    opened = open_workspace(workspace)
    result = opened.compare(target, a, b, periods, **options)
    print(json.dumps(result, indent=2) if as_json else result["text"])
    _explain(opened, [target], **options)


@app.command()
@with_options(timeline_options, without="period smooth window")
def trend(target: Targets, workspace: WorkspaceOption = None, **options: Any) -> None:
    """The straight line through net opinion from --start to --end: its slope a week, and its whole change."""
    opened = open_workspace(workspace)
    print_table(opened.trend(target, **options))
    _explain(opened, target, **options)


@app.command()
@with_options(timeline_options, without="period smooth")
def events(
    target: Targets,
    out: Table = None,
    changes: Annotated[bool, Option("--changes", help="List turning points instead.")] = False,
    workspace: WorkspaceOption = None,
    **options: Any,
) -> None:
    """Net opinion before and after each policy event."""
    from stance_core.opinion.wording import ASSOCIATION, events_summary

    opened = open_workspace(workspace)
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
        print(events_summary(table()), ASSOCIATION, file=sys.stderr)
    _explain(opened, target, **options)


@app.command()
@with_options(timeline_options)
def report(
    target: Targets,
    out: Annotated[Path, Option(metavar="FILE.html")],
    workspace: WorkspaceOption = None,
    **options: Any,
) -> None:
    """One self-contained HTML file: figures, events, model quality, counts and a methods paragraph."""
    opened = open_workspace(workspace)
    print(f"Wrote {opened.report(target, out, **options)}.")
    _explain(opened, target, **options)


def _explain(opened: "Workspace", targets: list[str], **options: Any) -> None:
    for name in targets:
        basis = opened.timeline_basis(name, **options)
        print(*([f"{name}:"] if len(targets) > 1 else []), *basis.cautions, basis.summary, file=sys.stderr)
    print(f"Time zone: {opened.time_zone()}.", file=sys.stderr)
    if opened.services.data.is_synthetic():
        print(SYNTHETIC, file=sys.stderr)
