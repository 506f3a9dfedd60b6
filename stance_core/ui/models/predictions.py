"""Browsing, downloading and trying out predictions."""

import pandas as pd
import streamlit as st

from stance_core.api.predictions import ORDERS
from stance_core.ui.context import cached
from stance_core.ui.downloads import download_file
from stance_core.ui.failures import friendly_errors
from stance_core.ui.tables import DATE, LABEL, PREDICTED, Column, show_posts, show_table
from stance_core.ui.text import marked
from stance_core.ui.widgets import input_row, row
from stance_core.vocabulary import Target
from stance_core.wording import POSTS_IDENTIFY
from stance_core.workspace import Workspace

SHOWN = 200
_COLUMNS: dict[str, Column] = {
    "predicted": PREDICTED,
    "chances": ("Chances", str),
    "leanings": ("Channels", str),
}
_LEANING = "A channel leans from -1 (against) to +1 (favor). One that abstains is not listed."


def browse_predictions(workspace: Workspace, target: Target) -> None:
    with input_row():
        stances = st.pills("Predicted", target.classes, selection_mode="multi", format_func=marked)
        containing = st.text_input("Text contains, or author is")
        order = st.selectbox("Order", list(ORDERS), width=160)
        disagreeing = st.checkbox("Differs from its label")
    wanted = stances or target.classes, containing, disagreeing, order
    rows = cached(workspace.predictions, target.name, *wanted, SHOWN)
    if rows.empty:
        st.info("No scored post matches.")
        return
    notes = {"author": "{}", "created_at": DATE}
    show_posts(_described(rows, target), f"predictions {target.id} {wanted}", notes, stance=LABEL, **_COLUMNS)
    st.caption(f"The first {SHOWN} that match. {_LEANING}" if len(rows) == SHOWN else _LEANING)
    with row():
        download_file(
            workspace, "Download all", "posts.csv", lambda out: workspace.export_posts(out, target.name)
        )
        st.caption(POSTS_IDENTIFY)


def try_a_post(workspace: Workspace, target: Target) -> None:
    with st.form("try a post", border=False):
        text = st.text_area("A post", max_chars=5000, placeholder="Type or paste a post. It is not stored.")
        author = st.text_input("Its author (optional: needed for the network channels)")
        asked = st.form_submit_button("Predict")
    if asked and text.strip():
        with friendly_errors(), st.spinner("Reading"):
            rows = workspace.try_post(target.name, text, author.strip() or None)
            show_table(_described(rows, target), **_COLUMNS)
            st.caption(_LEANING)


def _described(rows: pd.DataFrame, target: Target) -> pd.DataFrame:
    """With the probabilities in one cell, and the channels' leanings in another."""

    def cells(columns: dict[str, str], form: str, between: str) -> list[str]:
        return [
            between.join(
                f"{columns[name]}\u00a0{value:{form}}" for name, value in record.items() if pd.notna(value)
            )
            for record in rows[list(columns)].to_dict("records")
        ]

    channels = {name: name.removesuffix(" leans") for name in rows if name.endswith(" leans")}
    chances = {f"p_{stance}": stance for stance in target.classes}
    return rows.assign(chances=cells(chances, ".0%", "  \n"), leanings=cells(channels, "+.2f", ", "))
