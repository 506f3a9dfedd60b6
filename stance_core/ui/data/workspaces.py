"""Switching, creating, backing up, restoring and deleting workspaces."""

import shutil
from pathlib import Path

import streamlit as st

from stance_core.locations import new_workspace
from stance_core.store.scratch import scratch
from stance_core.ui.context import known_workspaces, remember
from stance_core.ui.data.common import download, finish
from stance_core.ui.frame import friendly_errors
from stance_core.ui.text import plain
from stance_core.workspace import Workspace


def manage_workspaces(workspace: Workspace) -> None:
    st.caption("A workspace is one study: a folder with its posts, labels, models and predictions.")
    left, right = st.columns(2, gap="large")
    with left:
        known = known_workspaces()
        current = list(known.values()).index(workspace.path)
        chosen = st.selectbox("Open workspace", list(known), current, key=f"open {workspace.path}")
        if known[chosen] != workspace.path:
            with friendly_errors():
                _switch(Workspace(known[chosen]).path, f"Opened {chosen}.")
        st.caption(plain(workspace.path))
        with st.container(horizontal=True):
            download(workspace, "Back up", "stance-backup.zip", workspace.backup)
            if st.button("Delete", icon=":material/delete:"):
                _confirm_deletion(workspace)
        st.caption("A backup holds everything but the caches, real authors included.")
    with right, st.form("new workspace"):
        name = st.text_input("Name of a new workspace")
        backup = st.file_uploader("Restore it from a backup (optional)", type="zip")
        if st.form_submit_button("Create and open"):
            with friendly_errors(), scratch(workspace.path) as folder:
                destination = new_workspace(name)
                if backup:
                    with (folder / "backup.zip").open("wb") as out:
                        shutil.copyfileobj(backup, out)
                    Workspace.restore(folder / "backup.zip", destination)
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
