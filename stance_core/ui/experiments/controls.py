"""The choices and tables that the views share."""

from collections.abc import Sequence
from typing import Any, TypeVar, cast

import pandas as pd
import streamlit as st

from stance_core.evaluation.results import Results
from stance_core.evaluation.tables import Table
from stance_core.ui.text import plain
from stance_core.wording import counted
from stance_core.workspace import Workspace

T = TypeVar("T")

ALL_PAIRS = "All pairs"
_LISTED = 500


def pick(label: str, options: Sequence[T], default: T | None = None, scope: str = "", **more: Any) -> T:
    """A row of buttons whose choice is kept from view to view, for as long as the options stay the same."""
    first = default if default in options else options[0]
    key = f"experiment {label} {scope} {options}"
    chosen = st.segmented_control(
        label, options, default=first, required=True, key=key, persist_state="page", **more
    )
    return cast(T, chosen)


def select(label: str, options: Sequence[str]) -> str:
    """As `pick`, for options that may be many or long."""
    return st.selectbox(label, options, key=f"experiment {label} {options}", persist_state="page")


def at_shots(results: Results) -> Results:
    return results.where(shots=pick("Shots", results.shots, results.shots[-1]))


def for_pair(results: Results) -> Results:
    if len(results.pairs) == 1:
        return results
    pair = select("Pair", [ALL_PAIRS, *results.pairs])
    return results if pair == ALL_PAIRS else results.where(pair=pair)


def show_table(table: Table, name: str) -> None:
    # Unlike a data grid, a plain table wraps its headings, so that six pairs fit on a small screen.
    st.table(
        table.text().map(lambda cell: plain(cell).replace("± ", "±\u00a0")).rename(columns=plain),
        hide_index=True,
        border="horizontal",
    )
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(plain(table.caption))
        st.download_button("CSV", table.csv, f"{name}.csv", on_click="ignore", icon=":material/download:")
        st.download_button("LaTeX", table.latex, f"{name}.tex", on_click="ignore", icon=":material/download:")


def show_posts(workspace: Workspace, listed: pd.DataFrame, about: str) -> None:
    """`listed` is from `Results.in_cell` or `Results.only_right`."""
    shown = f" The first {_LISTED} are listed." if len(listed) > _LISTED else ""
    st.write(f"**{counted(len(listed), 'post')}** {plain(about)}.{shown}")
    if len(listed):
        st.dataframe(
            workspace.with_texts(listed.head(_LISTED)),
            hide_index=True,
            column_order=["text", "stance", "target", "runs"],
            column_config={
                "text": st.column_config.TextColumn(width="large"),
                "stance": "label",
                "runs": st.column_config.NumberColumn(help="In how many runs this happened to the post."),
            },
            row_height=72,
        )
