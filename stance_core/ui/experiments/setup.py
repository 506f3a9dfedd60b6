"""Laying out a grid, seeing what it will take, and starting it."""

from dataclasses import asdict

import streamlit as st

from stance_core.evaluation.grid import SEEDS, SOURCE_POSTS, whole_numbers
from stance_core.models.recipes import RECIPES, get_recipe
from stance_core.ui.context import cached
from stance_core.ui.failures import friendly_errors
from stance_core.ui.jobs import start_job
from stance_core.ui.links import next_step
from stance_core.ui.settings import changed_settings
from stance_core.ui.text import plain
from stance_core.ui.widgets import kept, row
from stance_core.workspace import Workspace

_MOST_PRESELECTED = 4


def new_experiment(workspace: Workspace) -> None:
    labels = cached(workspace.services.experiments.labelled_targets)
    if not labels:
        message = "An experiment needs labelled posts. Import a labelled file, or label some posts."
        next_step(message, "label" if workspace.targets() else "data")
        return
    # A new key closes the panel once an experiment has been started.
    begun = st.session_state.get("experiments started", 0)
    key, first = f"new experiment {begun}", cached(workspace.experiments).empty and not begun
    panel = st.expander("New experiment", first, key=key, icon=":material/add:", on_change="rerun")
    if not panel.open:
        return
    with panel, friendly_errors():
        forecast = cached(workspace.services.experiments.plan_experiment, **_grid(labels))
        for note in forecast.notes:
            st.warning(plain(note))
        with row():
            started = st.button("Run", type="primary")
            st.markdown(f"{forecast} Shots: {', '.join(map(str, forecast.grid.shots))}.", width="stretch")
        if started:
            st.session_state["experiments started"] = begun + 1
            title = f"Experiment with {', '.join(forecast.grid.recipes)}"
            start_job(workspace, title, "experiment", **asdict(forecast.grid))


def _grid(labels: dict[str, int]) -> dict[str, object]:
    st.caption(
        "Each recipe learns from a source's labels and a few of the destination's own (the shots), and is "
        "tested on other posts of the destination."
    )
    names, left, right = list(labels), *st.columns(2)
    sources = left.multiselect(
        "Sources",
        names,
        names[:_MOST_PRESELECTED] if len(names) > 1 else [],
        **kept("experiment sources"),
        help="A model learns from one source's labels, plus the shots.",
        placeholder="None: learn from the shots alone",
    )
    destinations = right.multiselect(
        "Destinations",
        names,
        names[:_MOST_PRESELECTED],
        **kept("experiment destinations"),
        help="A model is tested on 30% of a destination's labels. Its shots come from the rest.",
    )
    st.caption("Labels: " + ", ".join(f"{plain(name)} {count:,}" for name, count in labels.items()) + ".")
    recipes = st.pills(
        "Recipes",
        list(RECIPES),
        selection_mode="multi",
        default=["auto", "majority"],
        **kept("experiment recipes"),
        help="\n".join(f"- `{name}`: {about}" for name, (_, about) in RECIPES.items()),
        wrap=True,
    )
    left, middle, right = st.columns([2, 2, 1])
    shots = left.text_input(
        "Shots",
        **kept("experiment shot counts"),
        placeholder="As many as the labels allow, up to 400",
        help="How many of the destination's labels a model may learn from, such as 0, 100, 400.",
    )
    seeds = middle.text_input(
        "Seeds",
        ", ".join(map(str, SEEDS)),
        **kept("experiment seeds"),
        help="Each seed draws other test posts and shots. These are the CT-TN paper's.",
    )
    source_posts = right.number_input(
        "Source posts", 2, None, SOURCE_POSTS, 100, **kept("experiment source posts")
    )
    return {
        "destinations": destinations,
        "sources": sources,
        "shots": whole_numbers(shots, "Shots") or None,
        "seeds": whole_numbers(seeds, "Seeds"),
        "recipes": recipes,
        "settings": _settings(recipes),
        "source_posts": source_posts,
    }


def _settings(recipes: list[str]) -> dict[str, object]:
    settings: dict[str, object] = {}
    for recipe in (name for name in recipes if asdict(get_recipe(name))):
        panel = st.expander(f"Settings of {recipe}", type="compact")
        with panel.container(horizontal=True, vertical_alignment="bottom"):
            settings |= {f"{recipe}.{name}": value for name, value in changed_settings(recipe).items()}
    return settings
