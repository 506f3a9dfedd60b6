"""The Network page: how soon it draws, whether it finds known camps, and how it scales."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import psutil
from playwright.sync_api import sync_playwright
from sklearn.metrics import adjusted_rand_score, silhouette_score
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from benchmarks import corpora
from benchmarks.harness import Benchmark, timed
from stance_core import Workspace
from stance_core.store import models
from stance_core.vocabulary import STANCES
from tests.support.browser import App, launch_chromium

POSTS, EDGES, AUTHORS, SILENT, CAMPS = 1_000_000, 5_000_000, 200_000, 300_000, 6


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


def scale(bench: Benchmark) -> pd.DataFrame:
    """Each verb behind a control, on a million scored posts and five million edges."""
    return pd.DataFrame(bench.once("scale", _scale).items(), columns=["step", "result"])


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


def _scale() -> dict[str, float]:
    with TemporaryDirectory() as scratch:
        workspace = _invent(Path(scratch))
        steps = {"preparing, once (s)": timed(workspace.prepare_network)[1]}
        found = workspace.communities()
        planted = found["author"].str.removeprefix("u").astype(int) % CAMPS
        steps["planted camps recovered (adjusted Rand)"] = adjusted_rand_score(planted, found["community"])
        verbs = {
            "graph, after a write": lambda: workspace.network_html("all", "stance", "it"),
            "graph, another relation": lambda: workspace.network_html("likes", "stance", "it"),
            "graph, another colouring": lambda: workspace.network_html("all", "support"),
            "communities tab": lambda: workspace.community_profiles("it"),
            "ties and stance": lambda: workspace.homophily("it"),
            "map": lambda: workspace.author_map("all", "stance", "it"),
            "look up an account": lambda: workspace.account("@U7", "it"),
            "communities()": workspace.communities,
        }
        workspace.set_time_zone("UTC")
        return steps | {f"{name} (s)": timed(verb)[1] for name, verb in verbs.items()}


def _invent(folder: Path) -> Workspace:
    """Account n is in camp n modulo `CAMPS`. Popularity is skewed, and a quarter of ties ignore the camps."""
    rng, workspace = np.random.default_rng(0), Workspace(folder)

    def named(prefix: str, numbers: np.ndarray) -> pd.Series:
        return prefix + pd.Series(numbers).astype("str")

    authors, words = rng.integers(AUTHORS, size=POSTS), rng.zipf(1.3, (3, POSTS)) % 20_000
    text = (
        named("camp", authors % CAMPS)
        + named(" w", words[0])
        + named(" w", words[1])
        + named(" #w", words[2])
    )
    posts = pd.DataFrame({"id": named("p", np.arange(POSTS)), "author": named("u", authors), "text": text})
    workspace.import_posts(
        posts.assign(text=text + " and a few more words to give it a usual length" * 3), target="it"
    )

    sources = rng.integers(AUTHORS, size=EDGES)
    targets = (rng.random(EDGES) ** 4 * (AUTHORS + SILENT)).astype(int)
    targets += np.where(rng.random(EDGES) < 0.75, sources % CAMPS - targets % CAMPS, 0)
    relations = pd.Series(["follows", "likes", "retweets"]).take(rng.choice(3, EDGES, p=[0.6, 0.2, 0.2]))
    edges = {"source": named("u", sources), "target": named("u", targets), "relation": relations.array}
    workspace.import_edges(pd.DataFrame(edges))

    said = np.where(rng.random(POSTS) < 0.6, authors % 2, rng.integers(3, size=POSTS))
    sure = np.eye(3)[said]
    parts = pd.Series([f'{{"text":{row}}}' for row in np.eye(3).tolist()]).take(said).array
    scored = posts[["id"]].assign(predicted=np.array(STANCES)[said], parts=parts)
    scored[[f"p_{stance}" for stance in STANCES]] = sure
    target_id = workspace.target("it").id
    with workspace.store.write() as db:
        models.make_current(db, target_id, "invented", [], {})
        models.add_predictions(db, target_id, "invented", scored)
    return workspace


if __name__ == "__main__":
    Benchmark("network", __doc__).run(drawing, camps, scale)
