import json

import pytest

from stance_core import progress
from stance_core.errors import InputError, NotReadyError
from stance_core.vocabulary import PROBABILITIES
from tests.support import camps
from tests.support.studies import demo, written


@pytest.fixture
def study(workspace):
    posts = written(count=300)
    workspace.import_posts(posts.assign(stance=posts["stance"].where(posts.index < 200)), target="lockdown")
    return workspace


def test_predict_scores_only_what_the_current_model_has_not(study):
    study.train("lockdown", recipe="lexical")
    assert study.predict("lockdown") == 100  # The labelled posts already hold their out-of-fold prediction.
    assert study.predict("lockdown") == 0
    study.import_posts(written()[300:320].drop(columns="stance"), target="lockdown")
    assert study.predict("lockdown") == 20

    study.train("lockdown", recipe="lexical", seed=1)
    assert study.predict("lockdown") == 120
    assert len(list((study.path / "models").iterdir())) == 1


def test_stored_predictions_agree_with_their_probabilities_and_the_card(study):
    card = study.services.predictions.train_and_predict("lockdown", recipe="lexical")
    rows = study.predictions("lockdown")
    assert (rows[list(PROBABILITIES)].idxmax(axis=1) == "p_" + rows["predicted"]).all()
    assert (rows["text leans"] - (rows["p_favor"] - rows["p_against"])).abs().max() < 0.01
    wrong = study.predictions("lockdown", only_disagreeing=True)
    assert card["quality"]["accuracy"] == pytest.approx(1 - len(wrong) / 200)
    assert card["quality"]["macro_f1"] > 0.45


def test_training_again_keeps_the_model_until_its_evidence_changes(study):
    first = study.services.predictions.train_and_predict("lockdown", recipe="lexical")
    assert study.train("lockdown", recipe="lexical")["id"] == first["id"]
    assert study.counts("lockdown") == {"posts": 300, "labelled": 200, "scored": 300}
    study.import_edges(demo().edges)
    assert study.model_card("lockdown")["stale"]
    assert "friends" in study.train("lockdown", recipe="lexical")["channels"]


def test_an_interrupted_prediction_resumes(study):
    study.import_posts(
        demo().posts[["id", "text"]].head(900).assign(id=lambda p: "x" + p["id"]), target="lockdown"
    )
    study.train("lockdown", recipe="lexical")

    def interrupt(stage, done, total):
        if done:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), progress.listen(interrupt):
        study.predict("lockdown")
    assert 0 < study.predict("lockdown") < 1000
    assert study.counts("lockdown")["scored"] == 1200


def test_evaluate_stores_nothing_and_tells_of_overlap(study):
    study.train("lockdown", recipe="lexical")
    before = study.services.store.file.read_bytes()
    result = study.evaluate(written()[190:].drop(columns="author"), "lockdown")
    assert (result["n"], result["seen_in_training"]) == (len(written()) - 190, 10)
    assert study.services.store.file.read_bytes() == before


def test_missing_steps_are_named(study):
    with pytest.raises(NotReadyError, match="no model yet"):
        study.predict("lockdown")
    with pytest.raises(InputError, match="cannot be its own source"):
        study.train("lockdown", ["lockdown"], "lexical")
    with pytest.raises(InputError, match="A seed is"):
        study.train("lockdown", recipe="lexical", seed=-1)
    with pytest.raises(InputError, match="must not mix"):
        study.load_demo()


def test_the_command_line_trains_predicts_and_evaluates(study, stance, tmp_path):
    written()[300:].to_csv(tmp_path / "test.csv", index=False)
    assert "Cross-validated macro-F1" in stance("train", "--target", "lockdown", "--recipe", "lexical").stdout
    assert "Scored 100 posts" in stance("predict", "--target", "lockdown").stdout
    result = json.loads(stance("evaluate", tmp_path / "test.csv", "--target", "lockdown", "--json").stdout)
    assert result == study.evaluate(tmp_path / "test.csv", "lockdown")


def test_with_no_hub_the_message_offers_lexical(study, stance, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    monkeypatch.setenv("HF_HOME", str(tmp_path / "no models"))
    message = stance("train", "--target", "lockdown", succeeds=False, own_process=True).stderr
    assert "out of reach" in message
    assert "`lexical`" in message


def test_a_card_counts_new_labels_and_edges_outdate_only_a_model_that_could_use_them(study):
    study.import_posts(written("masks", 30).drop(columns="stance"), target="masks")
    study.train("masks", recipe="lexical")
    study.train("lockdown", recipe="lexical", channels=["text"])
    study.import_edges(demo().edges)
    assert [study.model_card(name)["stale"] for name in ("masks", "lockdown")] == [False, False]
    study.label("lockdown", written()["id"][250], "favor")
    card = study.model_card("lockdown")
    assert (card["stale"], card["new_labels"]) == (True, 1)


def test_each_command_names_the_next_step(workspace, stance, tmp_path):
    written(count=30).drop(columns="stance").to_csv(tmp_path / "a.csv", index=False)
    hint = stance("import", "posts", tmp_path / "a.csv", "--target", "the lockdown").stderr
    assert "30 posts are not scored. Next: stance train --target 'the lockdown'" in hint
    assert "Next: stance predict" in stance("train", "--target", "the lockdown", "--recipe", "lexical").stderr


def test_posts_on_which_every_channel_abstains_get_the_commonest_stance_and_the_card_says_so(workspace):
    posts = camps.posts().query("target == 'tolls'")
    workspace.import_posts(posts.assign(stance=posts["stance"].where(posts.index < 40, "against")))
    workspace.import_edges(camps.edges(posts[:40]))
    card = workspace.train("tolls", recipe="lexical", channels=["friends"])
    assert "say nothing about 67%" in card["remarks"][0]
    (stranger,) = workspace.try_post("tolls", "great", "nobody").itertuples()
    assert (stranger.predicted, stranger.p_against) == ("against", pytest.approx(100 / 120, abs=0.01))
    assert (workspace.predictions("tolls")["predicted"] == "favor").sum() == 20


def test_training_again_uses_unlabelled_posts_that_came_since(workspace):
    posts = written(count=80).drop(columns="stance")
    workspace.import_posts(posts[:10], target="lockdown")
    first = workspace.train("lockdown", recipe="lexical")
    assert workspace.train("lockdown", recipe="lexical")["id"] == first["id"]
    workspace.import_posts(posts[10:], target="lockdown")
    assert workspace.train("lockdown", recipe="lexical")["unlabelled"] == 80
