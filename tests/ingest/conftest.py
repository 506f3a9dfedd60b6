import json

import pytest


@pytest.fixture
def write(tmp_path):
    """Write text, bytes, or a list of records as JSON lines, and return the path."""

    def write(content, name="posts.csv"):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture
def stored(workspace):
    """The workspace's posts by id, and its edges as "source relation target"."""

    def stored():
        posts = workspace.services.store.query("SELECT * FROM posts ORDER BY id").set_index("id")
        edges = workspace.services.store.query("SELECT source, relation, target FROM edges")
        return posts, {" ".join(edge) for edge in edges.itertuples(index=False)}

    return stored


@pytest.fixture
def imported(workspace, stored):
    """Import posts, and return the report with what is then stored."""
    return lambda *files, **hints: (workspace.import_posts(*files, **hints)[0], *stored())
