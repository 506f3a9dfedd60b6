"""`stance distill` and `stance agreement`."""

import json
from typing import Annotated

import typer

from stance_core.cli.common import (
    JsonOption,
    SettingsOption,
    TargetOption,
    WorkspaceOption,
    app,
    key_values,
    open_workspace,
    point_to_scoring,
    print_table,
)
from stance_core.wording import SYNTHETIC


@app.command()
def distill(
    target: TargetOption,
    recipe: Annotated[
        str | None,
        typer.Option(help="auto, lexical or frozen-bert. Default: the current model's, else auto."),
    ] = None,
    source: Annotated[list[str] | None, typer.Option(help="A target with stance labels. Repeatable.")] = None,
    sentiment: Annotated[
        str | None, typer.Option(help="frozen-bert: a target that is a sentiment set.")
    ] = None,
    teacher: Annotated[
        str | None,
        typer.Option(help="frozen-bert: keep the model first taught by self, stance or sentiment."),
    ] = None,
    seed: int | None = None,
    settings: SettingsOption = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Let a target's model learn from its unlabelled posts too."""
    import pandas as pd

    opened = open_workspace(workspace)
    report = opened.distill(target, recipe, source, sentiment, teacher, seed, key_values(settings))
    if as_json:
        print(json.dumps(report))
        return
    print(report["verdict"])
    for rows in (report["table"], report["iterations"]):
        if rows:
            print()
            print_table(pd.DataFrame(rows))
    point_to_scoring(opened, target)
    if opened.services.data.is_synthetic():
        print(SYNTHETIC)


@app.command()
def agreement(target: TargetOption, workspace: WorkspaceOption = None) -> None:
    """Show each coder's labels, and Cohen's kappa for each two."""
    opened = open_workspace(workspace)
    print_table(opened.services.labels.coders(target))
    print()
    print_table(opened.agreement(target))
    print(f"\nOpen disagreements: {len(opened.disagreements(target)):,}.")
