import re
from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pandas as pd
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from stance_core.locations import APP_ROOT
from stance_core.opinion.phrases import signed
from stance_core.ui import frame
from tests.support.opinions import sampled, simulate, store
from tests.support.studies import written


def open_page(**address):
    page = AppTest.from_file(APP_ROOT / "app.py", default_timeout=90)
    page.query_params.update(address)
    page.run()
    assert not page.exception
    assert not page.error
    return page


def tables(page):
    return "".join(table.value.to_csv() for table in page.table).replace("\\", "")


def boxes(locator):
    return [item.bounding_box() for item in locator.all()]


def overlap(a, b):
    return all(
        a[at] < b[at] + b[size] and b[at] < a[at] + a[size] for at, size in (("x", "width"), ("y", "height"))
    )


def test_one_click_draws_the_demo(app, workspace):
    page = app.open()
    page.get_by_role("button", name="Load the demo").click()
    chart = page.locator(".js-plotly-plot")
    app.chart_with("Synthetic demo")
    app.settle()
    expect(page.get_by_text("which needs no download")).to_contain_text("lexical")
    expect(page.get_by_role("button", name="Upgrade to auto")).to_be_visible()
    expect(page.get_by_text("Net is corrected with")).to_be_visible()

    assert page.locator(".st-key-findings").bounding_box()["y"] < chart.bounding_box()["y"]
    page.get_by_role("tab", name="Download").click()
    app.chart_with("Emergency declared")
    app.settle()

    # Every event can be read: no flag hides another, and the key's columns fit side by side.
    flags, key = boxes(chart.locator(".subplot.xy3 .textpoint")), boxes(chart.locator(".annotation-text"))
    whole = chart.bounding_box()
    assert len(flags) == 23
    assert not any(overlap(a, b) for a, b in combinations(flags + key, 2))
    assert all(box["x"] + box["width"] <= whole["x"] + whole["width"] for box in key)
    assert all(box["y"] + box["height"] <= whole["y"] + whole["height"] for box in key)

    chart.scroll_into_view_if_needed()
    point = chart.locator(".subplot.xy .scatterlayer .point").nth(40)
    point.hover(force=True)
    expect(chart.locator(".hoverlayer")).to_contain_text(re.compile("10 April.*smoothed over 7 days"))
    point.click(force=True)
    expect(page.get_by_role("dialog")).to_contain_text("10 April 2020")
    expect(page.get_by_role("dialog")).to_contain_text(
        workspace.posts_on("lockdown", "2020-04-10")["text"][0]
    )

    workspace.rename_community("Community 2", "Shop owners")
    app.open(community="Community 2")
    chart.locator(".subplot.xy .scatterlayer .point").nth(40).click(force=True)
    expect(page.get_by_role("dialog")).to_contain_text("Shop owners, ")
    page.keyboard.press("Escape")
    app.settle()
    page.get_by_role("tab", name="Download").click()
    for button, content in (("Chart as SVG", b"<svg"), ("Report", b"Computed from the synthetic demo")):
        app.settle()
        with page.expect_download() as download:
            page.get_by_role("button", name=button).click()
        assert content in download.value.path().read_bytes()


def test_events_are_edited_levels_imported_and_periods_picked_on_the_chart(app, workspace):
    store(workspace, simulate(np.zeros(10), per_day=5))
    workspace.set_events(pd.DataFrame({"date": ["2020-03-05"], "title": ["Old"]}))
    page = app.open()
    page.get_by_role("tab", name="Policy").click()
    app.settle()
    page.locator(".dvn-scroller").dblclick(position={"x": 220, "y": 52})
    page.locator("#portal textarea").fill("Curfew begins")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("glide-cell-2-0")).to_have_text("Curfew begins")
    app.settle().get_by_role("button", name="Save events").click()
    app.settle()
    assert workspace.events()["title"].tolist() == ["Curfew begins"]

    rows = "CountryName,CountryCode,Date,StringencyIndex\nUtopia,UTO,20200306,10\nUtopia,UTO,20200307,50\n"
    upload = {"name": "oxcgrt.csv", "mimeType": "text/csv", "buffer": rows.encode()}
    page.locator("input[type=file]").set_input_files(upload)
    page.get_by_role("button", name="Import levels").click()
    app.chart_with("Policy in Utopia: Stringency index")

    page.get_by_role("tab", name="Compare").click()
    for first, last, prompt in ((0, 3, "first period"), (5, 9, "second period")):
        expect(page.get_by_text(prompt)).to_be_visible()
        points = app.settle().locator(".subplot.xy .scatterlayer .point")
        points.nth(first).hover(force=True)
        page.mouse.down()
        end = points.nth(last).bounding_box()
        page.mouse.move(end["x"], end["y"], steps=5)
        page.mouse.up()
    said = workspace.compare("curfew", "2020-03-02..2020-03-05", "2020-03-07..2020-03-11")["text"]
    expect(page.get_by_text(said.split(":")[0])).to_be_visible()


def test_unscored_posts_come_with_the_button_that_scores_them(workspace):
    posts = written(count=80)
    workspace.import_posts(posts[60:].drop(columns="stance"), target="lockdown")
    assert [button.label for button in open_page().button] == ["Train and score"]

    workspace.import_posts(posts[:60], target="lockdown")
    workspace.train("lockdown", recipe="lexical")
    page = open_page()
    assert page.warning[0].value == "Partial: 20 of 80 posts are not scored yet."
    assert page.button[0].label == "Score them"
    assert page.get("plotly_chart")


def test_without_labels_the_page_says_how_many_to_add_and_every_control_works(workspace):
    store(workspace, simulate(np.zeros(10), per_day=5), region="north")
    store(workspace, simulate(np.zeros(3), per_day=5), target="masks", name="masks.csv")
    page = open_page()
    assert any("Label 50 more posts" in text.value for text in page.markdown)
    changes = [
        lambda: page.sidebar.multiselect[0].select("masks"),
        lambda: page.selectbox(key="split").select("region"),
        lambda: page.sidebar.toggle[1].set_value(True),
        *(
            lambda name=name: page.segmented_control(key="period").set_value(name)
            for name in ("month", "all")
        ),
        *(
            lambda name=name: page.segmented_control(key="measure").set_value(name)
            for name in ("shares", "score")
        ),
        lambda: page.selectbox(key="time zone").select("Asia/Tokyo"),
    ]
    for change in changes:
        before = page.get("plotly_chart")[0].proto.spec
        change().run()
        assert not page.exception
        assert not page.error
        assert page.get("plotly_chart")[0].proto.spec != before or change is changes[2]
    assert workspace.time_zone() == "Asia/Tokyo"


def test_each_finding_opens_its_evidence_and_groups_are_compared(workspace, monkeypatch):
    # AppTest makes every run look like a server's first, whose restart would drop the click.
    monkeypatch.setattr(frame, "PagesManager", SimpleNamespace(uses_pages_directory=False))
    posts = simulate(np.repeat([0.5, -0.5], 14), per_day=40)
    store(workspace, sampled(posts, 300), region=np.where(posts["truth"] == 0, "north", "south"))
    found = workspace.findings("curfew")
    assert {finding["kind"] for finding in found} == {"level", "trend", "change", "groups", "advice"}
    page = open_page()
    for number, finding in enumerate(found[:-1], 1):
        page.button(f"evidence {number}").click().run()
        assert not page.exception
        assert not page.error
        assert signed(finding["value"]) in tables(page)

    page = open_page(tab="Compare")
    page.segmented_control(key="comparison").set_value("groups").run()
    assert signed(workspace.compare("curfew", "south", "north", split="region")["change"]) in tables(page)
