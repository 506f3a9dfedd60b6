"""What must be there before the network can be shown."""

import streamlit as st

from stance_core.ui.context import cached
from stance_core.ui.jobs import start_job
from stance_core.ui.links import next_step
from stance_core.workspace import Workspace

VERB = "prepare_network"


def require_edges(workspace: Workspace) -> None:
    if not cached(workspace.services.network.relations):
        next_step(
            "There are no edges yet. Import who follows or likes whom, or posts with their authors: "
            "retweets, replies and mentions become edges.",
            "data",
        )
        st.stop()


def wait_for_network(workspace: Workspace) -> None:
    """End the page while a job prepares a large graph. One that was cancelled or failed is not restarted."""
    if workspace.services.network.network_is_ready():
        return
    states = [job.state for job in workspace.services.jobs.all() if job.verb == VERB and job.state != "done"]
    if not states:
        start_job(workspace, "Preparing the network", VERB)
    edges = sum(cached(workspace.services.network.relations).values())
    advice = "You can use the other pages meanwhile." if "running" in states else "Start the job above again."
    st.info(
        f"Communities and layouts for {edges:,} edges are computed once, and kept until the edges or authors "
        f"change. {advice}"
    )
    st.stop()
