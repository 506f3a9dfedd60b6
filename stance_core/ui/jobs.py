"""Starting jobs, and their panel at the top of every page."""

import math

import streamlit as st

from stance_core.api.predictions import SCORING
from stance_core.jobs.board import Job
from stance_core.ui.failures import friendly_errors, guarded
from stance_core.ui.text import plain
from stance_core.ui.widgets import row
from stance_core.workspace import Workspace

_REDRAWS = 5  # of a page that follows the scoring


def start_job(workspace: Workspace, title: str, verb: str, **arguments: object) -> None:
    """Run a `Workspace` verb in the background and redraw the page with its progress."""
    target = arguments.get("target")
    for job in _titled(workspace):  # Dismiss the notices of earlier jobs on this target.
        if target and job.state != "running" and job.arguments.get("target") == target:
            workspace.services.jobs.dismiss(job.id)
    workspace.services.jobs.start(title, verb, **arguments)
    st.rerun()


def running(workspace: Workspace, verb: str | None = None, target: str | None = None) -> list[Job]:
    """The jobs that the user started and that have not ended; if asked, only of this verb or target."""
    return [
        job
        for job in _titled(workspace)
        if job.state == "running"
        and verb in (None, job.verb)
        and target in (None, job.arguments.get("target"))
    ]


def show_jobs(workspace: Workspace, follows_scoring: bool) -> None:
    """Follow running jobs, and redraw the whole page when one ends or starts scoring."""

    def progress_steps(jobs: list[Job]) -> dict[str, int]:
        steps = _REDRAWS if follows_scoring else 0
        return {
            job.id: math.ceil(job.fraction * steps) if job.message.startswith(SCORING) else -1
            for job in jobs
            if job.state == "running"
        }

    drawn = progress_steps(_titled(workspace))

    @st.fragment(run_every=1 if drawn else None)
    @friendly_errors()
    def panel() -> None:
        jobs = _titled(workspace)
        if progress_steps(jobs) != drawn:
            st.rerun()
        for job in jobs:
            if job.state == "done":
                st.toast(f"{plain(job.title)}: done", icon=":material/check:")
                workspace.services.jobs.dismiss(job.id)
            else:
                _show_job(workspace, job)

    panel()


def _titled(workspace: Workspace) -> list[Job]:
    """The jobs that the user started. Untitled ones run in the background and never redraw the page."""
    return [job for job in workspace.services.jobs.all() if job.title]


def _show_job(workspace: Workspace, job: Job) -> None:
    board, title, message = workspace.services.jobs, plain(job.title), plain(job.message)
    with row(border=True):
        if job.state == "running":
            st.progress(job.fraction, f"**{title}.** {message}")
            st.button("Cancel", key=f"cancel {job.id}", on_click=guarded(board.cancel), args=[job.id])
            return
        if failed := job.state == "failed":
            st.error(f"**{title}: failed.** {message}")
        else:
            st.warning(f"**{title}.** {message}")
        if st.button("Try again" if failed else "Resume", key=f"resume {job.id}"):
            board.resume(job.id)
            st.rerun()
        st.button("Dismiss", key=f"dismiss {job.id}", on_click=guarded(board.dismiss), args=[job.id])
