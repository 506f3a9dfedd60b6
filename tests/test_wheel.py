import subprocess
import sys
import sysconfig
import tomllib
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path

from playwright.sync_api import expect

from tests.support.browser import App


def handshake(port, host):
    """The status with which our server on loopback answers a session that was addressed to `host`."""
    headers = {"Host": f"{host}:{port}", "Origin": f"http://{host}:{port}", "Connection": "Upgrade"}
    headers |= {"Upgrade": "websocket", "Sec-WebSocket-Version": "13", "Sec-WebSocket-Key": "A" * 22 + "=="}
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", "/_stcore/stream", headers=headers)
        return connection.getresponse().status


def test_an_installed_wheel_has_the_commands_the_pages_and_the_demo(browser, tmp_path, monkeypatch):
    site = tmp_path / "site"
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-build-isolation"]
    subprocess.run([*pip, "--target", site, Path(__file__).parents[1]], check=True)
    # With -S, the link from this environment to the checkout is not followed: only the wheel can answer.
    monkeypatch.setenv("PYTHONPATH", f"{site}:{sysconfig.get_path('purelib')}")
    command = (sys.executable, "-S", str(site / "bin" / "stance"))
    subprocess.run([*command, "demo"], check=True, cwd=tmp_path)
    project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
    assert subprocess.check_output([*command, "--version"], text=True) == f"stance {project['version']}\n"

    app = App(browser, tmp_path / "workspace", command)
    try:
        expect(app.open().locator(".js-plotly-plot").first).to_be_visible()
        expect(app.open("models").get_by_text("Cross-validated on")).to_be_visible()
        assert app.page.get_by_role("button", name="Deploy").count() == 0  # The settings came along too.
        assert handshake(app.port, "localhost") == 101
        assert handshake(app.port, "other.test") == 403
    finally:
        app.close()
    assert app.outside_requests == []
