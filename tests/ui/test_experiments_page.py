import re

from playwright.sync_api import expect

from tests.support import camps


def test_run_an_experiment_then_ablate_it_and_read_a_cell(workspace, app):
    page = app.open("experiments")
    expect(page.get_by_text("An experiment needs labelled posts")).to_be_visible()

    camps.fill(workspace)
    page = app.open("experiments")
    for recipe in ("auto", "lexical"):
        page.get_by_role("button", name=recipe, exact=True).click()
        app.settle()
    shots = page.get_by_role("textbox", name="Shots")
    shots.fill("400")
    shots.press("Enter")
    expect(page.get_by_text("too few labels for 400 shots")).to_be_visible()
    shots.fill("40")
    shots.press("Enter")
    expect(page.get_by_text("20 runs, about")).to_be_visible()
    page.get_by_role("button", name="Run", exact=True).click()
    expect(page.get_by_text(re.compile(r"Macro-F1 at 40 shots.*Seeds: 5\."))).to_be_visible()

    for view in ("Confusion", "Shots", "Only one right", "Runs", "Ablation"):
        page.get_by_role("tab", name=view).click()
        app.settle()
    expect(page.get_by_text("Helps: friends")).to_be_visible()
    expect(page.get_by_text("no difference")).to_be_visible()
    page.get_by_test_id("stCheckbox").filter(has_text="friends").locator("label").click()
    expect(page.get_by_text(re.compile(r"Your choice minus.*: -0\.\d+ .*more than noise"))).to_be_visible()
    app.settle()

    for side, model in enumerate(("Your choice", "As run")):
        page.get_by_test_id("stPlotlyChart").nth(1 + side).locator(".scatterlayer .point").first.click(
            force=True
        )
        expect(page.get_by_text(f"labelled favor and predicted favor ({model})")).to_be_visible()
        app.settle()
    with page.expect_download() as download:
        page.get_by_role("button", name="LaTeX").click()
    assert r"\begin{tabular}" in download.value.path().read_text()
