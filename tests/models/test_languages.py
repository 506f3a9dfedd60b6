"""`auto` on other languages. Small models stand in for the two default encoders."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from stance_core.errors import EncoderError
from stance_core.features import hub, nli
from stance_core.features.language import languages_of
from stance_core.features.source import Features
from stance_core.models import storage, zero_shot
from stance_core.models.coverage import coverage_of
from stance_core.models.distillation.co_training import CoTraining
from stance_core.models.model import train
from stance_core.models.recipes import auto, get_recipe
from stance_core.models.task import Task
from tests.support.studies import SMALL_ENCODER, SMALL_NLI

CLASSES = ("favor", "against")
SETTINGS = {"encoder": SMALL_NLI, "multilingual": SMALL_ENCODER}
TEXTS = {
    "en": ("The tolls are what we have been waiting for", "They will ruin this town with the tolls"),
    "es": (
        "Los peajes son una idea estupenda para la ciudad",
        "Estoy harto de los peajes, que los quiten ya",
    ),
    "eu": ("Bidesariak oso ideia ona dira gure herriarentzat", "Nazkatuta nago bidesariekin, kendu itzazue"),
}


@pytest.fixture(autouse=True)
def small_defaults(monkeypatch):
    monkeypatch.setattr(auto, "DEFAULT_ENCODER", SMALL_NLI)
    monkeypatch.setattr(auto, "TRAINED_LANGUAGES", {SMALL_NLI: ["en"], SMALL_ENCODER: ["en", "es"]})


@pytest.fixture(scope="module")
def features(tmp_path_factory):
    return Features(tmp_path_factory.mktemp("cache"))


def study(**counts):
    """Each language has ten distinct texts, so that there is little to encode."""
    rows = [
        (f"{code}{n}", f"{TEXTS[code][n % 2]} {n % 10}", CLASSES[n % 2])
        for code, count in counts.items()
        for n in range(count)
    ]
    return pd.DataFrame(rows, columns=["author", "text", "stance"])


def learn(features, labelled, unlabelled=None, **settings):
    task = Task("tolls", CLASSES, labelled, unlabelled=labelled[:0] if unlabelled is None else unlabelled)
    return train(get_recipe("auto", SETTINGS | settings), task, features, ["text"])


def test_the_files_language_comes_first_and_thin_evidence_means_the_usual_one():
    posts = pd.DataFrame(
        {"text": [TEXTS["es"][0]] * 3 + ["ok", TEXTS["en"][0]], "lang": ["gl", "", *[None] * 3]}
    )
    assert languages_of(posts, "eu").tolist() == ["gl", "es", "es", "eu", "en"]


@pytest.mark.parametrize(("english", "strays"), [(30, 5), (960, 40)])
def test_stray_posts_fetch_no_second_model(english, strays, features):
    trained = learn(features, study(en=10), study(en=english, es=strays), multilingual="/no/such/model")
    assert trained.model.channels["text"].encoder.name == SMALL_NLI
    assert [row["coverage"] for row in coverage_of(trained.model.channels["text"])] == [
        "trained",
        "untrained",
    ]


def test_an_english_study_gets_no_remark(features):
    assert learn(features, study(en=10)).model.channels["text"].remark() == ""


def test_a_study_in_another_language_is_told_that_it_needs_labels(features):
    trained = learn(features, study(), study(es=10))
    assert trained.model.channels["text"].encoder.name == SMALL_ENCODER
    assert (
        "Spanish (100%)" in trained.model.channels["text"].remark()
        and "Label about 100" in trained.model.channels["text"].remark()
    )


def test_english_posts_of_a_mixed_study_are_read_as_in_an_english_one(features, tmp_path):
    posts = study(en=20, es=20)
    mixed = learn(features, posts)
    storage.save(mixed.model, tmp_path / "model")
    model = storage.load(tmp_path / "model")
    assert model.predict(posts, features).stances.tolist() == posts["stance"].tolist()
    assert mixed.held_out.stances.tolist() == posts["stance"].tolist()

    channel = model.channels["text"]
    assert (channel.covered.encoder.name, channel.others.encoder.name) == (SMALL_NLI, SMALL_ENCODER)
    for lang, reader in (("en", channel.covered), ("fr", channel.others)):
        given = posts.assign(lang=lang)
        np.testing.assert_array_equal(channel.predict(given, features), reader.predict(given, features))
    # The released version stored no usual language, and went by detection alone.
    assert replace(channel, usual=None).covers(posts.assign(lang="fr")).tolist() == [True] * 20 + [False] * 20


def test_the_multilingual_verdict_is_relative_to_neutral_posts(features, monkeypatch):
    monkeypatch.setattr(zero_shot, "MULTILINGUAL_ENCODER", SMALL_NLI)
    model = learn(features, study(), study(es=2), multilingual=SMALL_NLI).model
    neutral = pd.DataFrame({"text": [post.format("tolls") for post in zero_shot._NEUTRAL_POSTS]})
    favor, against = np.log(model.predict(neutral, features).probabilities).mean(0)
    assert favor == pytest.approx(against, abs=1e-4)


def test_a_student_keeps_the_routes_and_the_remark(features):
    task = Task("tolls", CLASSES, study(en=20, es=20), unlabelled=study(es=60).drop(columns="stance"))
    strategy = CoTraining(get_recipe("auto", SETTINGS), ("text",))
    teacher = strategy.first_teacher(task, features)
    student = strategy.student([teacher], teacher.predict(task.unlabelled, features), task, features)
    assert student.predict(task.labelled, features).stances.tolist() == task.labelled["stance"].tolist()
    assert student.channels["text"].remark() == teacher.channels["text"].remark()


def test_the_card_gives_each_language_and_its_coverage(workspace):
    posts = pd.concat([study(es=6), study(eu=2), study(en=2).assign(lang="ca")])
    workspace.import_posts(posts.assign(created_at="2020-04-01"), target="tolls")
    card = workspace.train("tolls", settings=SETTINGS)
    assert sorted(
        (row["name"], row["share"], row["labels"], row["coverage"]) for row in card["languages"]
    ) == [
        ("Basque", 0.2, 2, "untrained"),
        ("Catalan", 0.2, 2, "untrained"),
        ("Spanish", 0.6, 6, "trained"),
    ]
    assert "Spanish (60%) are read by a language model that was trained" in card["remarks"][0]
    assert "Posts in Spanish (60%)" in workspace.services.reports.report_html("tolls")

    card = workspace.train("tolls", settings=SETTINGS | {"languages": "es"})
    assert "(20%) are read by their words alone" in card["remarks"][0]


def test_training_again_notices_posts_in_a_new_language(workspace, monkeypatch):
    monkeypatch.setattr(auto.Auto, "unlabelled", 8)
    workspace.import_posts(study(en=10).drop(columns="stance"), target="tolls")
    first = workspace.train("tolls", settings=SETTINGS)
    assert workspace.train("tolls", settings=SETTINGS)["id"] == first["id"]
    workspace.import_posts(study(es=10).drop(columns="stance"), target="tolls")
    assert "Spanish" in workspace.train("tolls", settings=SETTINGS)["remarks"][0]


@pytest.mark.parametrize("labels", [None, {"0": "LABEL_0", "1": "LABEL_1", "2": "LABEL_2"}])
def test_a_classifier_with_unnamed_labels_is_refused(labels, features, tmp_path):
    config = json.loads((hub.locate(SMALL_NLI).folder() / "config.json").read_text())
    (tmp_path / "config.json").write_text(json.dumps(config | {"id2label": labels}))
    (tmp_path / "model.safetensors").touch()
    with pytest.raises(EncoderError, match="which one means entailment"):
        learn(features, study(en=2), encoder=str(tmp_path))
    (tmp_path / "config.json").write_text(json.dumps(config))
    assert nli.is_nli(hub.locate(str(tmp_path)))


def test_a_plain_encoder_is_called_one(features):
    assert (
        "is not an NLI model"
        in learn(features, study(en=4), encoder=SMALL_ENCODER).model.channels["text"].remark()
    )
