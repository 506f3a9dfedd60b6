"""`stance demo`, `train`, `predict` and `evaluate`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from stance_core.cli.common import (
    JsonOption,
    SettingsOption,
    TargetOption,
    WorkspaceOption,
    app,
    comma_list,
    key_values,
    open_workspace,
    point_to_scoring,
)
from stance_core.models.recipes import RECIPES
from stance_core.wording import SYNTHETIC, counted, outdated, scores

RecipeOption = Annotated[str, typer.Option(help=f"One of: {', '.join(RECIPES)}.")]


@app.command()
def demo(recipe: RecipeOption = "lexical", workspace: WorkspaceOption = None) -> None:
    """Load the synthetic, model-written New York study, and score it."""
    opened = open_workspace(workspace)
    opened.load_demo(recipe)
    names = ", ".join(target.name for target in opened.targets())
    print(f"The synthetic demo is in {opened.path}, scored with `{recipe}`. Targets: {names}.")


@app.command()
def train(
    target: TargetOption,
    source: Annotated[
        list[str] | None, typer.Option(help="A target to borrow labels from. Repeatable.")
    ] = None,
    recipe: RecipeOption = "auto",
    channels: Annotated[
        str | None, typer.Option(help="Such as text,friends. Default: all with data.")
    ] = None,
    seed: int = 0,
    settings: SettingsOption = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Train a target's model, with any number of labels or none."""
    opened = open_workspace(workspace)
    card = opened.train(target, source or (), recipe, comma_list(channels), seed, key_values(settings))
    if as_json:
        print(json.dumps(card))
        return
    labels = counted(card["labels"], "label")
    weights = ", ".join(f"{name} {weight:.2f}" for name, weight in card["channels"].items())
    print(f'Trained `{recipe}` for "{card["target"]}" on {labels}. Channel weights: {weights}.')
    print(
        f"Cross-validated {scores(card['quality'], 3)}."
        if card["quality"]
        else "Its quality is not measured."
    )
    for remark in card["remarks"]:
        print(remark)
    if opened.services.data.is_synthetic():
        print(SYNTHETIC)
    point_to_scoring(opened, target)


@app.command()
def predict(
    target: TargetOption,
    engine: Annotated[str, typer.Option(help="local, or ray for a cluster.")] = "local",
    workspace: WorkspaceOption = None,
) -> None:
    """Score the target's posts that its current model has not scored."""
    opened = open_workspace(workspace)
    if (card := opened.model_card(target)) and card["stale"]:
        print(f"{outdated(card)} Run `stance train` to catch up.", file=sys.stderr)
    scored = opened.predict(target, engine)
    print(f"Scored {counted(scored, 'post')}. The target has {opened.counts(target)['posts']:,}.")


@app.command()
def evaluate(
    file: Annotated[Path, typer.Argument(help="Labelled posts. They are not stored.")],
    target: TargetOption,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Measure the target's model on a held-out labelled file."""
    result = open_workspace(workspace).evaluate(file, target)
    print(json.dumps(result) if as_json else f"{scores(result, 3)}.")
    if seen := result["seen_in_training"]:
        print(f"{seen:,} of these posts share a text or an author with the training labels.", file=sys.stderr)
