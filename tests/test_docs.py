import os
import re
import subprocess
import sys
from pathlib import Path

import pandas as pd

from stance_core import Workspace
from stance_core.cli.common import app

ROOT = Path(__file__).parents[1]


def blocks(language):
    return "\n".join(re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.S))


def test_the_tutorial_runs_as_written(tmp_path):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for command in (["bash", "-ec", blocks("sh")], [sys.executable, "-c", blocks("python")]):
        run = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
        )
        assert run.returncode == 0, run.stderr
        if command[0] == "bash":
            assert "Scored 2 posts" in run.stdout
    assert pd.read_csv(tmp_path / "posts.csv")["predicted"].notna().all()
    assert pd.read_csv(tmp_path / "weeks.csv")["net_low"].notna().any()
    assert "synthetic" in (tmp_path / "report.html").read_text().lower()
    assert (tmp_path / "chart.html").exists()


def test_the_reference_names_every_command_and_only_real_verbs():
    reference = (ROOT / "docs/reference.md").read_text()
    commands = [command.name or command.callback.__name__ for command in app.registered_commands]
    commands += [group.name for group in app.registered_groups]
    assert [name for name in commands if f"`stance {name.replace('_', '-')}" not in reference] == []
    assert [verb for verb in re.findall(r"`(\w+)\(", reference) if not hasattr(Workspace, verb)] == [
        "Workspace"
    ]


def test_the_workspace_has_only_verbs_that_the_manual_names():
    manual = " ".join(page.read_text() for page in ROOT.glob("docs/*.md"))
    verbs = [name for name in vars(Workspace) if not name.startswith("_")]
    assert len(verbs) > 50
    assert [verb for verb in verbs if not re.search(rf"[`.]{verb}[(`]", manual)] == []


def test_links_between_pages_lead_somewhere():
    pages = [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
    links = [(page, link) for page in pages for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text())]
    assert links
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
