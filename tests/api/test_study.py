import io
import json
import runpy
import zipfile

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

from stance_core import StanceError
from stance_core.cli import app


def unpacked(file):
    zipfile.ZipFile(file).extractall(folder := file.with_suffix(""))
    return folder


def recomputed(folder, capsys):
    capsys.readouterr()
    runpy.run_path(str(folder / "recompute.py"), run_name="__main__")
    return pd.read_csv(io.StringIO(capsys.readouterr().out))


def add_posts(workspace, labels):
    """Opinion reverses halfway, and one region, whose name a spreadsheet would run, is more in favor."""
    random, size = np.random.default_rng(0), 1500
    day, author = random.integers(28, size=size), random.integers(600, size=size)
    favors = random.random(size) < np.where(day < 14, 0.6, 0.15) + 0.25 * (author % 2)
    says_yes = favors ^ (random.random(size) < 0.1)
    posts = pd.DataFrame(
        {
            "id": [f"postid{n}" for n in range(size)],
            "author": [f"person{n}" for n in author],
            "created_at": pd.Timestamp("2020-03-02 12:34") + pd.to_timedelta(day, unit="D"),
            "text": [f"secret {'good idea' if yes else 'bad plan'} w{n}" for n, yes in enumerate(says_yes)],
            "stance": np.where(np.arange(size) < labels, np.where(favors, "favor", "against"), ""),
            "region": np.where(author % 2, "=north", "south"),
        }
    )
    workspace.import_posts(posts, target="curfew")
    workspace.train("curfew", recipe="lexical", seed=3)
    workspace.predict("curfew")


def test_the_script_recomputes_the_findings_from_files_without_text_ids_or_names(workspace, tmp_path, capsys):
    add_posts(workspace, labels=300)
    folder = unpacked(workspace.export_study("curfew", tmp_path / "study.zip", seed=7))
    found = pd.DataFrame(workspace.findings("curfew")).dropna(subset="value")
    table = recomputed(folder, capsys)
    assert table["kind"].tolist() == found["kind"].tolist() == ["level", "trend", "change", "groups"]
    assert table["value"].to_numpy() == pytest.approx(found["value"], abs=2e-4)
    assert table[["low", "high"]].to_numpy() == pytest.approx(found[["low", "high"]].to_numpy(), abs=0.02)

    content = "".join(file.read_text() for file in folder.iterdir())
    assert [word for word in ("secret", "postid", "person", "12:34", str(tmp_path)) if word in content] == []
    workspace.export_posts(tmp_path / "posts.csv")
    assert set(pd.read_csv(folder / "posts.csv")["author"]) == set(
        pd.read_csv(tmp_path / "posts.csv")["author"]
    )
    about = json.loads((folder / "study.json").read_text())
    assert (about["seed_of_draws"], about["model"]["seed"], about["time_zone"]) == (7, 3, "UTC")
    assert "one voice per author" in set(pd.read_csv(folder / "robustness.csv")["variant"])


def test_with_too_few_labels_there_are_values_and_no_draws(workspace, tmp_path, capsys):
    add_posts(workspace, labels=30)
    command = ["export", "study", "--target", "curfew", "--start", "2020-03-09", "--out"]
    assert CliRunner().invoke(app, [*command, str(tmp_path / "study.zip")]).exit_code == 0
    folder = unpacked(tmp_path / "study.zip")
    found = pd.DataFrame(workspace.findings("curfew", start="2020-03-09")).dropna(subset="value")
    table = recomputed(folder, capsys)
    assert table["value"].to_numpy() == pytest.approx(found["value"], abs=2e-4)
    assert table["low"].isna().all()

    for name, options, message in (("a.csv", {}, "zip"), ("a.zip", {"start": "2021-01-01"}, "No posts")):
        with pytest.raises(StanceError, match=message):
            workspace.export_study("curfew", tmp_path / name, **options)
        assert not (tmp_path / name).exists()
