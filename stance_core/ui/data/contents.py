"""What the workspace holds, and removing an import or an author from it."""

import streamlit as st

from stance_core.ui.context import cached
from stance_core.ui.data.common import finish, show_outcome, show_report
from stance_core.ui.frame import friendly_errors
from stance_core.ui.text import plain
from stance_core.workspace import Workspace

_DERIVED = "Models, predictions, experiments and caches made from them go too. This cannot be undone."


def show_contents(workspace: Workspace) -> None:
    contents = cached(workspace.contents)
    names = ("posts", "authors", "labels", "edges", "events")
    with st.container():
        if any(contents.values()):
            for column, name in zip(st.columns(len(names)), names, strict=True):
                column.metric(name.title(), f"{contents[name]:,}")
        if contents["without_target"]:
            st.info(
                f"{contents['without_target']:,} posts are under no target, so nothing reads them yet. "
                "In the Targets tab, let a target take them all, or those that match keywords."
            )
    show_outcome()


def show_imports(workspace: Workspace) -> None:
    imports = cached(workspace.imports)
    if imports.empty:
        st.info("Nothing has been imported yet. Add files in the Import tab.")
        return
    counts = {
        name: st.column_config.NumberColumn(name.title(), format="localized")
        for name in ("rows", "added", "skipped")
    }
    names = {"id": "Import", "kind": "Holds", "name": "File", "format": "Format", "imported_at": "When (UTC)"}
    st.dataframe(imports[::-1], hide_index=True, column_config=names | counts)

    files = dict(zip(imports["id"].tolist()[::-1], imports["name"][::-1], strict=True))
    with st.container(border=True):
        chosen = st.selectbox(
            "Report of", list(files), format_func=lambda number: f"{files[number]} ({number})"
        )
        show_report(workspace, workspace.import_report(chosen), "chosen")
        if st.button("Remove this import", icon=":material/delete:"):
            _confirm_removal(workspace, chosen, files[chosen])

    _show_coverage(workspace)
    _erase_author(workspace)


@st.dialog("Remove this import?")
def _confirm_removal(workspace: Workspace, import_id: int, name: str) -> None:
    st.markdown(
        f"The rows of **{plain(name)}** will be erased, with any labels that you gave to its posts. "
        f"Posts that another import also holds stay. {_DERIVED}"
    )
    if st.button("Remove for good", type="primary"):
        with friendly_errors(), st.spinner("Erasing"):
            finish(workspace.remove_import(import_id))


def _show_coverage(workspace: Workspace) -> None:
    st.subheader("Networks", anchor=False)
    coverage = cached(workspace.coverage)
    if coverage.empty:
        st.caption("No edges yet. Import a file of edges, or posts whose authors retweet or mention others.")
        return
    st.caption("A network helps only with the authors that it reaches.")
    st.dataframe(
        coverage,
        hide_index=True,
        column_config={
            "relation": "Relation",
            "edges": st.column_config.NumberColumn("Edges", format="localized"),
            "authors": st.column_config.NumberColumn("Authors reached", format="localized"),
            "share": st.column_config.ProgressColumn(
                "Share of authors", format="percent", min_value=0, max_value=1
            ),
        },
    )


def _erase_author(workspace: Workspace) -> None:
    with st.expander("Erase an author"), st.form("erase author", border=False, enter_to_submit=False):
        st.caption(f"Erases their posts, retweets of those, and their edges. {_DERIVED}")
        author = st.text_input("Author's id or handle")
        if st.form_submit_button("Erase for good") and author.strip():
            with friendly_errors(), st.spinner("Erasing"):
                finish(workspace.remove_author(author))
