"""Switching, creating, backing up, restoring and deleting workspaces."""

from pathlib import Path

import streamlit as st

from stance_core.locations import known_workspaces, new_workspace
from stance_core.ui.context import remember
from stance_core.ui.data.outcome import finish
from stance_core.ui.downloads import download_file
from stance_core.ui.failures import friendly_errors
from stance_core.ui.text import plain
from stance_core.workspace import Workspace


def manage_workspaces(workspace: Workspace) -> None:
    st.caption("A workspace is one study: a folder with its posts, labels, models and predictions.")
    left, right = st.columns(2, gap="large")
    with left:
        switch = " Switch to another in the sidebar." if len(known_workspaces()) > 1 else ""
        st.markdown(f"**{plain(workspace.path.name)}** is open.{switch}")
        st.caption(plain(workspace.path))
        with st.container(horizontal=True):
            download_file(workspace, "Back up", "stance-backup.zip", workspace.backup)
            if st.button("Delete", icon=":material/delete:"):
                _confirm_deletion(workspace)
        st.caption("A backup holds everything but the caches, real authors included.")
    with right:
        offer_new_workspace()


def offer_new_workspace() -> None:
    with st.form("new workspace", clear_on_submit=True):
        name = st.text_input("Name of a new workspace")
        backup = st.file_uploader("Restore it from a backup (optional)", type="zip")
        if st.form_submit_button("Create and open"):
            with friendly_errors():
                destination = new_workspace(name)
                if backup:
                    Workspace.restore(backup, destination)
                _switch(Workspace(destination).path, f"Opened the new workspace {destination.name}.")


def _switch(path: Path, message: str) -> None:
    remember("workspace", next(name for name, known in known_workspaces().items() if known == path))
    finish(message)


@st.dialog("Delete this workspace?")
def _confirm_deletion(workspace: Workspace) -> None:
    name = workspace.path.name
    st.markdown(f"All posts, labels and models in **{plain(name)}** will be erased for good.")
    with st.form("delete workspace", border=False):
        typed = st.text_input("Type its name to confirm")
        if st.form_submit_button("Delete for good", type="primary"):
            if typed.strip() != name:
                st.error("That is not its name.")
                return
            with friendly_errors():
                workspace.delete()
                st.cache_resource.clear()
                _switch(next(iter(known_workspaces().values())), f"Deleted {name}.")
