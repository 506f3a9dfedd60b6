"""The Data page in a real browser."""

import gzip

import pandas as pd
from playwright.sync_api import expect

from stance_core import Workspace
from stance_core.locations import workspaces_home


def upload(app, **files):
    payloads = [
        {"name": name, "mimeType": "text/plain", "buffer": content} for name, content in files.items()
    ]
    app.page.locator('input[type="file"]').set_input_files(payloads)


def click(app, name, role="button"):
    app.page.get_by_role(role, name=name).last.click()
    return app.settle()


def test_files_are_previewed_corrected_imported_exported_and_removed(app, workspace, tmp_path):
    page = app.open("data")
    page.set_viewport_size({"width": 1280, "height": 1800})  # scrolling would close an open list
    posts = b"id,user,date,msg,label\n1,kit,03/04/2020,Wear one,1\n2,lee,05/04/2020,,1\n"
    upload(app, **{"../posts.csv": posts, "dates.csv.gz": gzip.compress(b"date,title\n2020-03-22,Pause\n")})
    expect(page.get_by_text("no text column")).to_be_visible()
    expect(page.get_by_role("button", name="Import")).to_be_disabled()
    app.settle()
    app.choose("Text column", "msg")
    expect(page.get_by_text("day first or month first")).to_be_visible()
    app.choose("03/04/2020 means", "Day first (3 April)")
    app.choose("1 means", "favor")
    page.get_by_role("combobox", name="Target").first.fill("masks")
    page.keyboard.press("Enter")
    app.choose("How were the labelled posts chosen?", "At random")
    click(app, "Import")
    expect(page.get_by_text("1 new post, 1 label, 1 row skipped")).to_be_visible()
    expect(page.get_by_text("1 new event.")).to_be_visible()
    assert [path.name for path in (workspace.path / "uploads").glob("*/*")] == ["import.reports"]

    click(app, "Export", "tab")
    with page.expect_download() as download:
        click(app, "Posts")
    (post,) = pd.read_csv(download.value.path()).itertuples()
    assert (post.created_at[:10], post.target, post.stance) == ("2020-04-03", "masks", "favor")

    click(app, "Imported", "tab")
    click(app, "Remove this import")
    click(app, "Remove for good")
    expect(page.get_by_text("Removed")).to_be_visible()
    assert workspace.imports()["kind"].tolist() == ["posts"]
    assert workspace.imports()["sample"].tolist() == ["random"]


def test_a_new_version_of_a_file_is_noticed_and_an_author_is_erased_after_a_question(
    app, workspace, tmp_path
):
    (tmp_path / "posts.csv").write_text(
        "author,date,text\nkit,2020-04-01,Masks wrok\nlee,2020-04-01,Open up\n"
    )
    workspace.import_posts(tmp_path / "posts.csv", target="masks")
    page = app.open("data")
    page.set_viewport_size({"width": 1280, "height": 1400})
    upload(app, **{"posts.csv": (tmp_path / "posts.csv").read_bytes().replace(b"wrok", b"work")})
    expect(page.get_by_text("looks like a new version")).to_be_visible()
    expect(page.get_by_role("button", name="Import")).to_be_disabled()
    page.get_by_text("Replace it").click()
    expect(page.get_by_role("button", name="Import")).to_be_enabled()
    click(app, "Import")
    expect(page.get_by_text("It replaces import 1")).to_be_visible()
    assert workspace.counts("masks")["posts"] == 2

    click(app, "Imported", "tab")
    page.get_by_text("Erase an author").click()
    page.get_by_role("textbox", name="id or handle").fill("@Kit")
    click(app, "See what would go")
    expect(page.get_by_role("dialog")).to_contain_text("erases 1 post")
    assert workspace.contents()["posts"] == 2
    click(app, "Remove for good")
    expect(page.get_by_text("Removed 1 post")).to_be_in_viewport()


def test_a_target_is_made_from_keywords_and_a_workspace_is_backed_up_restored_and_deleted(app, workspace):
    workspace.import_posts(pd.DataFrame({"text": ["End the lockdown", "Lockdowns work", "Nice day"]}))
    page = app.open("data")
    click(app, "Targets", "tab")
    page.get_by_role("textbox", name="Name").fill("lockdown")
    page.get_by_role("textbox", name="keywords").fill("lockdown*")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("2 of 3 posts match")).to_be_visible()
    click(app, "Create")
    expect(page.get_by_text("Saved the target")).to_be_visible()

    click(app, "Workspaces", "tab")
    with page.expect_download() as download:
        click(app, "Back up")
    upload(app, **{"backup.zip": download.value.path().read_bytes()})
    page.get_by_role("textbox", name="new workspace").fill("copy")
    expect(page.get_by_role("button", name="Create and open")).to_be_enabled()
    click(app, "Create and open")
    expect(page.get_by_role("combobox", name="Workspace")).to_have_value("copy")
    assert Workspace(workspaces_home() / "copy").services.targets.target_table()["posts"].tolist() == [2]

    click(app, "Delete")
    page.get_by_role("textbox", name="to confirm").fill("copy")
    click(app, "Delete for good")
    expect(page.get_by_text("Workspace: workspace")).to_be_visible()
    assert not (workspaces_home() / "copy").exists()
