"""Seconds from a click until the page has answered, in a real browser, and from launch to the first page."""

import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from playwright.sync_api import Page, sync_playwright

from benchmarks.harness import Benchmark, timed
from benchmarks.large_study import TARGET, invent_study
from stance_core import Workspace
from tests.support.browser import App, launch_chromium

# Per page, besides every tab: the role and the name of each control to click.
CONTROLS = {
    "Timeline": [
        ("radio", "Score"),
        ("radio", "Shares"),
        ("radio", "Net"),
        ("radio", "Week"),
        ("radio", "Day"),
        ("text", "One voice per author"),
        ("text", "Count retweets"),
    ],
    "Data": [],
    "Label": [("button", "Favor"), ("button", "Undo")],
    "Models": [],
    "Experiments": [],
    "Network": [("radio", "Community"), ("radio", "Likes")],
}

# Notes when the user last pressed something, and when the script last came to rest.
_STOPWATCH = """() => {
    const app = document.querySelector('[data-testid="stApp"]');
    addEventListener("pointerdown", () => { window.pressed = performance.now(); window.rested = 0; }, true);
    new MutationObserver(() => {
        window.rested = app.dataset.testScriptState === "notRunning" ? performance.now() : 0;
    }).observe(app, {attributeFilter: ["data-test-script-state"]});
}"""


def _click(app: App, role: str, name: str) -> float:
    page: Page = app.page
    (page.get_by_text(name) if role == "text" else page.get_by_role(role, name=name)).first.click()  # type: ignore[arg-type]
    page.wait_for_function("window.rested > 0")
    app.settle()
    return page.evaluate("(window.rested - window.pressed) / 1000")


def _tour(app: App) -> dict[str, float]:
    seconds = {}
    for page in [*list(CONTROLS)[1:], "Timeline"]:
        seconds[page] = _click(app, "link", page)
        if page == "Timeline":
            app.page.get_by_test_id("stSidebar").get_by_text("Options").click()
        for role, name in CONTROLS[page]:
            seconds[f"{page}: {name}"] = _click(app, role, name)
        for tab in app.page.get_by_role("tab").all_inner_texts()[1:]:
            seconds[f"{page}: {tab}"] = _click(app, "tab", tab)
    return seconds


def _two_tours(make: Callable[[Path], Workspace]) -> list[dict[str, float]]:
    """The first tour meets every page anew. Each tour writes a label, so no result is simply reused."""
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        app = App(launch_chromium(playwright), make(Path(scratch) / "study").path)
        try:
            app.open().evaluate(_STOPWATCH)
            return [_tour(app), _tour(app)]
        finally:
            app.close()


def _demo(folder: Path) -> Workspace:
    workspace = Workspace(folder)
    workspace.load_demo()
    workspace.services.queue.refit_queue("lockdown")
    workspace.experiment(
        destinations=["masks"], sources=["lockdown"], shots=[0, 20], seeds=[24], recipes=["lexical"]
    )
    return workspace


def _large(folder: Path) -> Workspace:
    workspace = invent_study(folder, 1_000_000)
    workspace.prepare_network()
    workspace.services.queue.refit_queue(TARGET)
    return workspace


def clicks(bench: Benchmark) -> pd.DataFrame:
    tours = {
        f"{size}, {when}": tour
        for size, make in (("demo", _demo), ("1M posts", _large))
        for when, tour in zip(("first", "warm"), bench.once(size, _two_tours, make), strict=True)
    }
    return pd.DataFrame(tours).round(2).astype("str").fillna("").reset_index(names="page or control")


def _launch() -> dict[str, float]:
    command = [Path(sys.executable).with_name("stance"), "--help"]
    seconds = {"`stance --help`": min(timed(partial(subprocess.check_output, command))[1] for _ in range(3))}
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        browser, began = launch_chromium(playwright), time.perf_counter()
        app = App(browser, Path(scratch) / "new")
        try:
            app.page.goto(f"http://127.0.0.1:{app.port}")
            app.page.wait_for_function("document.body.innerText.includes('Load the demo')")
            seconds["launch to the first page"], began = time.perf_counter() - began, time.perf_counter()
            app.page.get_by_role("button", name="Load the demo").click()
            app.page.wait_for_function("document.querySelector('.js-plotly-plot .scatterlayer path')")
            return seconds | {"one click to the demo's timeline": time.perf_counter() - began}
        finally:
            app.close()


def launch(bench: Benchmark) -> pd.DataFrame:
    return pd.DataFrame(bench.once("launch", _launch).items(), columns=["step", "seconds"])


if __name__ == "__main__":
    Benchmark("pages", __doc__).run(launch, clicks)
