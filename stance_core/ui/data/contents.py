"""What the workspace holds, and removing an import or an author from it."""

import streamlit as st

from stance_core.ui.context import ask_for_target, cached
from stance_core.ui.data.outcome import finish, show_outcome, show_report
from stance_core.ui.failures import friendly_errors
from stance_core.ui.tables import show_table
from stance_core.ui.text import plain
from stance_core.ui.widgets import confirm_removal
from stance_core.workspace import Workspace

_DERIVED = "Models, predictions, experiments and caches made from them go too. This cannot be undone."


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
        if st.button("Remove this import", icon=":material/delete:"):
            warning = (
                f"The rows of **{plain(files[chosen])}** will be erased, with any labels that you gave to "
                f"its posts. Posts that another import also holds stay. {_DERIVED}"
            )
            confirm_removal("import", warning, lambda: finish(workspace.remove_import(chosen)))

    _show_coverage(workspace)
    _erase_author(workspace)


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


def _erase_author(workspace: Workspace) -> None:
    with st.expander("Erase an author"), st.form("erase author", border=False, enter_to_submit=False):
        st.caption(f"Erases their posts, retweets of those, and their edges. {_DERIVED}")
        author = st.text_input("Author's id or handle")
        if st.form_submit_button("Erase for good") and author.strip():
            with friendly_errors(), st.spinner("Erasing"):
                finish(workspace.remove_author(author))
