"""The choices and tables that the views share."""

from collections.abc import Sequence
from typing import Any, TypeVar

import pandas as pd
import streamlit as st

from stance_core.evaluation.results import Results
from stance_core.evaluation.tables import Table
from stance_core.ui.downloads import download
from stance_core.ui.tables import LABEL, show_markdown_table, show_posts
from stance_core.ui.text import plain
from stance_core.ui.widgets import kept, pick
from stance_core.wording import counted
from stance_core.workspace import Workspace

T = TypeVar("T")

ALL_PAIRS = "All pairs"
_LISTED = 500


def choose(label: str, options: Sequence[T], default: T | None = None, scope: str = "", **more: Any) -> T:
    """`pick`, with the choice kept from view to view for as long as the options stay the same."""
    return pick(label, options, default, **kept(f"experiment {label} {scope} {options}"), **more)


def select(label: str, options: Sequence[str]) -> str:
    """As `choose`, for options that may be many or long."""
    return st.selectbox(label, options, key=f"experiment {label} {options}", persist_state="page")


def at_shots(results: Results) -> Results:
    return results.where(shots=choose("Shots", results.shots, results.shots[-1]))


def for_pair(results: Results) -> Results:
    if len(results.pairs) == 1:
        return results
    pair = select("Pair", [ALL_PAIRS, *results.pairs])
    return results if pair == ALL_PAIRS else results.where(pair=pair)


def show_scores_table(table: Table, name: str) -> None:
    cells = table.text().map(lambda cell: plain(cell).replace(" ± ", "\u00a0±\u00a0"))
    show_markdown_table(cells.rename(columns={"model": "Model", "shots": "Shots"}).rename(columns=plain))
    st.caption(plain(table.caption))
    with st.container(horizontal=True):
        download("CSV", f"{name}.csv", table.csv)
        download("LaTeX", f"{name}.tex", table.latex)


def list_posts(workspace: Workspace, listed: pd.DataFrame, about: str) -> None:
    """`listed` is from `Results.in_cell` or `Results.only_right`."""
    shown = f" The first {_LISTED} are listed." if len(listed) > _LISTED else ""
    st.write(f"**{counted(len(listed), 'post')}** {plain(about)}.{shown}")
    if len(listed):
        posts = workspace.services.experiments.with_texts(listed.head(_LISTED))
        show_posts(posts, f"posts {about}", {"target": "About {}"}, stance=LABEL, runs=("Runs", "{:,}"))
