"""`stance target`."""

from typing import Annotated

import typer

from stance_core.cli.common import WorkspaceOption, app, given_options, open_workspace, print_table

target_app = typer.Typer(help="List, create, change and remove targets.", no_args_is_help=True)
app.add_typer(target_app, name="target")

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


@target_app.command("list")
def list_targets(workspace: WorkspaceOption = None) -> None:
    """List the targets, with their posts and labels."""
    print_table(open_workspace(workspace).services.targets.target_table())


@target_app.command("add")
def add_target(
    context: typer.Context,
    name: str,
    description: Description = None,
    keywords: Keywords = None,
    languages: Languages = None,
    two_classes: TwoClasses = None,
    takes_unassigned: Unassigned = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Create a target. Without keywords it takes the posts imported under no target."""
    opened = open_workspace(workspace)
    opened.add_target(name, **given_options(context, "name", "workspace"))
    print_table(opened.services.targets.target_table())


@target_app.command("edit")
def edit_target(
    context: typer.Context,
    name: str,
    new_name: Annotated[str | None, typer.Option("--name", help="Rename it.")] = None,
    description: Description = None,
    keywords: Keywords = None,
    languages: Languages = None,
    two_classes: TwoClasses = None,
    takes_unassigned: Unassigned = None,
    workspace: WorkspaceOption = None,
) -> None:
    """Change a target. An empty value clears a field."""
    opened = open_workspace(workspace)
    opened.edit_target(name, name=new_name, **given_options(context, "name", "new_name", "workspace"))
    print_table(opened.services.targets.target_table())


@target_app.command("remove")
def remove_target(name: str, workspace: WorkspaceOption = None) -> None:
    """Remove a target with its labels, model and predictions. Its posts stay."""
    opened = open_workspace(workspace)
    opened.remove_target(name)
    print_table(opened.services.targets.target_table())
