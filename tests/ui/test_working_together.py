import subprocess
import sys

import pandas as pd
from playwright.sync_api import expect

from stance_core.store import uploads


def test_two_tabs_a_job_and_the_command_line_lose_no_label(workspace, app, tmp_path):
    workspace.import_posts(pd.DataFrame({"text": [f"post number {n}" for n in range(200)]}), target="masks")
    tabs = {"kit": app.open("label", coder="kit")}
    app.page = app.context.new_page()
    tabs["lee"] = app.open("label", coder="lee")

    for name in ("job", "command"):
        (tmp_path / f"{name}.csv").write_text("text\n" + "".join(f"{name} post {n}\n" for n in range(20_000)))
    command = subprocess.Popen(
        [sys.executable, "-m", "stance_core.cli", "import", "posts", tmp_path / "command.csv"]
    )
    with (tmp_path / "job.csv").open("rb") as file:
        uploads.keep(workspace.path, "batch", [("job.csv", file)])
    job = workspace.services.jobs.start(
        "Import", "import_upload", batch="batch", plans={"job.csv": ("posts", {})}
    )

    answers = 0
    while answers < 3 or command.poll() is None or job.process():
        answers += 1
        for tab in tabs.values():
            tab.get_by_role("button", name="Favor").click()
        for tab in tabs.values():
            expect(tab.get_by_text(f"You have labelled {answers}.")).to_be_visible()

    assert command.returncode == 0
    assert workspace.contents()["posts"] == 40_200
    counts = workspace.services.store.query("SELECT count(*) AS n FROM labels GROUP BY coder")
    assert counts["n"].tolist() == [answers, answers]
