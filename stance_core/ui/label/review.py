"""Coders' agreement, and the labels that need a ruling."""

from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from stance_core.ui.context import cached
from stance_core.ui.failures import guarded
from stance_core.ui.label.model import follow_refit
from stance_core.ui.tables import show_table
from stance_core.ui.text import marked, plain
from stance_core.ui.widgets import row
from stance_core.vocabulary import Target
from stance_core.workspace import Workspace

_AT_A_TIME = 10


def show_coders(workspace: Workspace, target: Target, coder: str) -> None:
    if not (coders := cached(workspace.services.labels.coders, target.name)).empty:
        counts = {stance: (marked(stance), "{:,}") for stance in target.classes}
        show_table(coders, coder=("Coder", plain), texts=("Texts", "{:,}"), **counts)
    if (pairs := cached(workspace.agreement, target.name)).empty:
        st.info(
            "No post has labels from two coders. To measure agreement, have a second person enter their name "
            "in the sidebar and choose Second opinion, or import their labels on the Data page."
        )
    else:
        show_table(
            pairs,
            first=("Coder", plain),
            second=("And coder", plain),
            overlap=("Texts in common", "{:,}"),
            agreement=("Agreeing", "{:.0%}"),
            kappa=("Cohen's kappa", "{:.2f}"),
        )
    disputed = cached(workspace.disagreements, target.name)
    if len(pairs) or len(disputed):
        st.subheader(f"Open disagreements: {len(disputed):,}", anchor=False)
        st.caption("No model learns from these posts until you rule on them. A ruling does not change kappa.")
        _ask_for_rulings(workspace, target, coder, disputed, lambda post: plain(post.labels))


def show_suspects(workspace: Workspace, target: Target, coder: str) -> None:
    follow_refit(workspace, target)
    suspects = cached(workspace.services.labels.suspect_labels, target.name)
    if suspects.empty:
        st.info("No label is in doubt. Any that the model firmly disputes will come up here.")
    else:
        st.subheader(f"Doubtful labels: {len(suspects):,}", anchor=False)
        st.caption(
            "A model that did not see these labels is sure of another stance. It is often wrong itself. "
            "Confirm or correct each by the guidelines: siding with the model flatters its score."
        )
    _ask_for_rulings(workspace, target, coder, suspects, _describe_doubt)


def _describe_doubt(post: Any) -> str:
    return f"Labelled {marked(post.stance)}. The model: {marked(post.predicted)}, {post.certainty:.0%}."


def _ask_for_rulings(
    workspace: Workspace, target: Target, coder: str, posts: pd.DataFrame, describe: Callable[[Any], str]
) -> None:
    ruled = st.session_state.setdefault(f"rulings {(workspace.path, target.id)}", [])

    def rule(post_id: str, stance: str) -> None:
        workspace.settle(target.name, post_id, stance, coder)
        ruled.append(post_id)

    def undo() -> None:
        if ruled:
            workspace.services.labels.unsettle(target.name, ruled.pop())

    if ruled or len(posts):
        st.button("Undo the last ruling", on_click=guarded(undo), disabled=not ruled)
    for post in posts.head(_AT_A_TIME).itertuples():
        with st.container(border=True):
            st.text(post.text)
            with row():
                st.caption(describe(post))
                for stance in target.classes:
                    key = f"stance-{stance} {post.id}"
                    st.button(stance.title(), key, on_click=guarded(rule), args=[post.id, stance])
    if len(posts) > _AT_A_TIME:
        st.caption(f"{len(posts) - _AT_A_TIME:,} more follow as you rule on these.")
