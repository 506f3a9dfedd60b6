"""A format-1 workspace, built from a frozen copy of that format's schema, must keep opening.

`format1/schema.sql` was made with `cat stance_core/store/schema/*.sql`. Once a release has that format,
a change of schema needs a new format number and a migration, not a new copy.
"""

from pathlib import Path

import duckdb
import pandas as pd
import pytest

from stance_core import Workspace
from stance_core.errors import WorkspaceError

COLUMNS = "SELECT table_name, column_name, data_type FROM duckdb_columns() WHERE NOT internal ORDER BY ALL"


def build(folder, *changes):
    folder.mkdir()
    with duckdb.connect(folder / "workspace.duckdb") as db:
        recipe = [
            (Path(__file__).parent / "format1" / name).read_text("utf-8")
            for name in ("schema.sql", "rows.sql")
        ]
        for statements in (*recipe, *changes):
            db.execute(statements)
    return folder


def test_a_format_1_workspace_opens_with_all_its_data(tmp_path, workspace):
    old = Workspace(build(tmp_path / "old"))
    pd.testing.assert_frame_equal(old.store.query(COLUMNS), workspace.store.query(COLUMNS))
    assert list(old.contents().values()) == [2, 2, 1, 1, 1, 0]
    assert old.import_report(2).kept == 2
    old.export_posts(tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv")["author"][0] == "anon-06ef067afee10b9f"
    assert old.import_posts(pd.DataFrame({"text": ["No mask for me"]}))[0].id == 3


def test_a_newer_format_is_refused_untouched(tmp_path):
    file = (
        build(tmp_path / "new", "UPDATE settings SET value = '99' WHERE key = 'format'") / "workspace.duckdb"
    )
    before = file.read_bytes()
    with pytest.raises(WorkspaceError, match="format 99"):
        Workspace(file.parent)
    assert file.read_bytes() == before
