"""`stance export`, `stance remove`, `stance backup` and `stance restore`."""

from pathlib import Path
from typing import Annotated

import typer

from stance_core.cli.common import WorkspaceOption, app, open_workspace
from stance_core.wording import POSTS_IDENTIFY, counted

export_app = typer.Typer(help="Write data to a file.", no_args_is_help=True)
remove_app = typer.Typer(help="Erase data, with all that was derived from it.", no_args_is_help=True)
app.add_typer(export_app, name="export")
app.add_typer(remove_app, name="remove")

Out = Annotated[Path, typer.Option(metavar="FILE", help="Ending in .csv, .jsonl, .parquet or .xlsx.")]
RealAuthors = Annotated[bool, typer.Option("--real-authors", help="Do not pseudonymise accounts.")]
OneTarget = Annotated[str | None, typer.Option("--target", help="Default: every target.")]


@export_app.command("posts")
def export_posts(
    out: Out, target: OneTarget = None, real_authors: RealAuthors = False, workspace: WorkspaceOption = None
) -> None:
    """Write posts with their labels and predictions. There is one row per post and target."""
    rows = open_workspace(workspace).export_posts(out, target, real_authors)
    print(f"Wrote {counted(rows, 'row')} to {out}.")
    if not real_authors:
        print(POSTS_IDENTIFY)


@export_app.command("labels")
def export_labels(out: Out, target: OneTarget = None, workspace: WorkspaceOption = None) -> None:
    """Write every coder's labels. `stance import labels` reads them back."""
    print(f"Wrote {counted(open_workspace(workspace).export_labels(out, target), 'label')} to {out}.")


@remove_app.command("import")
def remove_import(
    number: Annotated[int, typer.Argument(metavar="ID", help="From `stance imports`.")],
    workspace: WorkspaceOption = None,
) -> None:
    """Erase an import. Posts that another import also holds stay."""
    print(open_workspace(workspace).remove_import(number))


@remove_app.command("author")
def remove_author(author: str, workspace: WorkspaceOption = None) -> None:
    """Erase an author's posts and edges. Retweets of those posts go too."""
    print(open_workspace(workspace).remove_author(author))


@app.command()
def backup(out: Annotated[Path, typer.Option(metavar="FILE.zip")], workspace: WorkspaceOption = None) -> None:
    """Write the workspace, with its models and real authors, to one file."""
    print(f"Wrote {open_workspace(workspace).backup(out)}.")


@app.command()
def restore(file: Path, workspace: WorkspaceOption = None) -> None:
    """Make a workspace from a backup, in a folder that holds no data yet."""
    from stance_core.workspace import Workspace

    print(f"Restored to {Workspace.restore(file, workspace).path}.")
