"""The options and the output that all commands share. Heavy imports stay inside the commands."""

import shlex
import sys
import time
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stance_core import progress
from stance_core.cli.overview import Overview
from stance_core.errors import InputError
from stance_core.wording import counted

if TYPE_CHECKING:
    import pandas as pd

    from stance_core.workspace import Workspace

app = typer.Typer(
    cls=Overview,
    help="Stance from text and networks, and daily opinion against a policy timeline.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

WorkspaceOption = Annotated[
    Path | None,
    typer.Option(
        "--workspace", metavar="DIR", help="Workspace folder. Default: STANCE_WORKSPACE, else the app's own."
    ),
]
TargetOption = Annotated[str, typer.Option("--target", help="The target's name.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
SettingsOption = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="KEY=VALUE", help="Change a recipe's setting, such as encoder=NAME. Repeatable."
    ),
]


def open_workspace(path: Path | None) -> "Workspace":
    from stance_core.workspace import Workspace

    return Workspace(path)


def print_table(table: "pd.DataFrame") -> None:
    print("(none)" if table.empty else table.to_string(index=False, float_format="{:.3f}".format, na_rep=""))


def point_to_scoring(opened: "Workspace", *targets: str) -> None:
    """Name the next step for each of these targets whose posts are not all scored, or all labelled."""
    for name in targets:
        counts = opened.counts(name)
        if counts["posts"] > max(counts["scored"], counts["labelled"]):
            step = f"stance {'predict' if opened.model_card(name) else 'train'} --target {shlex.quote(name)}"
            waiting = counted(counts["posts"] - counts["scored"], "post is", "posts are")
            print(f"{waiting} not scored. Next: {step}", file=sys.stderr)


def comma_list(text: str | None) -> list[str] | None:
    return None if text is None else [item.strip() for item in text.split(",") if item.strip()]


def key_values(pairs: list[str] | None, expected: str = "KEY=VALUE") -> dict[str, str]:
    if wrong := [pair for pair in pairs or () if "=" not in pair]:
        raise InputError(f'Expected {expected}; found "{wrong[0]}".')
    return dict(pair.split("=", 1) for pair in pairs or ())


def terminal_progress() -> progress.Listener:
    """Print a line to standard error every few seconds, so that quick commands stay silent."""
    pace, printed = progress.Pace(), time.monotonic()

    def show(stage: str, done: int, total: int) -> None:
        nonlocal printed
        line = pace.describe(stage, done, total)
        if time.monotonic() - printed > 3:
            print(line, file=sys.stderr)
            printed = time.monotonic()

    return show
