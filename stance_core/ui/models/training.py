"""Choosing a recipe, and starting the jobs that train and score."""

from dataclasses import asdict
from typing import Any

import streamlit as st

from stance_core.models.recipes import RECIPES, get_recipe
from stance_core.ui.context import cached
from stance_core.ui.jobs import start_job
from stance_core.ui.text import plain
from stance_core.vocabulary import Target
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
        if st.button("Train", type="primary"):
            start_job(workspace, f"Training {recipe} for {target.name}", "train", **options)
    elif st.button("Train and score", type="primary"):
        start_job(workspace, f"Training {recipe} and scoring {target.name}", "train_and_predict", **options)


def _advanced(recipe: str) -> dict[str, Any]:
    panel = st.expander("Channels and settings", key="model settings", on_change="rerun")
    if not (panel.open or st.session_state.get("model settings seen")):
        return {}  # Loading a recipe's libraries can take seconds.
    st.session_state["model settings seen"] = True
    chosen = get_recipe(recipe)
    with panel:
        channels = st.multiselect("Channels", chosen.channels, placeholder="All that have data")
        with st.container(horizontal=True):
            settings = {name: _setting(recipe, name, value) for name, value in asdict(chosen).items()}
            seed = st.number_input("seed", min_value=0, max_value=2**31 - 1)
    return {"channels": channels, "settings": settings, "seed": seed}


def _setting(recipe: str, name: str, default: Any) -> object:
    label, key = name.replace("_", " "), f"setting {recipe} {name}"
    if isinstance(default, bool):
        return st.checkbox(label, default, key=key)
    return st.text_input(label, str(default), key=key)


def scoring_panel(workspace: Workspace, target: Target, card: dict[str, Any]) -> None:
    if card["stale"]:
        st.info("Labels, edges or the target's wording have changed since training. Train again to use them.")
    counts = cached(workspace.counts, target.name)
    if left := counts["posts"] - counts["scored"]:
        with st.container(border=True):
            st.write(
                f"{left:,} posts are not scored yet. They are taken in random order, so the timeline is usable early."
            )
            if st.button(f"Score {left:,} posts", type="primary"):
                start_job(workspace, f"Scoring {target.name}", "predict", target=target.name)
