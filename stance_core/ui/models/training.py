"""Choosing a recipe, and starting the jobs that train and score."""

from typing import Any

import streamlit as st

from stance_core.models.recipes import RECIPES, get_recipe
from stance_core.ui.context import cached
from stance_core.ui.jobs import is_scoring, start_job
from stance_core.ui.settings import changed_settings
from stance_core.ui.text import plain
from stance_core.vocabulary import Target
from stance_core.wording import counted, duration
from stance_core.workspace import Workspace

# Up to this many posts, scoring follows training unasked. Beyond, the user sees first what it will take.
LARGE_RUN = 20_000


def training_form(workspace: Workspace, target: Target, card: dict[str, Any] | None) -> None:
    counts = cached(workspace.counts, target.name)
    st.write(
        f"**{plain(target.name)}** has {counts['posts']:,} posts, {counts['labelled']:,} of them labelled."
    )
    left, right = st.columns(2)
    names, current = list(RECIPES), card["recipe"] if card else "auto"
    recipe = left.selectbox("Recipe", names, names.index(current), key=f"recipe {target.id}")
    left.caption(RECIPES[recipe][1])
    others = [other.name for other in workspace.targets() if other.id != target.id]
    lenders = [name for name in others if cached(workspace.counts, name)["labelled"]]
    borrowed = [name for name in lenders if card and name in card["sources"]]
    sources = right.multiselect("Borrow labels from", lenders, borrowed, placeholder="No other target")
    right.caption("The model learns from your own labels how far, and in which direction, these carry over.")

    options = {"target": target.name, "recipe": recipe, "sources": sources, **_advanced(recipe)}
    if counts["posts"] > LARGE_RUN:
        times = workspace.scoring_times(counts["posts"])
        estimates = ", ".join(f"`{name}` {duration(seconds)}" for name, seconds in times.items())
        st.info(
            f"Scoring all these posts without a GPU takes roughly: {estimates}. Train first: you will see "
            "the model's quality, and how well `fast` agrees with `auto`, before you start it."
        )
        if st.button("Train", type="primary"):
            start_job(workspace, f"Training {recipe} for {target.name}", "train", **options)
    elif st.button("Train and score", type="primary"):
        start_job(workspace, f"Training {recipe} and scoring {target.name}", "train_and_predict", **options)


def _advanced(recipe: str) -> dict[str, Any]:
    # Behind a switch, since a recipe's libraries can take seconds to load.
    if not st.toggle("Choose channels and settings"):
        return {}
    with st.container(border=True, horizontal=True):
        channels = st.multiselect(
            "channels", get_recipe(recipe).channels, placeholder="All with data", width=340
        )
        settings = changed_settings(recipe)
        seed = st.number_input("seed", min_value=0, max_value=2**31 - 1, width=150)
    return {"channels": channels, "settings": settings, "seed": seed}


def scoring_panel(workspace: Workspace, target: Target, card: dict[str, Any]) -> None:
    if card["stale"]:
        st.info("Labels, edges or the target's wording have changed since training. Train again to use them.")
    for remark in card["remarks"]:
        st.caption(remark)
    counts = cached(workspace.counts, target.name)
    if (left := counts["posts"] - counts["scored"]) and not is_scoring(workspace, target.name):
        with st.container(border=True):
            st.write(
                f"{left:,} posts are not scored. They go in random order, so the timeline is usable early."
            )
            if st.button(f"Score {counted(left, 'post')}", type="primary"):
                start_job(workspace, f"Scoring {target.name}", "predict", target=target.name)
