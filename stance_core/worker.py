"""The process of one job: `python -m stance_core.worker WORKSPACE JOB`."""

import sys
import time
import traceback
from pathlib import Path

from stance_core import progress
from stance_core.api.services import Services
from stance_core.errors import explain
from stance_core.jobs.board import Board


def run(folder: Path, job_id: str) -> None:
    board = Board(folder)
    job = board.get(job_id)
    pace, shown, last_stage = progress.Pace(), 0.0, ""

    def show(stage: str, done: int, total: int) -> None:
        nonlocal shown, last_stage
        message = pace.describe(stage, done, total)
        if stage != last_stage or time.monotonic() - shown > 0.3:
            board.update(job_id, message=message, fraction=min(done / total, 1) if total else 0.0)
            shown, last_stage = time.monotonic(), stage

    try:
        with progress.listen(show):
            Services(folder).verb(job.verb)(**job.arguments)
    except Exception as error:
        traceback.print_exc()
        board.update(job_id, state="failed", message=explain(error, on_page=True))
    else:
        board.update(job_id, state="done", message="Done", fraction=1.0)


if __name__ == "__main__":
    run(Path(sys.argv[1]), sys.argv[2])
