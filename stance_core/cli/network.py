"""`stance communities` and `stance export graph`."""

from pathlib import Path
from typing import Annotated

import typer

from stance_core.cli.common import JsonOption, WorkspaceOption, app, key_values, open_workspace, print_table
from stance_core.cli.housekeeping import RealAuthors, export_app
from stance_core.network.names import ALL_RELATIONS
from stance_core.wording import EDGES_IDENTIFY, counted


@app.command()
def communities(
    target: Annotated[
        str | None, typer.Option(help="Count the authors by their stance on this target.")
    ] = None,
    rename: Annotated[
        list[str] | None,
        typer.Option(metavar="NUMBER=NAME", help="Name a community, as in 2=Teachers. 2= resets it."),
    ] = None,
    as_json: JsonOption = False,
    workspace: WorkspaceOption = None,
) -> None:
    """List the communities, with their size, top accounts and distinctive words."""
    opened = open_workspace(workspace)
    for number, name in key_values(rename, "NUMBER=NAME").items():
        opened.rename_community(f"Community {number.removeprefix('Community').strip()}", name)
    profiles = opened.community_profiles(target)
    if target is None:
        profiles = profiles.drop(columns=["favor", "against", "none", "unknown"])
    if as_json:
        print(profiles.to_json(orient="records"))
        return
    lists = {"top_accounts": "Top accounts", "words": "Distinctive words"}
    print_table(profiles.drop(columns=[*lists, "possible_words"]))
    for profile in profiles.to_dict("records"):
        said = [f"  {title}: {', '.join(profile[name])}" for name, title in lists.items() if profile[name]]
        print(f"\n{profile['name']}", *said, sep="\n")


@export_app.command("graph")
def export_graph(
    out: Annotated[Path, typer.Option(metavar="FILE", help="Ending in .gexf or .graphml.")],
    relation: Annotated[str, typer.Option(help="One relation, such as follows.")] = ALL_RELATIONS,
    real_authors: RealAuthors = False,
    workspace: WorkspaceOption = None,
) -> None:
    """Write the edges, with each account's community and stances."""
    edges = open_workspace(workspace).export_graph(out, relation, real_authors)
    print(f"Wrote {counted(edges, 'edge')} to {out}.")
    if not real_authors:
        print(EDGES_IDENTIFY)
