"""Downloads, against a stand-in for the hub on loopback."""

import json
import threading
from dataclasses import fields
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from huggingface_hub import constants

from stance_core.errors import EncoderError
from stance_core.features import hub
from stance_core.features.nli import DEFAULT_ENCODER
from stance_core.models.recipes import RECIPES, get_recipe


@pytest.fixture
def requests(tmp_path, monkeypatch):
    """The path and user agent of each request to a hub that lists one file per model, and serves none."""
    seen = []

    class Hub(BaseHTTPRequestHandler):
        def do_GET(self):
            seen.append((self.path, self.headers["User-Agent"]))
            listing = json.dumps([{"type": "file", "path": "config.json", "size": 2, "oid": "0"}])
            self.send_response(200 if "/tree/" in self.path else 404)
            self.end_headers()
            self.wfile.write(listing.encode())

        def do_HEAD(self):
            self.send_response(200)
            for header in {
                "ETag": "0",
                "Content-Length": "2",
                "X-Repo-Commit": self.path.split("/")[-2],
            }.items():
                self.send_header(*header)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Hub) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        endpoint = f"http://127.0.0.1:{server.server_port}"
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, endpoint)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", endpoint)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "models"))
        monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
        hub._snapshot.cache_clear()
        yield seen
        server.shutdown()


def test_a_download_asks_for_the_pinned_revision_and_sends_no_telemetry(requests):
    with pytest.raises(EncoderError, match="Cannot download"):
        hub.locate(DEFAULT_ENCODER)
    assert requests
    for path, agent in requests:
        assert hub.REVISIONS[DEFAULT_ENCODER] in path
        assert "torch" not in agent


def test_a_stored_model_keeps_its_own_revision(requests):
    with pytest.raises(EncoderError):
        hub.Checkpoint(DEFAULT_ENCODER, "a" * 40).folder()
    assert {"a" * 40 in path for path, _ in requests} == {True}


def test_a_cache_that_cannot_be_written_is_not_blamed_on_the_network(requests, tmp_path):
    (tmp_path / "models").write_text("a file, where a folder should be")
    with pytest.raises(EncoderError, match=r"Cannot save the model .* Set HF_HOME"):
        hub.locate(DEFAULT_ENCODER)


def test_every_default_model_is_pinned():
    settings = [setting for name in RECIPES for setting in fields(get_recipe(name))]
    assert {s.default for s in settings if s.name in ("encoder", "student", "multilingual")} == set(
        hub.REVISIONS
    )
