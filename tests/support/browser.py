"""The real app in a real browser."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode, urlsplit
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect, sync_playwright

from stance_core.jobs.board import Board

PATIENCE_MS = 90_000
expect.set_options(timeout=PATIENCE_MS)


class App:
    """A server on one workspace, and a tab that records every request for another host."""

    def __init__(self, browser, workspace, command=(sys.executable, "-m", "stance_core.cli"), **context):
        self.workspace, self.command = Path(workspace), command
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.outside_requests = []
        self.context = browser.new_context(**{"viewport": {"width": 1280, "height": 900}, **context})
        self.context.set_default_timeout(PATIENCE_MS)
        self.context.on("request", self._note)
        self.page = self.context.new_page()
        self.start()

    def start(self):
        self.server = subprocess.Popen(
            [*self.command, "app", "--port", str(self.port), "--workspace", str(self.workspace)],
            env=os.environ | {"STREAMLIT_SERVER_HEADLESS": "true"},
            cwd=self.workspace.parent,
        )
        for _ in range(1200):
            with suppress(OSError), urlopen(f"http://127.0.0.1:{self.port}/_stcore/health"):
                return
            time.sleep(0.05)
        raise TimeoutError("the server did not start")

    def kill(self):
        self.server.kill()
        self.server.wait()

    def close(self):
        self.context.close()
        self.kill()
        if self.workspace.exists():
            board = Board(self.workspace)
            for job in board.all():
                board.cancel(job.id)

    def open(self, page="", **query):
        self.page.goto(f"http://127.0.0.1:{self.port}/{page}?{urlencode(query)}")
        self.page.get_by_role("heading", level=1).wait_for()
        return self.settle()

    def settle(self):
        """Wait until the script has run to its end, and check that it did not crash."""
        self.page.wait_for_timeout(250)
        self.page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]').wait_for()
        expect(self.page.get_by_test_id("stSkeleton")).to_have_count(0)
        assert self.page.get_by_test_id("stException").count() == 0
        assert self.page.get_by_test_id("stAlert").filter(has_text="Unexpected ").all_inner_texts() == []
        return self.page

    def chart_with(self, text):
        """Wait for a chart that shows `text`. While a script runs, an old chart can stand beside the new."""
        expect(self.page.locator(".js-plotly-plot").filter(has_text=text).first).to_be_attached()

    def choose(self, label, option):
        """Pick an option of a select box."""
        self.page.get_by_role("combobox", name=label).click()
        self.page.get_by_role("option", name=option, exact=True).click()
        return self.settle()

    def _note(self, request):
        if urlsplit(request.url).hostname not in ("127.0.0.1", None):
            self.outside_requests.append(request.url)


def launch_chromium(playwright):
    flags = [
        "--disable-gpu",
        "--disable-quic",
        "--disable-background-networking",
        "--disable-component-update",
        "--no-proxy-server",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",  # No request can leave the machine.
    ]
    return playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture(scope="session")
def browser():
    if not shutil.which("chromium"):
        pytest.skip("the browser tests need chromium on PATH")
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture
def app(browser, workspace):
    running = App(browser, workspace.path)
    yield running
    running.close()
    assert running.outside_requests == []
