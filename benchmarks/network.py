"""The Network page: how soon it draws, and whether it finds known camps."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import psutil
from playwright.sync_api import sync_playwright
from sklearn.metrics import silhouette_score
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from benchmarks import corpora
from benchmarks.harness import Benchmark
from stance_core import Workspace
from tests.support.browser import App, launch_chromium


def drawing(bench: Benchmark) -> pd.DataFrame:
    """Seconds from a click until VaxxStance's graph is on the canvas, in a server that has not drawn it."""
    return pd.DataFrame(
        bench.once("drawing", _draw, bench.corpora), columns=["step", "seconds", "server CPU"]
    )


def camps(bench: Benchmark) -> pd.DataFrame:
    """Whether the drawing, which never sees a label, parts the authors who favor from those who oppose."""
    twiusd = corpora.twiusd(bench.corpora, "train")
    studies = {
        "TIMME": ("timme", corpora.timme(bench.corpora)),
        "VaxxStance": ("vaxxstance_basque", corpora.vaxxstance(bench.corpora)),
        **{f"TwiUSD, {target}": ("twiusd", posts) for target, posts in twiusd.items()},
    }
    rows = [
        {"corpus": name, **bench.once(f"camps {name}", _part, posts, corpora.edges(bench.corpora, corpus))}
        for name, (corpus, posts) in studies.items()
    ]
    return pd.DataFrame(rows)


def _draw(folder: Path) -> list[tuple[str, float, float]]:
    with TemporaryDirectory() as scratch, sync_playwright() as playwright:
        workspace = Workspace(Path(scratch) / "study")
        workspace.import_posts(corpora.vaxxstance(folder))
        workspace.import_edges(corpora.edges(folder, "vaxxstance_basque"))
        app = App(launch_chromium(playwright), workspace.path)
        server = psutil.Process(app.server.pid)

        def until_drawn(role: str, name: str, legend: str) -> tuple[float, float]:
            control = app.settle().get_by_role(role, name=name)
            began, used = time.perf_counter(), sum(server.cpu_times()[:2])
            control.click()
            drawn = app.page.frame_locator("iframe").locator("body[data-drawn]").get_by_text(legend).first
            while not drawn.is_visible():  # Playwright's own waiting backs off to half a second
                time.sleep(0.02)
            return time.perf_counter() - began, sum(server.cpu_times()[:2]) - used

        try:
            app.open()
            steps = [("first visit", *until_drawn("link", "Network", "favor"))]
            app.page.get_by_role("link", name="Models").click()
            steps.append(("next visit", *until_drawn("link", "Network", "favor")))
            return [*steps, ("another colouring", *until_drawn("radio", "Community", "Community 1"))]
        finally:
            app.close()


def _part(posts: pd.DataFrame, edges: pd.DataFrame) -> dict[str, float]:
    with TemporaryDirectory() as scratch:
        workspace = Workspace(scratch)
        workspace.import_posts(posts[["author", "text", "stance"]], target="it")
        workspace.import_edges(edges)
        sided = workspace.drawing("follows", "stance", "it").accounts.query("group in ('favor', 'against')")
    places, sides = sided[["x", "y"]], sided["group"].astype("str")
    return {
        "authors drawn with a side": len(sided),
        "larger side": sides.value_counts(normalize=True).max(),
        "side told from 5 nearest": cross_val_score(KNeighborsClassifier(), places, sides).mean(),
        "silhouette": silhouette_score(places, sides),
    }


if __name__ == "__main__":
    Benchmark("network", __doc__).run(drawing, camps)
