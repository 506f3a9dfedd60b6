import json

import pandas as pd
from typer.testing import CliRunner

from stance_core.cli.common import app


def run(*arguments):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_a_study_goes_in_and_out_from_the_command_line(stance, tmp_path):
    (tmp_path / "a.csv").write_text(
        "id;user;when;msg;label\n1;kit;03/04/2020;Wear one;1\n2;lee;04/04/2020;;0\n"
    )
    (tmp_path / "b.txt").write_text("kit lee\nlee kit\n")
    assert (
        "--column text=msg"
        in stance("import", "posts", tmp_path / "a.csv", succeeds=False, own_process=True).stderr
    )

    options = "--target masks --column text=msg --column created_at=when --stance 1=favor --day-first --json"
    (report,) = json.loads(run("import", "posts", tmp_path / "a.csv", *options.split()))
    assert (report["added"], report["skipped"]) == (1, {"no text": 1})
    assert "a.csv,3,no text" in run("imports", "--skipped", report["id"])
    assert "1 of the posts' 1 authors" in run("import", "edges", tmp_path / "b.txt", "--relation", "likes")
    assert "face masks" in run("target", "edit", "masks", "--name", "face masks")
    assert "a, b AND c" in run("target", "add", "other", "--keywords", "a,b", "--keywords", "c")
    assert "other" not in run("target", "remove", "other")

    assert "can still lead to its author" in run("export", "posts", "--out", tmp_path / "out.parquet")
    (post,) = pd.read_parquet(tmp_path / "out.parquet").itertuples()
    assert (post.created_at.month, post.target, post.stance) == (4, "face masks", "favor")

    run("backup", "--out", tmp_path / "backup.zip")
    assert "Removed 1 post," in run("remove", "import", report["id"])
    run("restore", tmp_path / "backup.zip", "--workspace", tmp_path / "copy")
    assert "a.csv" in run("imports", "--workspace", tmp_path / "copy")


def test_evaluating_names_skipped_rows_and_any_console_gets_an_answer(
    workspace, stance, tmp_path, monkeypatch
):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    workspace.import_posts(
        pd.DataFrame({"text": ["yes", "no"], "stance": ["favor", "against"]}), target="café"
    )
    assert "caf\\xe9" in stance("train", "--target", "café", "--recipe", "lexical", own_process=True).stdout
    (tmp_path / "test.csv").write_text("text,stance\nfine,favor\nwell, no,against\nbad,against\n")
    result = stance("evaluate", tmp_path / "test.csv", "--target", "café", own_process=True)
    assert "n = 2" in result.stdout
    assert "test.csv: skipped 1 row: more cells than the header has" in result.stderr
