"""Whether the findings survive other choices."""

import pandas as pd
import streamlit as st

from stance_core.charts.tables import estimate
from stance_core.ui.context import cached
from stance_core.ui.tables import show_markdown_table
from stance_core.ui.text import plain
from stance_core.ui.timeline.controls import View
from stance_core.workspace import Workspace


def show_robustness(workspace: Workspace, view: View) -> None:
    st.caption(
        "Each finding's number and 90% interval again, under other choices. This trains the model again, "
        "which can take minutes; the stored model and predictions stay as they are."
    )
    if not st.button("Check the findings", type="primary"):
        return
    with st.spinner("Computing the variants"):
        rows = cached(workspace.robustness, view.targets[0], **view.unpooled)
    cells = [
        plain(estimate(row.value, row.low, row.high))
        + ("" if row.holds else "  \n:orange-badge[does not hold]")
        for row in rows.itertuples()
    ]
    headings = rows["finding"].astype("str") + ". " + rows["kind"].str.title()
    table = pd.Series(cells, [rows["variant"].str.capitalize(), headings]).unstack(sort=False, fill_value="")
    show_markdown_table(table.rename_axis(columns=None).reset_index(names="Variant"))
    st.caption(
        "A claim holds if it keeps its sign and stays clear. Any other number holds if it moves little."
    )
