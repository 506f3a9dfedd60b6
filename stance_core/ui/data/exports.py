"""Downloading posts and labels."""

import streamlit as st

from stance_core.ui.context import cached
from stance_core.ui.downloads import download_file
from stance_core.wording import POSTS_IDENTIFY
from stance_core.workspace import Workspace

_REAL_AUTHORS = "The file will link real accounts to political stances. Share it with care."
_FORMATS = {"csv": "CSV", "xlsx": "Excel", "jsonl": "JSON lines", "parquet": "Parquet"}


def export_data(workspace: Workspace) -> None:
    if not cached(workspace.contents)["posts"]:
        st.info("There is nothing to export yet. Add files in the Import tab.")
        return
    st.caption("Posts come with their labels and predictions. Labels come with who gave them, and when.")
    left, right = st.columns(2)
    names = [target.name for target in workspace.targets()]
    target = left.selectbox("Target", names, None, placeholder="All posts, of every target")
    ending = right.radio("Format", list(_FORMATS), format_func=_FORMATS.__getitem__, horizontal=True)
    real = st.checkbox("Export real authors", key=f"real authors {workspace.path}")
    st.caption(_REAL_AUTHORS if real else POSTS_IDENTIFY)
    with st.container(horizontal=True):
        download_file(
            workspace, "Posts", f"posts.{ending}", lambda out: workspace.export_posts(out, target, real)
        )
        download_file(
            workspace, "Labels", f"labels.{ending}", lambda out: workspace.export_labels(out, target, real)
        )
