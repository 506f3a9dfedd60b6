"""The jobs panel at the top of every page."""

import streamlit as st

from stance_core.api.predictions import SCORING
from stance_core.jobs.board import Job
from stance_core.ui.text import plain
from stance_core.workspace import Workspace


def start_job(workspace: Workspace, title: str, verb: str, **arguments: object) -> None:
    """Run a `Workspace` verb in the background and redraw the page with its progress."""
    workspace.jobs.start(title, verb, **arguments)
    st.rerun()


def show_jobs(workspace: Workspace) -> None:
    """Follow running jobs, and redraw the whole page when one ends, or has a model and starts scoring."""
    running = _milestones(_titled_jobs(workspace))

    @st.fragment(run_every=1 if running else None)
    def panel() -> None:
        jobs = _titled_jobs(workspace)
        if running != _milestones(jobs):
            st.rerun()
        for job in jobs:
            if job.state == "done":
                st.toast(f"{plain(job.title)}: done", icon=":material/check:")
                workspace.jobs.dismiss(job.id)
            else:
                _show_job(workspace, job)

    panel()


def is_scoring(workspace: Workspace, target: str) -> bool:
    return any(_scores(job) and job.arguments.get("target") == target for job in workspace.jobs.all())


def _scores(job: Job) -> bool:
    return job.state == "running" and job.message.startswith(SCORING)


def _milestones(jobs: list[Job]) -> dict[str, bool]:
    return {job.id: _scores(job) for job in jobs if job.state == "running"}


def _titled_jobs(workspace: Workspace) -> list[Job]:
    """A job with no title is upkeep, which must not move or redraw the page under the user's fingers."""
    return [job for job in workspace.jobs.all() if job.title]


def _show_job(workspace: Workspace, job: Job) -> None:
    board, text = workspace.jobs, f"**{plain(job.title)}.** {plain(job.message)}"
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        if job.state == "running":
            st.progress(job.fraction, text)
            st.button("Cancel", key=f"cancel {job.id}", on_click=board.cancel, args=[job.id])
        else:
            (st.error if job.state == "failed" else st.warning)(text)
            again = "Try again" if job.state == "failed" else "Resume"
            if st.button(again, key=f"resume {job.id}"):
                board.resume(job.id)
                st.rerun()
            st.button("Dismiss", key=f"dismiss {job.id}", on_click=board.dismiss, args=[job.id])
