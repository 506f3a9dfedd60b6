"""Every page in every state of a workspace: it says what it is for and what to do, and nothing is cut off.

With `STANCE_SCREENSHOTS=FOLDER`, each is also saved there, in both themes and at both widths.
"""

import os
from contextlib import contextmanager
from itertools import product
from pathlib import Path

import psutil
import pytest
from playwright.sync_api import expect

from tests.support.browser import App
from tests.support.layout import flaws
from tests.support.studies import demo

PAGES = ("Timeline", "Data", "Label", "Models", "Experiments", "Network")
SCREENSHOTS = os.environ.get("STANCE_SCREENSHOTS")
LOOKS = list(product(("light", "dark"), (1280, 1920))) if SCREENSHOTS else [("light", 1280)]
TARGET = "lockdown"


def unlabelled():
    return demo().posts[["author", "created_at", "text"]].head(300)


def unscored(workspace):
    workspace.import_posts(unlabelled(), target=TARGET)


def busy(workspace):
    unscored(workspace)
    with workspace.services.store.locked():
        job = workspace.services.jobs.start(
            f"Training auto and scoring {TARGET}", "train_and_predict", target=TARGET
        )
        psutil.Process(job.pid).suspend()
    workspace.services.jobs.update(
        job.id, message="Encoding posts: 256 of 1,000, about 32 s left", fraction=0.256
    )


def failed(workspace):
    unscored(workspace)
    job = workspace.services.jobs.start(
        "Training auto", "train", target=TARGET, settings={"encoder": str(workspace.path)}
    )
    job.process().wait()


def damaged(workspace):
    workspace.services.store.file.write_bytes(b"not a database" * 1000)


def finished(workspace):
    workspace.load_demo()
    workspace.label(TARGET, workspace.services.models.task(TARGET).labelled["id"][0], "none", "ana")
    workspace.services.distillation.distill_and_predict(TARGET)
    workspace.services.queue.refit_queue(TARGET)
    workspace.experiment(shots=[0, 25], seeds=[24, 524], recipes=["lexical", "majority"])


# For each state: how to reach it, and words that a page must then show. "" is any other page.
STATES = {
    "empty": (
        lambda workspace: None,
        {
            "Timeline": "Load the demo",
            "Data": "as they were exported",
            "Experiments": "needs labelled posts",
            "Network": "no edges yet",
            "": "no posts yet",
        },
    ),
    "no target": (
        lambda workspace: workspace.import_posts(unlabelled()),
        {
            "Data": "Go to Targets",
            "Experiments": "needs labelled",
            "Network": "Colour by",
            "": "no target yet",
        },
    ),
    "unscored": (
        unscored,
        {
            "Timeline": "A first reading needs no labels",
            "Data": "as they were exported",
            "Label": "0 of the 50 random labels",
            "Models": "no model for this target yet",
            "Experiments": "needs labelled posts",
            "Network": "Train a model",
        },
    ),
    "busy": (busy, {"Timeline": "appears here as soon as", "": "about 32 s left"}),
    "failed": (failed, {"": "holds no model"}),
    "damaged": (damaged, {"": "restore a backup"}),
    "finished": (finished, {"": "Synthetic demo"}),
}


@contextmanager
def opened(browser, workspace, theme, width):
    # Tall, since charts below the window are drawn late.
    app = App(browser, workspace.path, color_scheme=theme, viewport={"width": width, "height": 2200})
    try:
        app.open()
        yield app
        assert app.outside_requests == []
    finally:
        app.context.close()
        app.kill()


def tour(app, words, every_tab):
    """Each view's name, once it is on the screen."""
    page = app.page
    for name in PAGES:
        page.get_by_test_id("stSidebarNav").get_by_role("link", name=name).click()
        expect(page.get_by_role("heading", level=1)).to_have_text(name)
        expect(page.get_by_test_id("stMain")).to_contain_text(words.get(name) or words[""])
        app.settle()
        yield name
        for tab in page.get_by_role("tab").all_inner_texts()[1:] if every_tab else ():
            page.get_by_role("tab", name=tab, exact=True).click()
            app.settle()
            yield f"{name} - {tab}"


@pytest.mark.parametrize("state", STATES)
def test_every_page_guides_and_fits(state, browser, workspace, request):
    reach, words = STATES[state]
    reach(workspace)
    request.addfinalizer(
        lambda: [workspace.services.jobs.cancel(job.id) for job in workspace.services.jobs.all()]
    )
    found = {}
    for theme, width in LOOKS:
        with opened(browser, workspace, theme, width) as app:
            for view in tour(app, words, every_tab=state in ("empty", "unscored", "finished")):
                if state not in ("failed", "damaged"):
                    expect(app.page.get_by_test_id("stAlertContentError")).to_have_count(0)
                if SCREENSHOTS:
                    app.page.wait_for_timeout(700)
                    app.page.screenshot(path=Path(SCREENSHOTS, f"{state} {theme} {width} {view}.png"))
                found[theme, width, view] = flaws(app.page)
    assert {place: wrong for place, wrong in found.items() if wrong} == {}


def test_the_check_notices_cut_and_overlapping_text(browser):
    with browser.new_page() as page:
        page.set_content(
            '<p style="width: 30px; overflow: hidden">Unbreakable</p>'
            '<p>Under</p><p style="margin-top: -32px">Over</p>'
        )
        assert flaws(page) == ["cut off: Unbreakable", "overlap: Over | Under"]
