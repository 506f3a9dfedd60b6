"""Erasing an import or an author: the user first sees what will go."""

from collections.abc import Callable

import streamlit as st

from stance_core.api.removal import Removal
from stance_core.ui.data.outcome import finish
from stance_core.ui.failures import friendly_errors
from stance_core.ui.text import plain
from stance_core.ui.widgets import confirm_removal, row
from stance_core.workspace import Workspace


def confirm_erasure(what: str, name: str, erase: Callable[[bool], Removal], remark: str) -> None:
    """`erase` takes whether it is a dry run."""
    with friendly_errors():
        with st.spinner("Finding what would go"):
            listed = erase(True).listed or "no row"
        warning = f"Removing **{plain(name)}** erases **{listed}**. {remark} This cannot be undone."
        confirm_removal(what, warning, lambda: finish(erase(False)))


def erase_author(workspace: Workspace) -> None:
    with st.expander("Erase an author"), st.form("erase author", border=False):
        st.caption(
            "Erases their posts, retweets and quotations of those, their edges, and the models that learned "
            "from them. Later imports leave the author out until you readmit them."
        )
        author = st.text_input("Author's id or handle").strip()
        with row():
            erase, readmit = st.form_submit_button("See what would go"), st.form_submit_button("Readmit")
        if readmit and author:
            with friendly_errors():
                workspace.readmit_author(author)
                finish("Readmitted. Their posts return when you import a file that holds them.")
    if erase and author:
        remark = "Other people's posts that mention them stay."
        confirm_erasure("author", author, lambda dry_run: workspace.remove_author(author, dry_run), remark)
