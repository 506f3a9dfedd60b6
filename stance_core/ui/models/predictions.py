"""Browsing, downloading and trying out predictions."""

import pandas as pd
import streamlit as st

from stance_core.api.predictions import ORDERS
from stance_core.ui.context import cached
from stance_core.ui.data.common import download
from stance_core.ui.frame import friendly_errors
from stance_core.vocabulary import PROBABILITIES, Target
from stance_core.wording import POSTS_IDENTIFY
from stance_core.workspace import Workspace

SHOWN = 200
_LEANING = "A channel leans from -1 (against) to +1 (favor). An empty cell means that it abstained."


def browse_predictions(workspace: Workspace, target: Target) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        stances = st.pills("Predicted", target.classes, selection_mode="multi") or target.classes
        containing = st.text_input("Text contains, or author is")
        order = st.selectbox("Order", list(ORDERS), width=160)
        disagreeing = st.checkbox("Differs from its label")
    rows = cached(workspace.predictions, target.name, stances, containing, disagreeing, order, SHOWN)
    if rows.empty:
        st.info("No scored post matches.")
        return
    _table(rows.drop(columns="id").rename(columns={"stance": "label"}), target)
    st.caption(f"The first {len(rows):,} that match. {_LEANING}")
    with st.container(horizontal=True, vertical_alignment="center"):
        download(workspace, "Download all", "posts.csv", lambda out: workspace.export_posts(out, target.name))
        st.caption(POSTS_IDENTIFY)


def try_a_post(workspace: Workspace, target: Target) -> None:
    with st.form("try a post", border=False):
        text = st.text_area("A post", max_chars=5000, placeholder="Type or paste a post. It is not stored.")
        author = st.text_input("Its author (optional: lets the network channels speak)")
        asked = st.form_submit_button("Predict")
    if asked and text.strip():
        with friendly_errors(), st.spinner("Reading"):
            row = workspace.try_post(target.name, text, author.strip() or None)
            st.write(f"Predicted: **{row['predicted'][0]}**")
            _table(row.drop(columns="predicted"), target)
            st.caption(_LEANING)


def _table(rows: pd.DataFrame, target: Target) -> None:
    shares = [f"p_{stance}" for stance in target.classes]
    leanings = [column for column in rows if column.endswith(" leans")]
    first = [column for column in ("text", "predicted", "label", *shares, *leanings) if column in rows]
    st.dataframe(
        rows,
        hide_index=True,
        column_order=[*first, *rows.columns.difference([*first, *PROBABILITIES])],
        column_config={
            "text": st.column_config.TextColumn(width="large"),
            **{name: st.column_config.NumberColumn(name[2:], format="%.2f") for name in shares},
            **{name: st.column_config.NumberColumn(format="%+.2f") for name in leanings},
        },
        row_height=84,
        placeholder="",
    )
