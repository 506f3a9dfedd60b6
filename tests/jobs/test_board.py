import os
import time
from dataclasses import replace

import psutil
import pytest

from stance_core.jobs.board import Board
from stance_core.progress import Pace


def ended(board, job):
    while (job := board.get(job.id)).state == "running":
        time.sleep(0.05)
    return job


def test_a_job_runs_in_its_own_process_and_is_not_started_twice(workspace):
    with workspace.services.store.locked():
        job = workspace.services.jobs.start("Zone", "set_time_zone", name="Europe/Paris")
        assert workspace.services.jobs.start("Zone", "set_time_zone", name="Europe/Paris").id == job.id
    assert ended(Board(workspace.path), job).state == "done"
    assert workspace.time_zone() == "Europe/Paris"


def test_a_failure_says_why(workspace):
    job = ended(workspace.services.jobs, workspace.services.jobs.start("Zone", "set_time_zone", name="Mars"))
    assert job.state == "failed"
    assert job.message.startswith('No time zone "Mars"')


@pytest.mark.parametrize("state", ["cancelled", "interrupted"])
def test_a_stopped_job_says_so_and_resumes(workspace, state):
    with workspace.services.store.locked():
        job = workspace.services.jobs.start("Zone", "set_time_zone", name="Asia/Tokyo")
        workspace.services.jobs.cancel(job.id) if state == "cancelled" else psutil.Process(job.pid).kill()
        assert ended(workspace.services.jobs, job).state == state
    assert workspace.time_zone() == "UTC"
    assert ended(workspace.services.jobs, workspace.services.jobs.resume(job.id)).state == "done"
    assert workspace.time_zone() == "Asia/Tokyo"
    assert len(workspace.services.jobs.all()) == 1


def test_a_clock_step_does_not_hide_a_job_and_another_process_is_not_taken_for_it(workspace):
    with workspace.services.store.locked():
        job = workspace.services.jobs.start("Zone", "set_time_zone", name="Asia/Tokyo")
        while not job.process().cmdline():
            time.sleep(0.01)
        stepped = replace(job, born=job.born - 3600)
        assert stepped.process().pid == job.pid
        assert replace(stepped, pid=os.getpid()).process() is None
    assert ended(workspace.services.jobs, job).state == "done"


def test_time_left_follows_the_rate_so_far(monkeypatch):
    pace = Pace()
    monkeypatch.setattr(time, "monotonic", lambda: 0)
    assert pace.describe("Scoring", 0, 4000) == "Scoring: 0 of 4,000"
    monkeypatch.setattr(time, "monotonic", lambda: 60)
    assert pace.describe("Scoring", 1000, 4000) == "Scoring: 1,000 of 4,000, about 3 minutes left"
