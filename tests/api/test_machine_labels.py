import numpy as np
import pandas as pd
import pytest

from stance_core import StanceError, Workspace
from stance_core.vocabulary import STANCES

COUNT = 600


def invented():
    """A third of the posts say their stance in a word. Of the others, only an annotator can know it."""
    random = np.random.default_rng(0)
    stance = random.choice(STANCES, COUNT, p=[0.5, 0.3, 0.2])
    cue = pd.Series(stance).map({"favor": "apple", "against": "brick", "none": "cloud"})
    text = cue.where(np.arange(COUNT) % 3 == 0, "thing") + [f" w{n}" for n in random.permutation(COUNT)]
    times = pd.Timestamp("2020-04-06") + pd.to_timedelta(random.integers(7 * 24, size=COUNT), "h")
    ids = [f"p{n}" for n in range(COUNT)]
    return pd.DataFrame({"id": ids, "author": ids, "created_at": times, "text": text, "stance": stance})


POSTS = invented()
TRUTH = POSTS[["id", "stance"]]
BIASED = TRUTH.assign(
    stance=TRUTH["stance"].mask((TRUTH["stance"] == "favor") & (TRUTH.index % 2), "against")
)
NET = (POSTS["stance"] == "favor").mean() - (POSTS["stance"] == "against").mean()


@pytest.fixture
def study(workspace):
    workspace.import_posts(POSTS.drop(columns="stance"), target="t")
    return workspace


def scored(study: Workspace, **options):
    card = study.services.predictions.train_and_predict("t", recipe="lexical", **options)
    return card, study.predictions("t").set_index("id").loc[POSTS["id"], "predicted"].to_numpy()


def test_they_are_no_labels_but_a_channel_and_a_teacher(study):
    (report,) = study.import_predictions(TRUTH[:300], target="t", name="llm")
    assert (report.added, study.counts("t")["labelled"]) == (300, 0)
    card, predicted = scored(study)
    right = predicted == POSTS["stance"]
    assert (card["labels"], card["quality"]) == (0, None)
    assert right[:300].all()
    assert right[300::3].all()  # No annotator saw these, but the student has learned their words.
    assert study.try_post("t", "brick")["predicted"][0] == "against"
    assert list(study.train("t", recipe="lexical", channels=["text"])["channels"]) == ["text"]


def test_peoples_random_labels_measure_and_correct_a_biased_annotator(study):
    study.import_predictions(BIASED, target="t", name="llm")
    study.import_labels(TRUTH[:150], target="t", sample="random")
    (measured,) = study.annotators("t").itertuples()
    wrong = (BIASED["stance"] != TRUTH["stance"])[:150].mean()
    assert (measured.posts, measured.checked) == (COUNT, 150)
    assert (measured.accuracy, measured.net_bias) == pytest.approx((1 - wrong, -2 * wrong))
    scored(study)
    (week,) = study.timeline("t", period="week").itertuples()
    assert NET + measured.net_bias < week.net_low < NET < week.net_high
    assert "labels by another model" in study.services.reports.report_html("t")


def test_a_file_of_posts_gives_no_label_whose_origin_is_a_model(workspace):
    (report,) = workspace.import_posts(POSTS[:10].assign(origin=["LLM"] * 6 + ["Spain"] * 4), target="t")
    assert (report.added, report.labels) == (10, 4)
    assert "their origin is a model: 6." in str(report)


def test_an_origin_of_model_is_no_truth_and_unchecked_machine_labels_only_teach(study):
    by_people = TRUTH[:150].assign(origin="audit", coder="ann")
    study.import_labels(pd.concat([by_people, BIASED[150:].assign(origin="Model", coder="llm")]), target="t")
    assert study.counts("t")["labelled"] == 150
    assert study.annotators("t")[["annotator", "posts", "checked"]].values.tolist() == [["llm", 450, 0]]
    study.import_predictions(TRUTH[:150], target="t", name="checked, but of no other post")
    card, _ = scored(study)
    assert list(card["channels"]) == ["text", "student"]
    assert "450 posts only teach the student" in card["remarks"][-1]
    (week,) = study.timeline("t", period="week").itertuples()
    assert week.net_low < NET < week.net_high


def test_quality_is_not_flattered_where_the_machine_saw_mostly_peoples_posts(study):
    study.import_predictions(TRUTH[:200], target="t", name="llm")
    study.import_labels(TRUTH[:150], target="t", sample="random")
    card, predicted = scored(study)
    assert card["quality"]["accuracy"] == pytest.approx((predicted == POSTS["stance"])[150:].mean(), abs=0.1)


def test_people_tell_a_good_annotator_from_a_useless_one(study):
    study.import_predictions(TRUTH, target="t", name="good")
    study.import_predictions(TRUTH.assign(stance=np.roll(TRUTH["stance"], 1)), target="t", name="useless")
    study.import_labels(TRUTH[:100], target="t")
    assert (scored(study)[1] == POSTS["stance"]).mean() > 0.97


def test_they_are_an_import_like_any_other(study):
    study.train("t", recipe="lexical")
    (first,) = study.import_predictions(BIASED, target="t", name="llm")
    assert study.model_card("t")["stale"]
    study.train("t", recipe="lexical")
    assert study.import_predictions(BIASED, target="t", name="llm")[0].id == first.id
    (shuffled,) = study.import_predictions(BIASED[::-1], target="t", name="llm")
    assert (shuffled.added, study.remove_import(shuffled.id).listed) == (0, "")
    assert not study.model_card("t")["stale"]

    (second,) = study.import_predictions(TRUTH[:500], replace=first.id)
    assert study.imports()["kind"].tolist() == ["posts", "predictions"]
    assert study.annotators("t")[["annotator", "posts"]].values.tolist() == [["llm", 500]]
    assert study.model_card("t")["stale"]
    assert study.remove_author("p0").machine_labels == 1
    study.train("t", recipe="lexical")
    assert study.remove_import(second.id).listed == "499 machine labels, 1 model"
    assert study.annotators("t").empty


def test_probabilities_are_checked_row_by_row(study, tmp_path):
    file = tmp_path / "llm.csv"
    file.write_text(
        "id,stance,p_favor,p_against,p_none\n"
        "p0,,0.2,0.7,0.1\np1,favor,,,\np2,favor,0.1,0.1,0.8\n"
        "p3,,70,20,10\np4,,1.5,-0.5,0\np5,,high,0,1\np6,,,,\nabsent,,1,0,0\n"
    )
    (report,) = study.import_predictions(file, target="t")
    assert (report.added, sorted(report.skipped.values()), list(report.incomplete.values())) == (
        3,
        [1, 1, 3],
        [1],
    )
    assert study.machine_labels("t")["predicted"].tolist() == ["against", "favor", "none"]
    study.edit_target("t", two_classes=True)
    assert study.annotators("t")[["annotator", "posts"]].values.tolist() == [["llm.csv", 2]]
    with pytest.raises(StanceError, match="expected a stance column"):
        study.import_predictions(POSTS[["id", "author"]], target="t")


def test_another_files_post_does_not_get_the_machine_label_of_its_id(study):
    study.import_predictions(TRUTH, target="t", name="llm")
    study.train("t", recipe="lexical", channels=["machine"])
    assert study.evaluate(POSTS, "t")["accuracy"] == 1
    assert study.evaluate(POSTS.assign(text=POSTS["text"] + " more"), "t")["accuracy"] < 0.6
