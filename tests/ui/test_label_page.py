import pandas as pd
import pytest
from playwright.sync_api import expect

KEYS = {"f": "favor", "a": "against", "n": "none"}


@pytest.fixture
def posts(workspace):
    texts = [f"Post {n} **stays** <b>text</b>" for n in range(60)]
    workspace.import_posts(pd.DataFrame({"text": texts}), target="lockdown")


def post_on(page):
    return page.locator(".st-key-post").get_by_test_id("stText")


def stored(workspace):
    rows = workspace.services.store.query(
        "SELECT text, stance FROM labels JOIN posts ON id = post_id ORDER BY labelled_at"
    )
    return rows.to_numpy().tolist()


def press(page, key, labelled):
    """Returns the text that was on the screen."""
    text = post_on(page).inner_text()
    page.keyboard.press(key)
    expect(post_on(page)).not_to_have_text(text)
    expect(page.locator(".st-key-tally")).to_contain_text(f"You have labelled {labelled}.")
    return text


def test_twenty_labels_by_keyboard_outlive_a_killed_server(posts, app, workspace):
    page = app.open("label", coder="ana")
    given = [[press(page, key, n), KEYS[key]] for n, key in enumerate(("fan" * 7)[:20], 1)]
    app.kill()

    app.start()
    page = app.open("label", coder="ana")
    expect(page.locator(".st-key-tally")).to_contain_text("You have labelled 20.")
    assert stored(workspace) == given
    assert workspace.services.labels.coders("lockdown")["coder"].tolist() == ["ana"]
    assert "guess:" not in page.locator(".st-key-post").inner_text()


def test_hasty_keys_label_only_what_was_seen_and_typing_labels_nothing(posts, app, workspace):
    page = app.open("label")
    seen = post_on(page).inner_text()
    with workspace.services.store.locked():  # The server cannot answer, so the post stays on the screen.
        for key in "fan":
            page.keyboard.press(key)
            page.wait_for_timeout(300)
    expect(post_on(page)).not_to_have_text(seen)
    app.settle()
    assert stored(workspace) == [[seen, "favor"]]

    held = post_on(page).inner_text()
    for _ in range(3):  # A key that is not let go repeats.
        page.keyboard.down("a")
        expect(post_on(page)).not_to_have_text(held)
        app.settle()
    page.keyboard.up("a")
    assert stored(workspace) == [[seen, "favor"], [held, "against"]]

    press(page, "u", labelled=1)
    assert press(page, "s", labelled=1) == held

    box = page.get_by_role("textbox", name="Guidelines")
    box.fill("")
    box.press_sequentially("fans u")
    box.blur()
    app.settle()
    assert workspace.target("lockdown").guidelines == "fans u"
    assert stored(workspace) == [[seen, "favor"]]

    workspace.label(
        "lockdown", workspace.services.models.task("lockdown").labelled["id"].item(), "none", "ben"
    )
    page.get_by_role("tab", name="Coders").click()
    expect(page.get_by_text("ben: none, me: favor")).to_be_visible()
    page.get_by_role("button", name="Against", exact=True).click()
    expect(page.get_by_text("Open disagreements: 0")).to_be_visible()
    assert workspace.services.models.task("lockdown").labelled["stance"].tolist() == ["against"]
    page.get_by_role("button", name="Undo the last ruling").click()
    expect(page.get_by_text("Open disagreements: 1")).to_be_visible()
