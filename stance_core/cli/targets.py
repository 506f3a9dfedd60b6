"""`stance target`."""

from typing import Annotated, Any

import typer
from typer import Option

from stance_core.cli.common import WorkspaceOption, app, open_workspace, print_table
from stance_core.cli.options import with_options

target_app = typer.Typer(help="List, create, change and remove targets.", no_args_is_help=True)
app.add_typer(target_app, name="target")


def target_fields(
    description: Annotated[
        str | None, Option(help='The words that complete "The author supports ...".')
    ] = None,
    keywords: Annotated[
        list[str] | None,
        Option(metavar="A,B*", help="A post must hold one of these. Repeat for groups that must all match."),
    ] = None,
    languages: Annotated[str | None, Option(metavar="en,es", help="Only posts in these languages.")] = None,
    two_classes: Annotated[
        bool | None, Option("--two-classes/--three-classes", help="Without or with none.")
    ] = None,
    takes_unassigned: Annotated[
        bool | None, Option("--unassigned/--no-unassigned", help="Take the posts imported under no target.")
    ] = None,
    takes_imported: Annotated[
        bool | None,
        Option("--imported/--no-imported", help="Take all posts imported under it, keywords or not."),
    ] = None,
) -> None:
    """What a target is about, and which posts it takes."""


@target_app.command("list")
def list_targets(workspace: WorkspaceOption = None) -> None:
    """List the targets, with their posts and labels."""
    print_table(open_workspace(workspace).services.targets.target_table())


@target_app.command("add")
@with_options(target_fields)
def add_target(name: str, workspace: WorkspaceOption = None, **fields: Any) -> None:
    """Create a target. Without keywords it takes the posts imported under no target."""
    opened = open_workspace(workspace)
    opened.add_target(name, **fields)
    print_table(opened.services.targets.target_table())


@target_app.command("edit")
@with_options(target_fields)
def edit_target(
    name: str,
    new_name: Annotated[str | None, Option("--name", help="Rename it.")] = None,
    workspace: WorkspaceOption = None,
    **fields: Any,
) -> None:
    """Change a target. Its first keywords narrow it. An empty value clears a field."""
    opened = open_workspace(workspace)
    opened.edit_target(name, name=new_name, **fields)
    print_table(opened.services.targets.target_table())


@target_app.command("remove")
def remove_target(name: str, workspace: WorkspaceOption = None) -> None:
    """Remove a target with its labels, model and predictions. Its posts stay."""
    opened = open_workspace(workspace)
    opened.remove_target(name)
    print_table(opened.services.targets.target_table())
