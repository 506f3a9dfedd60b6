"""Choosing a recipe, and starting the jobs that train and score."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

import streamlit as st

from stance_core.models.recipes import RECIPES, get_recipe
from stance_core.results import ModelCard
from stance_core.ui.context import cached
from stance_core.ui.jobs import running, start_job
from stance_core.ui.links import go_to
from stance_core.ui.settings import changed_settings
from stance_core.ui.text import plain
from stance_core.vocabulary import Target
from stance_core.wording import counted, duration, outdated
from stance_core.workspace import Workspace

# Up to this many posts, scoring follows training unasked. Beyond, the user sees first what it will take.
_LARGE_RUN = 20_000


def is_large(workspace: Workspace, target: Target) -> bool:
    return cached(workspace.counts, target.name)["posts"] > _LARGE_RUN


def lenders(workspace: Workspace, target: Target) -> list[str]:
    """The other targets that have labels."""
    return [name for name in cached(workspace.services.experiments.labelled_targets) if name != target.name]


def job_button(
    workspace: Workspace, target: Target, label: str, title: str, verb: str, **options: Any
) -> None:
    """One job at a time for a target: a second would replace the model under the first."""
    if st.button(label, type="primary", disabled=bool(running(workspace, target=target.name))):
        start_job(workspace, title, verb, target=target.name, **options)


def train_button(workspace: Workspace, target: Target, label: str, recipe: str, **options: Any) -> None:
    title = f"Training {recipe} and scoring {target.name}"
    job_button(workspace, target, label, title, "train_and_predict", recipe=recipe, **options)


def score_button(workspace: Workspace, target: Target, label: str) -> None:
    job_button(workspace, target, label, f"Scoring {target.name}", "predict")


def training_form(workspace: Workspace, target: Target, card: ModelCard | None) -> None:
    counts = cached(workspace.counts, target.name)
    posts = counted(counts["posts"], "post")
    st.write(f"**{plain(target.name)}** has {posts}, {counts['labelled']:,} of them labelled.")
    options = _ask_options(workspace, target, card["options"] if card else {})
    if large := is_large(workspace, target):
        times = workspace.services.predictions.scoring_times(counts["posts"])
        estimates = ", ".join(f"`{name}` {duration(seconds)}" for name, seconds in times.items())
        st.info(
            f"Scoring all these posts without a GPU takes roughly: {estimates}. Train first: you will see "
            "the model's quality, and how well `fast` agrees with `auto`, before you start it."
        )
    with st.container(horizontal=True, vertical_alignment="center"):
        if large:
            title = f"Training {options['recipe']} for {target.name}"
            job_button(workspace, target, "Train", title, "train", **options)
        else:
            train_button(workspace, target, "Train and score", **options)
        _show_state(workspace, target, card, unscored=counts["posts"] - counts["scored"])


def _ask_options(workspace: Workspace, target: Target, current: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of `train`. What the user leaves alone stays as in the `current` model."""
    left, right = st.columns(2)
    names = list(RECIPES)
    recipe = left.selectbox(
        "Recipe", names, names.index(current.get("recipe", "auto")), key=f"recipe {target.id}"
    )
    left.caption(RECIPES[recipe][1])
    others = lenders(workspace, target)
    borrowed = [name for name in others if name in current.get("sources", ())]
    sources = right.multiselect(
        "Borrow labels from", others, borrowed, placeholder="No other target", key=f"sources {target.id}"
    )
    right.caption("The model learns from your own labels how far, and in which direction, these carry over.")
    kept = current if current.get("recipe") == recipe else {}
    return {"recipe": recipe, "sources": sources} | _ask_details(recipe, kept)


def _ask_details(recipe: str, kept: Mapping[str, Any]) -> dict[str, Any]:
    """Behind a switch, which starts on if the current model departs from the defaults."""
    departs = bool(kept) and bool(
        kept["channels"] or kept["seed"] or kept["settings"] != asdict(get_recipe(recipe))
    )
    if not st.toggle("Choose channels and settings", departs):
        return {}
    with st.container(border=True, horizontal=True):
        known = list(dict.fromkeys([*get_recipe(recipe).channels, *kept.get("channels", ())]))
        return {
            "channels": st.multiselect(
                "channels", known, kept.get("channels"), placeholder="All with data", width=340
            ),
            "settings": changed_settings(recipe, kept.get("settings")),
            "seed": st.number_input("seed", 0, 2**32 - 1, kept.get("seed", 0), width=150),
        }


def _show_state(workspace: Workspace, target: Target, card: ModelCard | None, unscored: int) -> None:
    if running(workspace, target=target.name):
        st.caption("The job above goes on if you use another page, or close this one.")
    elif card and card["stale"]:
        st.markdown(f"{outdated(card)} Train again to catch up.")
    elif card and not unscored and cached(workspace.services.series.has_dates, target.name):
        go_to("timeline", "Every post is scored. Next: read the timeline")
    elif card and not unscored:
        go_to("experiments", "Every post is scored. Next: compare recipes and channels")


def scoring_panel(workspace: Workspace, target: Target, card: ModelCard) -> None:
    for remark in card["remarks"]:
        st.caption(remark)
    counts = cached(workspace.counts, target.name)
    if (left := counts["posts"] - counts["scored"]) and not running(workspace, target=target.name):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            score_button(workspace, target, f"Score {counted(left, 'post')}")
            st.markdown("They go in random order, so the timeline is usable early.")
