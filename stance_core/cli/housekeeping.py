"""`stance export`, `stance remove`, `stance backup` and `stance restore`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from stance_core.cli.common import WorkspaceOption, app, open_workspace
from stance_core.wording import POSTS_IDENTIFY, counted

if TYPE_CHECKING:
    from stance_core.api.removal import Removal

export_app = typer.Typer(help="Write data to a file.", no_args_is_help=True)
remove_app = typer.Typer(help="Erase data, with all that was derived from it.", no_args_is_help=True)
app.add_typer(export_app, name="export")
app.add_typer(remove_app, name="remove")

Out = Annotated[Path, typer.Option(metavar="FILE", help="Ending in .csv, .jsonl, .parquet or .xlsx.")]
RealAuthors = Annotated[bool, typer.Option("--real-authors", help="Do not pseudonymise accounts.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")]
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
def export_labels(
    out: Out, target: OneTarget = None, real_authors: RealAuthors = False, workspace: WorkspaceOption = None
) -> None:
    """Write every coder's labels. `stance import labels` reads them back."""
    rows = open_workspace(workspace).export_labels(out, target, real_authors)
    print(f"Wrote {counted(rows, 'label')} to {out}.")


@remove_app.command("import")
def remove_import(
    number: Annotated[int, typer.Argument(metavar="ID", help="From `stance imports`.")],
    dry_run: DryRun = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Erase an import. Rows that another import also holds stay."""
    _print_removal(open_workspace(workspace).remove_import(number, dry_run), dry_run)


@remove_app.command("author")
def remove_author(author: str, dry_run: DryRun = False, workspace: WorkspaceOption = None) -> None:
    """Erase an author for good. Their posts and edges go, and retweets and quotations of them."""
    _print_removal(open_workspace(workspace).remove_author(author, dry_run), dry_run)


def _print_removal(removal: "Removal", dry_run: bool) -> None:
    print(f"This would remove {removal.listed or 'nothing'}." if dry_run else removal)


@app.command()
def readmit(author: str, workspace: WorkspaceOption = None) -> None:
    """Let later imports hold an erased author again."""
    open_workspace(workspace).readmit_author(author)
    print("Readmitted. Their posts return when you import a file that holds them.")


@app.command()
def backup(out: Annotated[Path, typer.Option(metavar="FILE.zip")], workspace: WorkspaceOption = None) -> None:
    """Write the workspace, with its models and real authors, to one file."""
    print(f"Wrote {open_workspace(workspace).backup(out)}.")


@app.command()
def restore(file: Path, workspace: WorkspaceOption = None) -> None:
    """Make a workspace from a backup, in a folder that holds no data yet."""
    from stance_core.workspace import Workspace

    print(f"Restored to {Workspace.restore(file, workspace).path}.")
