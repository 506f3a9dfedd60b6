import time

import networkx as nx
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from stance_core.locations import APP_ROOT
from tests.support.browser import App
from tests.support.networks import camp_edges, camp_posts, edges, two_camps


def open_page():
    page = (
        AppTest.from_file(APP_ROOT / "app.py", default_timeout=90).run().switch_page("pages/network.py").run()
    )
    assert not page.exception
    assert [error.value for error in page.error] == []
    return page


def test_without_edges_the_page_says_what_to_import(workspace):
    assert "no edges yet" in open_page().info[0].value


def test_edges_alone_are_drawn(workspace):
    workspace.import_edges(camp_edges())
    assert any("all 57 authors" in caption.value for caption in open_page().caption)


def test_posts_and_edges_that_name_accounts_differently_are_explained(workspace):
    workspace.import_posts(camp_posts())
    workspace.import_edges(edges(("101", "102")))
    assert "both by handle, or both by id" in open_page().info[0].value


def test_a_large_graph_is_prepared_by_a_job_that_stays_cancelled(workspace, monkeypatch):
    monkeypatch.setattr("stance_core.api.network.QUICK_EDGES", 100)
    two_camps(workspace)
    assert "other pages meanwhile" in open_page().info[0].value
    (job,) = workspace.services.jobs.all()
    workspace.services.jobs.cancel(job.id)
    assert "Start the job above again" in open_page().info[0].value
    job = workspace.services.jobs.resume(job.id)
    while workspace.services.jobs.get(job.id).state == "running":
        time.sleep(0.1)
    assert any("all 50 authors" in caption.value for caption in open_page().caption)


def test_a_visit_to_every_tab_in_the_dark(browser, workspace, request):
    app = App(browser, two_camps(workspace).path, color_scheme="dark")
    request.addfinalizer(app.close)
    page, names = app.open("network"), workspace.community_names()
    graph = page.frame_locator("iframe")

    def visit(tab):
        page.get_by_role("tab", name=tab).click()
        app.settle()

    expect(graph.locator("body[data-drawn='57'] #legend")).to_contain_text("against 20")
    ink = page.locator(".stApp").evaluate("app => getComputedStyle(app).color")
    expect(graph.locator("#legend")).to_have_css("color", ink)
    page.get_by_role("radio", name="Community").click()
    expect(graph.locator("#legend")).to_contain_text(f"{names['Community 1']} 30")

    visit("Ties and stance")
    app.chart_with("follows, through a shared account")
    visit("Map of authors")
    expect(page.locator(".legend").get_by_text("Community 2")).to_be_visible()
    visit("Look up an account")
    page.get_by_role("textbox", name="Account").fill("@Red03")
    page.keyboard.press("Enter")
    expect(page.get_by_text(f"{names['Community 2']} · lockdown: ● against")).to_be_visible()

    visit("Export")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download GraphML").click()
    assert {name[:5] for name in nx.read_graphml(download.value.path())} == {"anon-"}

    visit("Communities")
    expect(page.get_by_text("#reopen").last).to_be_visible()
    page.get_by_role("button", name="Rename").nth(1).click()
    page.get_by_role("textbox", name="Name of Community 2").fill("Shop *owners*")
    page.keyboard.press("Enter")
    app.chart_with("Shop *owners*")
    page.keyboard.press("Escape")
    app.settle().get_by_role("link", name="Its timeline").nth(1).click()
    expect(page.get_by_role("heading", name="Timeline", level=1)).to_be_visible()
    expect(page.locator(".st-key-timeline-chart")).to_contain_text("Shop *owners*")
    assert app.outside_requests == []
