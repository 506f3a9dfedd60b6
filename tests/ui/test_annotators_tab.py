import pandas as pd
from streamlit.testing.v1 import AppTest

from stance_core.jobs.board import Board
from tests.support.llm import fake_llm


def tab():
    from stance_core.ui.context import current_workspace
    from stance_core.ui.models.annotators import annotators_panel

    workspace = current_workspace()
    annotators_panel(workspace, workspace.target("t"))


def labelled(widgets, label):
    return next(widget for widget in widgets if widget.label.startswith(label))


def test_ask_an_llm_and_import_anothers_labels(workspace, monkeypatch):
    posts = pd.DataFrame({"id": range(12), "stance": ["favor", "against", "none"] * 4})
    workspace.import_posts(posts.assign(text=posts["stance"] + " " + posts["id"].astype(str)), target="t")
    # The job runs in this process.
    monkeypatch.setattr(Board, "start", lambda _, title, verb, **given: getattr(workspace, verb)(**given))
    page = AppTest.from_function(tab, default_timeout=120).run()
    with fake_llm() as llm:
        labelled(page.text_input, "Server").set_value(llm.url)
        labelled(page.text_input, "Model").set_value("right").run()
        assert llm.requests == []
        labelled(page.button, "Send 12 posts to 127").click().run()
    page.file_uploader[0].upload("llm.csv", posts.assign(stance="favor").to_csv(index=False).encode())
    labelled(page.text_input, "Annotator's name").set_value("constant")
    labelled(page.button, "Import").click().run()
    assert not (page.exception or page.error)
    scores = page.table[0].value.set_index("Annotator")["Accuracy"]
    assert scores.to_dict() == {"constant": "33%", "right": "100%"}
