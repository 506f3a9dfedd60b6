from itertools import combinations

import numpy as np
import pandas as pd
from playwright.sync_api import expect
from streamlit.testing.v1 import AppTest

from stance_core.locations import APP_ROOT
from tests.support.opinions import simulate, store
from tests.support.studies import written


def open_page():
    page = AppTest.from_file(APP_ROOT / "app.py", default_timeout=90).run()
    assert not page.exception
    assert not page.error
    return page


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
    expect(chart).to_contain_text("Synthetic demo")
    app.settle()
    expect(page.get_by_text("which needs no download")).to_contain_text("lexical")
    expect(page.get_by_role("button", name="Upgrade to auto")).to_be_visible()
    expect(page.get_by_text("Net is corrected with")).to_be_visible()

    # Every event can be read: no flag hides another, and the key's columns fit side by side.
    flags, key = boxes(chart.locator(".subplot.xy3 .textpoint")), boxes(chart.locator(".annotation-text"))
    frame = chart.bounding_box()
    assert len(flags) == 23
    assert not any(overlap(a, b) for a, b in combinations(flags + key, 2))
    assert all(box["x"] + box["width"] <= frame["x"] + frame["width"] for box in key)
    assert all(box["y"] + box["height"] <= frame["y"] + frame["height"] for box in key)

    point = chart.locator(".subplot.xy .scatterlayer .point").nth(40)
    point.hover(force=True)
    expect(chart.locator(".hoverlayer")).to_contain_text("10 Apr")
    point.click(force=True)
    expect(page.get_by_role("dialog")).to_contain_text("Friday 10 April 2020")
    expect(page.get_by_role("dialog")).to_contain_text(
        workspace.posts_on("lockdown", "2020-04-10")["text"][0]
    )

    app.open(community="Community 2")
    expect(chart.locator(".legend")).to_contain_text("Community 2(others)")
    page.get_by_role("tab", name="Download").click()
    for button, content in (("Chart as SVG", b"<svg"), ("Report", b"Computed from the synthetic demo")):
        app.settle()
        with page.expect_download() as download:
            page.get_by_role("button", name=button).click()
        assert content in download.value.path().read_bytes()


def test_an_event_is_edited_in_the_page(app, workspace):
    store(workspace, simulate(np.zeros(10), per_day=5))
    workspace.set_events(pd.DataFrame({"date": ["2020-03-05"], "title": ["Old"]}))
    page = app.open()
    page.get_by_role("tab", name="Edit events").click()
    app.settle()
    page.locator(".dvn-scroller").dblclick(position={"x": 300, "y": 52})
    page.locator("#portal textarea").fill("Curfew begins")
    page.keyboard.press("Enter")
    expect(page.get_by_test_id("glide-cell-2-0")).to_have_text("Curfew begins")
    app.settle().get_by_role("button", name="Save events").click()
    expect(page.locator(".annotation-text", has_text="Curfew begins")).to_be_visible()
    expect(page.locator(".js-plotly-plot")).to_have_count(1)
    assert workspace.events()["title"].tolist() == ["Curfew begins"]


def test_unscored_posts_come_with_the_button_that_scores_them(workspace):
    posts = written(count=80)
    workspace.import_posts(posts[60:].drop(columns="stance"), target="lockdown")
    assert [button.label for button in open_page().button] == ["Train and score"]

    workspace.import_posts(posts[:60], target="lockdown")
    workspace.train("lockdown", recipe="lexical")
    page = open_page()
    assert page.warning[0].value == "Partial: 20 of 80 posts are not scored yet."
    assert [button.label for button in page.button] == ["Score them"]
    assert page.get("plotly_chart")


def test_without_labels_the_page_says_how_many_to_add_and_every_control_works(workspace):
    store(workspace, simulate(np.zeros(10), per_day=5), region="north")
    store(workspace, simulate(np.zeros(3), per_day=5), target="masks", name="masks.csv")
    page = open_page()
    assert any("Label 50 more posts" in caption.value for caption in page.caption)
    changes = [
        lambda: page.sidebar.multiselect[0].select("masks"),
        lambda: page.selectbox(key="split").select("region"),
        lambda: page.sidebar.toggle[1].set_value(True),
        lambda: page.segmented_control[1].set_value("week"),
        lambda: page.segmented_control[0].set_value("score"),
        lambda: page.selectbox(key="time zone").select("Asia/Tokyo"),
    ]
    for change in changes:
        before = page.get("plotly_chart")[0].proto.spec
        change().run()
        assert not page.exception
        assert not page.error
        assert page.get("plotly_chart")[0].proto.spec != before or change in (changes[2], changes[5])
    assert workspace.time_zone() == "Asia/Tokyo"
