"""The pyvis page in a real browser."""

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from stance_core.charts.graph import graph_page
from stance_core.network.drawing import Drawing

MARKUP = """<a href="x">link</a></script><img src=x onerror="window.ran=1">{{ 7*7 }}"""


def drawing(names, group="favor"):
    rng = np.random.default_rng(0)
    accounts = pd.DataFrame(rng.uniform(-1, 1, (len(names), 2)), columns=["x", "y"]).assign(
        name=names,
        is_author=True,
        community="Community 1",
        group=pd.Categorical([group] * len(names)),
        ties=2,
    )
    lines = pd.DataFrame(rng.integers(len(names), size=(2 * len(names), 2)), columns=["source", "target"])
    return Drawing(accounts, lines, len(names), len(lines))


@pytest.fixture
def show(browser):
    """Open a drawing. Afterwards, check that the page asked for nothing and reported no error."""
    page, complaints = browser.new_page(offline=True), []
    page.on("request", lambda request: complaints.append(request.url))
    page.on("pageerror", lambda error: complaints.append(error))
    page.on("console", lambda message: message.type == "error" and complaints.append(message.text))

    def open_drawing(drawn):
        page.set_content(graph_page(drawn))
        expect(page.locator("body")).to_have_attribute("data-drawn", str(len(drawn.accounts)))
        return page

    yield open_drawing
    page.close()
    assert complaints == []


def test_1500_accounts_are_drawn_where_they_were_put_with_no_physics_and_no_request(show):
    large = drawing([f"account{n}" for n in range(1500)])
    page = show(large)
    assert page.evaluate("network.physics.options.enabled") is False
    places = pd.DataFrame(page.evaluate("Object.values(network.getPositions())"))
    assert np.corrcoef(places["x"], large.accounts["x"])[0, 1] > 0.9999


def test_names_and_groups_are_text(show):
    page = show(drawing([MARKUP, "other"], group=f"supports {MARKUP}"))
    place = page.evaluate("network.canvasToDOM(network.getPosition(0))")
    page.locator("canvas").hover(position=place)
    expect(page.locator(".vis-tooltip")).to_contain_text(MARKUP)
    expect(page.locator("#legend")).to_contain_text(MARKUP)
    assert page.locator("a, img").count() == 0
    assert page.evaluate("window.ran") is None


def test_nothing_is_written_to_the_working_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert "vis.Network" in graph_page(drawing(["ann", "bob"]))
    assert list(tmp_path.iterdir()) == []
