"""A workspace of an earlier release must keep opening, whole.

`format1.zip` is a backup, made by 0.1.0, of the invented study in `tests/support/camps.py`. If a test here
fails, the change needs a new format number and a migration, not a new backup.
"""

import multiprocessing
import os
import signal
import zipfile
from pathlib import Path

import duckdb
import pandas as pd
import pytest

from stance_core import Workspace
from stance_core.errors import WorkspaceError
from stance_core.store import migrations, timeline

HERE = Path(__file__).parent
COLUMNS = """SELECT table_name, column_index, column_name, data_type, is_nullable, column_default
             FROM duckdb_columns() WHERE NOT internal ORDER BY ALL"""


@pytest.fixture
def folder(tmp_path):
    with zipfile.ZipFile(HERE / "format1.zip") as archive:
        archive.extractall(tmp_path / "format1")
    return tmp_path / "format1"


@pytest.fixture
def old(tmp_path):
    return Workspace.restore(HERE / "format1.zip", tmp_path / "old")


def test_a_format_1_workspace_opens_with_all_its_data(old, workspace, tmp_path):
    pd.testing.assert_frame_equal(old.services.store.query(COLUMNS), workspace.services.store.query(COLUMNS))
    assert list(old.contents().values()) == [160, 160, 121, 800, 1, 0]
    assert old.services.labels.label_tally("tolls") == {
        "labelled": 61,
        "audit": 1,
        "queue": 0,
        "answers": 1,
        "skipped": 1,
    }
    assert old.timeline("tolls")["score"].sum() == 2
    assert old.results(5).scores["macro_f1"].tolist() == pytest.approx([0.943, 0.28], abs=1e-3)
    assert old.services.distillation.distillation_report("tolls")["current"]
    assert old.services.labels.learning_curve("tolls")["n"] == 61
    old.export_posts(tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv")["author"][0] == "anon-2294d062ec9e7048"


def test_its_model_still_answers_and_takes_new_posts(old):
    assert not old.model_card("tolls")["stale"]
    answer = old.try_post("tolls", "the plan is great", "tolls-author1")
    assert answer["p_favor"][0] == pytest.approx(0.5714, abs=1e-3)
    earlier = old.imports()["id"].max()
    (report,) = old.import_posts(pd.DataFrame({"text": ["awful plan"]}), target="tolls")
    assert report.id > earlier
    assert old.predict("tolls") == 1


def test_opening_keeps_a_copy_until_something_is_erased(folder):
    before = (folder / "workspace.duckdb").read_bytes()
    opened = Workspace(folder)
    assert (folder / "workspace.format1.duckdb").read_bytes() == before
    with opened.services.store.read() as db:
        assert db.execute("SELECT tags['storage_version'] FROM duckdb_databases() WHERE NOT internal") == [
            ("v2.0.0+",)
        ]
    opened.remove_author("tolls-author1")
    assert [path.name for path in folder.glob("*.duckdb")] == ["workspace.duckdb"]


def open_and_die(folder):
    migrations._rebuild_derived = lambda db: os.kill(os.getpid(), signal.SIGKILL)
    Workspace(folder)


def test_a_migration_that_is_killed_halfway_runs_again(folder):
    process = multiprocessing.get_context("fork").Process(target=open_and_die, args=[folder])
    process.start()
    process.join()
    assert process.exitcode == -signal.SIGKILL
    opened = Workspace(folder)
    assert list(opened.contents().values()) == [160, 160, 121, 800, 1, 0]
    assert not opened.model_card("tolls")["stale"]


def test_migration_joins_the_spellings_of_an_account_and_keeps_its_attributes(folder):
    with duckdb.connect(folder / "workspace.duckdb") as db:
        db.execute("""
            INSERT INTO posts (id, author, text, extra) VALUES
                ('a', '77', 'one', '{"Screen Name": "Kit", "author''s party": "Green"}'),
                ('b', 'kit', 'two', NULL);
            INSERT INTO import_posts VALUES (2, 'a', 3), (2, 'b', 3);
            INSERT INTO author_attributes VALUES (1, '77', NULL, '{"author''s party": "Green"}');
            INSERT INTO edges VALUES (1, 'KIT', 'Lee', 'quotes', 1), (2, '77', 'lee', 'quotes', 3)""")
    store = Workspace(folder).services.store
    assert store.query("SELECT author FROM posts WHERE id IN ('a', 'b')")["author"].tolist() == ["77", "77"]
    assert store.query("FROM edges WHERE relation = 'quotes'").to_numpy().tolist() == [
        ["77", "Lee", "quotes", 3]
    ]
    assert store.fetch(timeline.by_column, "author's party")["value"].tolist() == ["Green", "Green"]


def test_a_model_whose_source_held_its_own_texts_is_stale(folder):
    with duckdb.connect(folder / "workspace.duckdb") as db:
        db.execute("""UPDATE posts SET text = 'shared'
                      WHERE id IN (SELECT min(post_id) FROM labels GROUP BY target_id)""")
    assert Workspace(folder).model_card("tolls")["stale"]


def test_a_newer_format_is_refused_untouched(old):
    with duckdb.connect(old.services.store.file) as db:
        db.execute("UPDATE settings SET value = '99' WHERE key = 'format'")
    before = old.services.store.file.read_bytes()
    with pytest.raises(WorkspaceError, match="format 99"):
        Workspace(old.path)
    assert old.services.store.file.read_bytes() == before
