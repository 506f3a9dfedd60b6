from playwright.sync_api import expect

from tests.support.studies import demo, written


def test_train_read_and_try_a_model_from_a_link_to_the_page(app, workspace):
    posts = written(count=300)
    workspace.import_posts(written("masks", 60), target="masks")
    workspace.import_posts(posts.assign(stance=posts["stance"].where(posts.index < 200)), target="lockdown")
    workspace.import_edges(demo().edges)

    page = app.open("models", target="lockdown")
    expect(page.get_by_test_id("stSidebarNav")).to_contain_text("Timeline")
    expect(page.get_by_text("There is no model for this target yet")).to_be_visible()
    app.choose("Recipe", "lexical")
    page.get_by_role("button", name="Train and score").click()
    expect(page.get_by_role("button", name="Cancel")).to_be_visible()
    page.reload()  # The job goes on, and the target is still the chosen one.
    expect(page.get_by_text("Cross-validated on 200 labels")).to_be_visible()
    expect(page.get_by_role("button", name="Cancel")).to_have_count(0)
    score = workspace.model_card("lockdown")["quality"]["macro_f1"]
    expect(page.get_by_test_id("stMetricValue").first).to_have_text(f"{score:.2f}")

    page.get_by_role("tab", name="Predictions").click()
    expect(page.get_by_text("The first 200 that match")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download all").click()
    assert download.value.path().read_text().count(",lockdown,") >= 300

    page.get_by_role("tab", name="Try a post").click()
    page.get_by_role("textbox", name="A post").fill("Open the shops, this is tyranny")
    page.get_by_role("button", name="Predict", exact=True).click()
    expected = workspace.try_post("lockdown", "Open the shops, this is tyranny")["predicted"][0]
    expect(page.get_by_role("cell").first).to_have_text(f"● {expected}")


def test_training_again_from_the_timeline_or_the_form_keeps_the_models_options(app, workspace):
    posts = written(count=120)
    workspace.import_posts(posts.assign(stance=posts["stance"].where(posts.index < 80)), target="lockdown")
    workspace.services.predictions.train_and_predict("lockdown", recipe="lexical", channels=["text"], seed=7)
    options = workspace.model_card("lockdown")["options"]
    for number, (name, button) in enumerate((("", "Train again"), ("models", "Train and score")), 1):
        workspace.label("lockdown", posts["id"][80 + number], "favor")
        page = app.open(name)
        expect(page.get_by_text("has not learned from 1 new label.")).to_be_visible()
        page.get_by_role("button", name=button).click()
        expect(page.get_by_text("scoring lockdown: done")).to_be_visible()
        card = workspace.model_card("lockdown")
        assert (card["labels"], card["options"]) == (80 + number, options)
