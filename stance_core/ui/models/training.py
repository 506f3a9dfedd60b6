"""Choosing a recipe, and starting the jobs that train and score."""

from dataclasses import asdict

import streamlit as st

from stance_core.models.recipes import RECIPES, get_recipe
from stance_core.results import ModelCard, TrainOptions
from stance_core.ui.context import cached
from stance_core.ui.jobs import running, start_job
from stance_core.ui.links import go_to
from stance_core.ui.settings import changed_settings
from stance_core.ui.text import plain
from stance_core.ui.widgets import row
from stance_core.vocabulary import Target
from stance_core.wording import counted, duration, outdated
from stance_core.workspace import Workspace

# Up to this many posts, scoring follows training unasked. Beyond, the user sees first what it will take.
_LARGE_RUN = 20_000


def is_large(workspace: Workspace, target: Target) -> bool:
    return cached(workspace.counts, target.name)["posts"] > _LARGE_RUN


def source_targets(workspace: Workspace, target: Target) -> list[str]:
    """The other targets that have labels."""
    return [name for name in cached(workspace.services.experiments.labelled_targets) if name != target.name]


def job_button(
    workspace: Workspace, target: Target, label: str, title: str, verb: str, **options: object
) -> None:
    """One job at a time for a target: a second would replace the model under the first."""
    if st.button(label, type="primary", disabled=bool(running(workspace, target=target.name))):
        start_job(workspace, title, verb, target=target.name, **options)


def train_button(workspace: Workspace, target: Target, label: str, recipe: str, **options: object) -> None:
    title = f"Training {recipe} and scoring {target.name}"
    job_button(workspace, target, label, title, "train_and_predict", recipe=recipe, **options)


def score_button(workspace: Workspace, target: Target, label: str) -> None:
    job_button(workspace, target, label, f"Scoring {target.name}", "predict")


def training_form(workspace: Workspace, target: Target, card: ModelCard | None) -> None:
    counts = cached(workspace.counts, target.name)
    posts = counted(counts["posts"], "post")
    st.write(f"**{plain(target.name)}** has {posts}, {counts['labelled']:,} of them labelled.")
    options = _ask_options(workspace, target, card["options"] if card else _defaults("auto"))
    if large := is_large(workspace, target):
        times = workspace.services.predictions.scoring_times(counts["posts"])
        estimates = ", ".join(f"`{name}` {duration(seconds)}" for name, seconds in times.items())
        st.info(
            f"Scoring all these posts without a GPU takes roughly: {estimates}. Train first: you will see "
            "the model's quality, and how well `fast` agrees with `auto`, before you start it."
        )
    with row():
        if large:
            title = f"Training {options['recipe']} for {target.name}"
            job_button(workspace, target, "Train", title, "train", **options)
        else:
            train_button(workspace, target, "Train and score", **options)
        _show_state(workspace, target, card, unscored=counts["posts"] - counts["scored"])


def _defaults(recipe: str) -> TrainOptions:
    return TrainOptions(recipe=recipe, sources=[], channels=[], seed=0, settings=asdict(get_recipe(recipe)))


def _ask_options(workspace: Workspace, target: Target, current: TrainOptions) -> TrainOptions:
    """The arguments of `train`. What the user leaves alone stays as in the `current` model."""
    left, right = st.columns(2)
    recipe = left.selectbox("Recipe", RECIPES, [*RECIPES].index(current["recipe"]), key=f"recipe {target.id}")
    left.caption(RECIPES[recipe][1])
    others = source_targets(workspace, target)
    borrowed = [name for name in others if name in current["sources"]]
    sources = right.multiselect(
        "Borrow labels from", others, borrowed, placeholder="No other target", key=f"sources {target.id}"
    )
    right.caption("The model learns from your own labels how far, and in which direction, these carry over.")
    options = TrainOptions(recipe=recipe, sources=sources, channels=[], seed=0, settings={})
    start = current if current["recipe"] == recipe else _defaults(recipe)
    if st.toggle("Choose channels and settings", start | {"sources": []} != _defaults(recipe)):
        with st.container(border=True, horizontal=True):
            chosen = get_recipe(recipe)
            known = dict.fromkeys([*chosen.channels, *chosen.machine_channels, *start["channels"]])
            options["channels"] = st.multiselect(
                "channels", known, start["channels"], placeholder="All with data", width=340
            )
            options["settings"] = changed_settings(recipe, start["settings"])
            options["seed"] = st.number_input("seed", 0, 2**32 - 1, start["seed"], width=150)
    return options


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
        with row(border=True):
            score_button(workspace, target, f"Score {counted(left, 'post')}")
            st.markdown("They go in random order, so the timeline is usable early.")
