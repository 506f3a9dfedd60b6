"""What every page shares: the choices in the address, the links between pages, and failures."""

from playwright.sync_api import expect

from stance_core import Workspace
from stance_core.locations import workspaces_home
from tests.support.studies import demo, written


def follow(app, link):
    app.page.get_by_role("link", name=link).first.click()
    return app.settle()


def test_workspace_target_and_coder_outlive_a_reload_on_any_page(app):
    other = Workspace(workspaces_home() / "other")
    for name in ("lockdown", "masks"):
        other.import_posts(written(name, 20), target=name)
    page = app.open("label", coder="ana")
    app.choose("Workspace", "other")
    app.choose("Target", "masks")
    for name in ("Data", "Experiments", "Timeline", "Label"):
        follow(app, name).reload()
        expect(page.get_by_role("heading", level=1)).to_have_text(name)
        app.settle()
    expect(page.get_by_role("combobox", name="Workspace")).to_have_value("other")
    expect(page.get_by_role("combobox", name="Target")).to_have_value("masks")
    expect(page.get_by_role("textbox", name="Coder")).to_have_value("ana")

    expect(app.open(workspace="gone").get_by_text("There is no workspace “gone”")).to_be_visible()


def test_links_open_the_tab_or_the_mode_that_they_promise(app, workspace):
    workspace.import_posts(written(count=40).drop(columns="stance"))
    page = app.open("data")
    expect(follow(app, "Go to Targets").get_by_role("button", name="Create")).to_be_visible()
    follow(app, "Models")
    expect(follow(app, "Go to Targets").get_by_role("button", name="Create")).to_be_visible()
    page.reload()
    expect(page.get_by_role("button", name="Create")).to_be_visible()

    workspace.add_target("lockdown")
    workspace.services.predictions.train_and_predict("lockdown", recipe="lexical")
    follow(app, "Timeline")
    follow(app, "Add labels")
    expect(page.get_by_role("radio", name="Random only")).to_be_checked()
    page.keyboard.press("f")
    expect(page.get_by_text("1 of the 50 random labels")).to_be_visible()


def test_a_click_on_something_that_has_gone_is_answered_in_words(app, workspace):
    workspace.import_posts(written(count=20).drop(columns="stance"), target="lockdown")
    page = app.open("label")
    workspace.edit_target("lockdown", name="curfew")
    page.get_by_role("button", name="Favor").click()
    expect(page.get_by_text('No target "lockdown"').first).to_be_visible()
    page.get_by_role("textbox", name="Guidelines").fill("New rules")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_test_id("stToast")).to_contain_text('Not done. No target "lockdown"')
    app.settle()


def test_a_download_that_fails_says_why(app, workspace):
    workspace.import_posts(written(count=1).assign(text="long " * 8000), target="lockdown")
    page = app.open("data", tab="Export")
    page.get_by_text("Excel").click()
    app.settle().get_by_role("button", name="Posts").click()
    expect(page.get_by_text("Failed to generate")).to_be_visible()
    page.get_by_text("CSV").click()
    expect(page.get_by_text("too long for a cell")).to_be_visible()


def test_a_damaged_workspace_leads_to_its_backup(app, workspace, tmp_path):
    workspace.import_posts(written(count=20), target="lockdown")
    backup = workspace.backup(tmp_path / "backup.zip")
    workspace.services.store.file.write_bytes(b"damage" * 5000)
    page = app.open("models")
    page.locator('input[type="file"]').set_input_files(backup)
    page.get_by_role("textbox", name="new workspace").fill("saved")
    app.settle().get_by_role("button", name="Create and open").click()
    expect(page.get_by_text("has 20 posts")).to_be_visible()


def test_the_view_outlasts_another_page_and_a_tab_does_not(app, workspace):
    posts = demo().posts.query("target == 'masks'")
    workspace.import_posts(posts)
    workspace.services.predictions.train_and_predict("masks", recipe="lexical")
    workspace.add_target("nothing", keywords="zzzz")
    page = app.open()
    page.get_by_role("radio", name="Week").click()
    app.settle()
    app.choose("Split by", "borough")
    follow(app, "Network").get_by_role("tab", name="Export").click()
    app.settle()
    expect(follow(app, "Data").get_by_role("tab", selected=True)).to_have_text("Import")
    expect(follow(app, "Timeline").get_by_role("radio", name="Week")).to_be_checked()
    app.chart_with("Queens")

    app.choose("Target", "nothing")
    for name in ("Label", "Models", "Timeline"):
        expect(follow(app, name).get_by_text("nothing has no posts")).to_be_visible()
