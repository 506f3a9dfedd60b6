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
