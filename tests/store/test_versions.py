import pandas as pd
import pytest

from stance_core import Workspace
from stance_core.store import database


def dated(*numbers):
    return pd.DataFrame({"id": numbers, "text": [f"post {n}" for n in numbers], "date": "2020-04-01"})


def test_a_cached_answer_gives_way_to_another_process(workspace, stance):
    assert workspace.targets() == []
    with workspace.services.store.locked():
        assert workspace.targets() == []  # This would wait for the lock if it opened the file.
    stance("target", "add", "masks", own_process=True)
    assert [target.name for target in workspace.targets()] == ["masks"]


def test_a_result_is_kept_until_a_table_behind_it_changes(workspace):
    store, computed = workspace.services.store, []

    def labelled():
        computed.append(True)
        return store.cached("inner", lambda: len(store.query("FROM stances WHERE stance IS NOT NULL")))

    workspace.import_posts(dated(1, 2), target="t")
    assert store.cached("outer", labelled) == 0
    workspace.set_events(pd.DataFrame({"date": ["2020-04-01"], "title": "Pause"}))
    assert (store.cached("outer", labelled), len(computed)) == (0, 1)
    Workspace(workspace.path).label("t", "1", "favor")
    assert (store.cached("outer", labelled), len(computed)) == (1, 2)


@pytest.fixture
def posts_read(monkeypatch):
    """The number of posts in each read for the timeline."""
    sizes, frame = [], database.frame

    def counting(db, sql, *parameters):
        rows = frame(db, sql, *parameters)
        if "created_at" in rows:
            sizes.append(len(rows))
        return rows

    monkeypatch.setattr(database, "frame", counting)
    return sizes


def test_the_timeline_reads_only_the_posts_that_were_added(workspace, posts_read):
    first, _ = workspace.import_posts(dated(1, 2), dated(3), target="t")
    workspace.label("t", "1", "favor")
    assert workspace.timeline_basis("t").posts == 3
    workspace.label("t", "3", "favor")
    assert workspace.timeline_basis("t").labelled == 2
    workspace.import_posts(dated(3, 4, 5).assign(author="Kit")[1:], target="t")
    assert workspace.timeline_basis("t").posts == 5
    assert posts_read == [3, 2]
    workspace.remove_import(first.id)
    assert (workspace.timeline_basis("t").posts, workspace.timeline_basis("t").labelled) == (3, 1)
