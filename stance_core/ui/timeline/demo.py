"""The first launch: the demo in one click, and its upgrade in one more."""

import streamlit as st

from stance_core.ui.context import cached
from stance_core.ui.jobs import running, start_job
from stance_core.ui.links import go_to
from stance_core.vocabulary import Target
from stance_core.workspace import Workspace

_VERB = "load_demo"


def offer_demo(workspace: Workspace) -> None:
    """End the page if the workspace is empty, or the demo is still on its way."""
    if "lexical" in _loading(workspace):
        st.info("The demo's posts are being imported, and a model is being trained to score them.")
        st.stop()
    if workspace.services.data.has_posts():
        return
    if running(workspace, "import_upload"):
        st.info("Your files are being imported. This page goes on when they are in.")
        st.stop()
    demo, own = st.columns(2, border=True)
    with demo:
        st.subheader("Try it", anchor=False)
        st.write(
            "An invented study of New York's 2020 lockdown, with synthetic, model-written posts. It is "
            "computed on this machine in a few seconds, with no download."
        )
        if st.button("Load the demo", type="primary"):
            start_job(workspace, "Loading the demo", _VERB, recipe="lexical")
    with own:
        st.subheader("Use your own posts", anchor=False)
        st.write(
            "Drop in a file of dated posts as it is, and name what they take a stance on. You get a first "
            "reading with no labels, and intervals once you have some."
        )
        go_to("data", "Go to Data")
    st.stop()


def offer_upgrade(workspace: Workspace, target: Target) -> None:
    card = cached(workspace.model_card, target.name)
    upgradable = workspace.services.data.is_synthetic() and card and card["recipe"] == "lexical"
    if not upgradable or _loading(workspace):
        return
    note, action = st.columns([4, 1], vertical_alignment="center")
    note.caption(
        "Scored with `lexical`, which needs no download. `auto` is more accurate: it downloads a language "
        "model (about 400 MB) and takes a few minutes."
    )
    if action.button("Upgrade to auto", width="stretch"):
        start_job(workspace, "Upgrading the demo to auto", _VERB, recipe="auto")


def _loading(workspace: Workspace) -> list[str]:
    """The recipes with which the demo is being loaded."""
    return [str(job.arguments["recipe"]) for job in running(workspace, _VERB)]
