import subprocess
import sys
import sysconfig
from pathlib import Path

from playwright.sync_api import expect

from tests.support.browser import App


def test_an_installed_wheel_has_the_commands_the_pages_and_the_demo(browser, tmp_path, monkeypatch):
    site = tmp_path / "site"
    pip = [
        sys.executable,
        "-m",
        "pip",
        "install",
        "-q",
        "--no-deps",
        "--no-build-isolation",
        "--target",
        site,
    ]
    subprocess.run([*pip, Path(__file__).parents[1]], check=True)
    # With -S, the link from this environment to the checkout is not followed: only the wheel can answer.
    monkeypatch.setenv("PYTHONPATH", f"{site}:{sysconfig.get_path('purelib')}")
    command = (sys.executable, "-S", str(site / "bin" / "stance"))
    subprocess.run([*command, "demo"], check=True, cwd=tmp_path)

    app = App(browser, tmp_path / "workspace", command)
    try:
        expect(app.open().locator(".js-plotly-plot").first).to_be_visible()
        expect(app.open("models").get_by_text("Cross-validated on")).to_be_visible()
        assert app.page.get_by_role("button", name="Deploy").count() == 0  # The settings came along too.
    finally:
        app.close()
    assert app.outside_requests == []
