import json

import pandas as pd
import pytest

from stance_core.errors import InputError, NotReadyError
from stance_core.evaluation.metrics import macro_f1
from tests.support.studies import SMALL_ENCODER, written

QUICK = {"encoder": SMALL_ENCODER, "epochs": 3, "student_epochs": 1, "hidden": 16, "learning_rate": 0.01}


def add_study(workspace, labels, posts=150):
    rows = written(count=posts)
    workspace.import_posts(rows.assign(stance=rows["stance"].where(rows.index < labels)), target="t")


def add_moods(workspace, tmp_path):
    """In Sentiment140's form: six columns and no header."""
    rows = [
        [
            mood,
            900 + 10 * n + mood,
            "Mon Apr 06 22:19:45 PDT 2009",
            "NO_QUERY",
            f"user{n}",
            f"{words}, day {n}",
        ]
        for n in range(10)
        for mood, words in ((4, "what a lovely morning"), (0, "this is awful"))
    ]
    pd.DataFrame(rows).to_csv(tmp_path / "moods.csv", header=False, index=False, quoting=1)
    workspace.import_posts(tmp_path / "moods.csv", target="moods")


def test_the_papers_table_from_three_first_teachers(workspace, tmp_path):
    add_study(workspace, labels=40, posts=60)
    workspace.import_posts(written("masks", 25), target="masks")
    add_moods(workspace, tmp_path)
    labels = workspace.services.store.query("FROM labels")

    report = workspace.distill("t", "frozen-bert", "masks", "moods", teacher="sentiment", settings=QUICK)

    table = pd.DataFrame(report["table"]).set_index("model")
    teachers = ["Fully-Supervised", "Transfer-Stance", "Transfer-Sent"]
    students = [f"Data-Distillation-{name}" for name in ("Self", "Stance", "Sent")]
    assert table.index.tolist() == ["Random", "Majority", *teachers, *students]
    assert table.loc["Majority", "recall"] == pytest.approx(1 / 3, abs=0.1)
    card = workspace.model_card("t")
    assert (card["sources"], card["stale"]) == (["moods"], False)
    assert card["quality"]["macro_f1"] == pytest.approx(table.loc["Data-Distillation-Sent", "f1"])
    held_out = workspace.predictions("t")
    assert macro_f1(held_out["stance"], held_out["predicted"], card["classes"]) == card["quality"]["macro_f1"]
    assert workspace.predict("t") == 20
    assert workspace.services.distillation.distillation_report("t") == report
    pd.testing.assert_frame_equal(workspace.services.store.query("FROM labels"), labels)

    assert workspace.train("t", recipe="frozen-bert", settings=QUICK)["quality"]["n"] == 40
    assert not workspace.services.distillation.distillation_report("t")["current"]


def test_a_teacher_that_no_student_beats_keeps_its_predictions(workspace):
    texts = [f"{words} {n}" for n in range(50) for words in ("keep it shut", "open it now")]
    stances = ["favor", "against"] * 15 + [""] * 70
    workspace.import_posts(pd.DataFrame({"text": texts, "stance": stances}), target="t")
    model = workspace.services.predictions.train_and_predict("t", recipe="lexical")["id"]
    report = workspace.distill("t")
    assert (report["kept"], report["model"]) == (0, model)
    assert workspace.counts("t")["scored"] == 100


def test_with_no_labels_the_command_says_how_the_loop_stopped(workspace, stance):
    add_study(workspace, labels=0)
    report = json.loads(stance("distill", "--target", "t", "--recipe", "lexical", "--json").stdout)
    assert (report["kept"], report["automatic_labels"], report["table"]) == (1, 150, [])
    assert "the loop stopped because" in report["verdict"]
    assert workspace.counts("t")["labelled"] == 0


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"recipe": "roberta"}, InputError, "Cannot distill"),
        ({"recipe": "lexical", "sentiment": "other"}, InputError, "Only frozen-bert"),
        ({"recipe": "frozen-bert"}, NotReadyError, "first teacher needs labels"),
        ({"recipe": "frozen-bert", "sentiment": "other"}, NotReadyError, "not a sentiment set"),
    ],
)
def test_what_is_missing_is_named(workspace, options, error, message):
    add_study(workspace, labels=0, posts=5)
    stars = pd.DataFrame({"text": list("abcde"), "sentiment": range(5)})
    workspace.import_posts(stars, target="other")
    with pytest.raises(error, match=message):
        workspace.distill("t", **options)
