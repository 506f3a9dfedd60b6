"""A workspace of an earlier release must keep opening, whole.

`format1.zip` is a backup, made by 0.1.0, of the invented study in `tests/support/camps.py`, and
`format1.json` lists the classes that its model files can name. If a test here fails, the change needs
a new format number and a migration, not a new backup.
"""

import inspect
import json
import pkgutil
from pathlib import Path

import duckdb
import pandas as pd
import pytest

from stance_core import Workspace
from stance_core.errors import WorkspaceError

HERE = Path(__file__).parent
COLUMNS = "SELECT table_name, column_name, data_type FROM duckdb_columns() WHERE NOT internal ORDER BY ALL"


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


@pytest.mark.parametrize(("name", "stored"), json.loads((HERE / "format1.json").read_text()).items())
def test_every_class_that_a_model_file_may_name_can_be_built_from_its_stored_fields(name, stored):
    parameters = inspect.signature(pkgutil.resolve_name(name)).parameters
    required = {key for key, parameter in parameters.items() if parameter.default is parameter.empty}
    assert required <= set(stored) <= set(parameters)


def test_a_newer_format_is_refused_untouched(old):
    with duckdb.connect(old.services.store.file) as db:
        db.execute("UPDATE settings SET value = '99' WHERE key = 'format'")
    before = old.services.store.file.read_bytes()
    with pytest.raises(WorkspaceError, match="format 99"):
        Workspace(old.path)
    assert old.services.store.file.read_bytes() == before
