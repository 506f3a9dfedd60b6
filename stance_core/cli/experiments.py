"""`stance experiment`, `experiments`, `results` and `delete-experiment`."""

import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from stance_core.cli.common import (
    SettingsOption,
    WorkspaceOption,
    app,
    comma_list,
    key_values,
    open_workspace,
    print_table,
)
from stance_core.errors import InputError, NotReadyError, check_ending
from stance_core.evaluation.grid import SEEDS, SOURCE_POSTS, whole_numbers
from stance_core.models.recipes import RECIPES


def _table_file(out: Path | None) -> Path | None:
    if out:
        check_ending(out, (".csv", ".tex"))
    return out


OutOption = Annotated[
    Path | None, typer.Option(metavar="FILE", callback=_table_file, help="Also write it: .csv or .tex.")
]


@app.command()
def experiment(
    target: Annotated[
        list[str] | None, typer.Option(help="A destination. Repeatable. Default: every labelled target.")
    ] = None,
    source: Annotated[
        list[str] | None, typer.Option(help="A source. Repeatable. Default: every labelled target.")
    ] = None,
    no_source: Annotated[bool, typer.Option("--no-source", help="Learn from the shots alone.")] = False,
    shots: Annotated[
        str | None, typer.Option(help="Such as 0,100,400. Default: the paper's, as far as the labels reach.")
    ] = None,
    seeds: str = ",".join(map(str, SEEDS)),
    recipe: Annotated[
        list[str] | None,
        typer.Option(help=f"Repeatable, or with commas: {', '.join(RECIPES)}. Default: auto."),
    ] = None,
    settings: SettingsOption = None,
    source_posts: Annotated[int, typer.Option(help="The most posts that a source lends.")] = SOURCE_POSTS,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Only check the grid and estimate its time.")
    ] = False,
    out: OutOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Compare recipes across targets, shots and seeds. The same command continues an interrupted one."""
    if source and no_source:
        raise InputError("Give --source or --no-source, not both.")
    opened = open_workspace(workspace)
    forecast = opened.services.experiments.plan_experiment(
        target,
        () if no_source else source,
        None if shots is None else whole_numbers(shots, "Shots"),
        whole_numbers(seeds, "Seeds"),
        comma_list(",".join(recipe or ["auto"])) or (),
        key_values(settings),
        source_posts,
    )
    print(forecast, *forecast.notes, sep="\n", file=sys.stdout if dry_run else sys.stderr)
    if not dry_run:
        number = opened.experiment(**asdict(forecast.grid))
        print(f"Stored as experiment {number}.", file=sys.stderr)
        results([number], out=out, workspace=workspace)


@app.command()
def experiments(workspace: WorkspaceOption = None) -> None:
    """List the stored experiments."""
    print_table(open_workspace(workspace).experiments())


@app.command()
def results(
    ids: Annotated[list[int], typer.Argument(help="One experiment, or several to compare.")],
    shots: Annotated[int | None, typer.Option(help="Only the runs with this many.")] = None,
    measure: Annotated[str, typer.Option(help="macro_f1, f1_favor, f1_against or f1_none.")] = "macro_f1",
    ablate: Annotated[str | None, typer.Option(metavar="RECIPE", help="Show its ablation table.")] = None,
    fusion: Annotated[str, typer.Option(help="For --ablate: vote, mean, concatenation or learned.")] = "vote",
    out: OutOption = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Show an experiment's scores by model, pair and shots."""
    from stance_core.evaluation.bootstrap import channel_gains, describe_gains
    from stance_core.evaluation.tables import Table

    opened = open_workspace(workspace)
    stored = opened.results(*ids)
    found = stored.where(shots=shots)
    if not found.runs:
        raise NotReadyError(f"No finished run fits. Shots that were run: {stored.shots or 'none'}.")
    if ablate:
        runs = found.of_recipe(ablate)
        found, most = runs.ablations(fusion), runs.shots[-1]
        if gains := channel_gains(runs.where(shots=most), fusion):
            print(f"Added to the text, at {most} shots. {describe_gains(gains)}")
    table = Table.of(found, measure, opened.services.data.is_synthetic())
    print_table(table.text())
    print(table.caption)
    if out:
        table.write(out)


@app.command()
def delete_experiment(
    experiment_id: Annotated[int, typer.Argument(metavar="ID")], workspace: WorkspaceOption = None
) -> None:
    """Delete an experiment and its runs."""
    open_workspace(workspace).delete_experiment(experiment_id)
    print(f"Deleted experiment {experiment_id}.")
