"""How strongly ties follow stance."""

import streamlit as st

from stance_core.charts.homophily import homophily_chart
from stance_core.ui.context import cached
from stance_core.ui.links import next_step
from stance_core.ui.tables import show_table
from stance_core.ui.text import plain
from stance_core.workspace import Workspace


def show_homophily(workspace: Workspace, target: str | None) -> None:
    if target is None:
        next_step(
            "This needs the authors' stances. Import posts and name what they take a stance on.", "data"
        )
        return
    with st.spinner("Shuffling stances"):
        rows = cached(workspace.homophily, target)
    if rows.empty:
        next_step("Too few ties join authors who take a side. Train a model, or label more posts.", "models")
        return
    st.subheader(f"Do tied authors agree on {plain(target)}?", anchor=False)
    st.plotly_chart(homophily_chart(rows))
    show_table(
        rows.assign(beyond_chance=rows["agree"] > rows["shuffled_high"]),
        relation=("Relation", "{}"),
        kind=("Kind", "{}"),
        ties=("Ties", "{:,}"),
        agree=("Agree", "{:.0%}"),
        shuffled=("Shuffled", "{:.0%}"),
        strength=("Strength", "{:+.2f}"),
        p=("p", "{:.3f}"),
        beyond_chance=("Finding", lambda beyond: "**more than chance**" if beyond else "could be chance"),
    )
    st.caption(
        "Strength is 0 when ties ignore stance and 1 when they join only those who agree; p is the chance "
        "of as much agreement from shuffling. Only authors who favor or oppose count. Their stance comes "
        "from labels and the text of their own posts, never from retweets or ties, which would prove the "
        "point in advance. Wrong predictions weaken the figures. Agreement does not show who influenced whom."
    )
