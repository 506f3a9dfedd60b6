"""Coders' agreement, and the labels that need a ruling."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from stance_core.ui.context import cached
from stance_core.ui.label.model import follow_refit
from stance_core.ui.text import plain
from stance_core.vocabulary import Target
from stance_core.workspace import Workspace

_AT_A_TIME = 10


def show_coders(workspace: Workspace, target: Target, coder: str) -> None:
    if not (coders := cached(workspace.coders, target.name)).empty:
        st.dataframe(coders, hide_index=True)
    if (pairs := cached(workspace.agreement, target.name)).empty:
        st.info(
            "No post has labels from two coders. To measure agreement, have a second person enter their name "
            "in the sidebar and switch on Second opinion, or import their labels on the Data page."
        )
    else:
        columns = {
            "first": "coder",
            "second": "and coder",
            "overlap": "texts in common",
            "agreement": st.column_config.NumberColumn("agreeing", format="percent"),
            "kappa": st.column_config.NumberColumn("Cohen's kappa", format="%.2f"),
        }
        st.dataframe(pairs, hide_index=True, column_config=columns)
    disputed = cached(workspace.disagreements, target.name)
    if len(pairs) or len(disputed):
        st.subheader(f"Open disagreements: {len(disputed):,}", anchor=False)
        st.caption("No model learns from these posts until you rule on them. A ruling does not change kappa.")
        _ask_for_rulings(workspace, target, coder, disputed, lambda post: plain(post.labels))


def show_suspects(workspace: Workspace, target: Target, coder: str) -> None:
    follow_refit(workspace, target)
    if (suspects := cached(workspace.suspect_labels, target.name)).empty:
        st.info("The model doubts no label at present.")
        return
    st.subheader(f"Doubtful labels: {len(suspects):,}", anchor=False)
    st.caption(
        "A model that did not see these labels is sure of another stance. It is often wrong itself. "
        "Confirm or correct each by the guidelines: siding with the model flatters its score."
    )
    _ask_for_rulings(
        workspace,
        target,
        coder,
        suspects,
        lambda post: f"Labelled **{post.stance}**. The model says {post.predicted} ({post.certainty:.0%}).",
    )


def _ask_for_rulings(
    workspace: Workspace, target: Target, coder: str, posts: pd.DataFrame, describe: Callable[[Any], str]
) -> None:
    for post in posts.head(_AT_A_TIME).itertuples():
        with st.container(border=True):
            st.text(post.text)
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption(describe(post))
                for stance in target.classes:
                    ruling = [target.name, post.id, stance, coder]
                    st.button(stance.title(), f"rule {ruling}", on_click=workspace.settle, args=ruling)
    if len(posts) > _AT_A_TIME:
        st.caption(f"{len(posts) - _AT_A_TIME:,} more follow as you rule on these.")
