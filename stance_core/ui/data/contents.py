"""What the workspace holds, and removing an import or an author from it."""

from functools import partial

import streamlit as st

from stance_core.ui.context import ask_for_target, cached
from stance_core.ui.data.erasing import confirm_erasure, erase_author
from stance_core.ui.data.outcome import show_outcome, show_report
from stance_core.ui.data.plan import ask_sample
from stance_core.ui.failures import guarded
from stance_core.ui.tables import show_table
from stance_core.ui.text import plain
from stance_core.workspace import Workspace


def show_contents(workspace: Workspace) -> None:
    contents = cached(workspace.contents)
    names = ("posts", "authors", "labels", "edges", "events")
    with st.container():
        if any(contents.values()):
            for column, name in zip(st.columns(len(names)), names, strict=True):
                column.metric(name.title(), f"{contents[name]:,}")
        if contents["posts"] and not workspace.targets() and st.session_state.get("tab") != "Targets":
            ask_for_target()

    show_outcome()


def show_imports(workspace: Workspace) -> None:
    imports = cached(workspace.imports)
    if imports.empty:
        st.info("Nothing has been imported yet. Add files in the Import tab.")
        return
    show_table(
        imports[::-1],
        id=("Import", "{}"),
        name=("File", plain),
        kind=("Holds", "{}"),
        format=("Format", plain),
        rows=("Rows", "{:,}"),
        added=("Added", "{:,}"),
        skipped=("Skipped", "{:,}"),
        imported_at=("When (UTC)", "{:%d %b %Y, %H:%M}"),
    )

    files = dict(zip(imports["id"].tolist()[::-1], imports["name"][::-1], strict=True))
    with st.container(border=True):
        chosen = st.selectbox("Report of", files, format_func=lambda number: f"{files[number]} ({number})")
        show_report(workspace, workspace.services.data.import_report(chosen), "chosen")
        if (about := imports.set_index("id").loc[chosen])["has_labels"]:
            sample, key = (
                imports.set_index("id")["sample"].dropna().get(chosen),
                f"sample {workspace.path} {chosen}",
            )
            ask_sample(key, sample, guarded(lambda: workspace.set_sample(chosen, st.session_state[key])))
        if st.button("Remove this import", icon=":material/delete:"):
            remark = "Rows that another import also holds stay."
            confirm_erasure("import", about["name"], partial(workspace.remove_import, chosen), remark)

    _show_coverage(workspace)
    erase_author(workspace)


def _show_coverage(workspace: Workspace) -> None:
    st.subheader("Networks", anchor=False)
    coverage = cached(workspace.coverage)
    if coverage.empty:
        st.caption("No edges yet. Import a file of edges, or posts whose authors retweet or mention others.")
        return
    st.caption("A network helps only with the authors that it reaches.")
    show_table(
        coverage,
        relation=("Relation", "{}"),
        edges=("Edges", "{:,}"),
        authors=("Authors reached", "{:,}"),
        share=("Share of authors", "{:.0%}"),
    )
