import numpy as np
import pandas as pd
import pytest

from stance_core.errors import InputError, NotReadyError
from stance_core.evaluation.metrics import macro_f1
from stance_core.features import nli
from stance_core.features.source import Features
from stance_core.models import storage
from stance_core.models.model import train
from stance_core.models.recipes import get_recipe
from stance_core.models.task import Source, Task
from stance_core.vocabulary import STANCES
from tests.support.studies import SMALL_NLI, demo, written

AUTO = get_recipe("auto", {"encoder": SMALL_NLI, "languages": "en"})
LEXICAL = get_recipe("lexical")
TWO = STANCES[:2]


@pytest.fixture(scope="module")
def features(tmp_path_factory):
    return Features(tmp_path_factory.mktemp("cache"), demo().edges)


@pytest.fixture(scope="module")
def posts():
    return written(count=160)


def camps(first, count, flipped=False):
    """Authors whose posts say nothing, and whose follows say everything."""
    numbers = np.arange(first, first + count)
    stances = np.array(TWO)[(numbers + flipped) % 2]
    posts = pd.DataFrame(
        {"author": [f"u{n}" for n in numbers], "text": [f"{n * 7919 % 1009}" for n in numbers]}
    )
    follows = [(f"u{n}", f"idol {n % 2} {k}", "follows") for n in numbers for k in (n % 7, n % 5 + 7)]
    return posts.assign(stance=stances), pd.DataFrame(follows, columns=["source", "target", "relation"])


@pytest.mark.parametrize("pool", [0, 60])
def test_auto_reads_stance_with_no_labels(pool, posts, features):
    plain = pd.DataFrame(
        {"text": ["I am all for the lockdown.", "I am dead against the lockdown."], "author": None}
    )
    model = train(AUTO, Task("lockdown", STANCES, unlabelled=posts.head(pool)), features).model
    assert model.predict(plain, features).stances.tolist() == ["favor", "against"]


@pytest.mark.parametrize("recipe", [AUTO, LEXICAL])
@pytest.mark.parametrize("count", [0, 1, 2, 7, 60])
def test_any_number_of_labels_gives_probabilities(recipe, count, posts, features):
    trained = train(recipe, Task("lockdown", STANCES, posts.head(count)), features)
    probabilities = trained.model.predict(posts.tail(20), features).probabilities
    np.testing.assert_allclose(probabilities.sum(1), 1)
    assert (trained.held_out is None) == (count == 0)


def test_held_out_predictions_cannot_see_their_own_label(posts, features):
    noise = posts.assign(stance=np.random.default_rng(0).permutation(posts["stance"]))
    trained = train(AUTO, Task("lockdown", STANCES, noise), features)
    assert macro_f1(noise["stance"], trained.held_out.stances, STANCES) < 0.45


def test_a_two_class_source_teaches_a_three_class_target(posts, features):
    lent = written()[160:].query("stance != 'none'")
    sided = posts[posts["stance"] != "none"]
    scores = [
        (train(LEXICAL, Task("lockdown", STANCES, sources=sources), features).model.predict(sided, features))
        .probabilities[:, :2]
        .argmax(1)
        for sources in ((), (Source("lockdown", lent),))
    ]
    alone, taught = (macro_f1(sided["stance"], np.array(TWO)[score], TWO) for score in scores)
    assert taught > alone


def test_an_opposed_source_is_turned_round_by_a_few_labels(tmp_path):
    (lent, a), (own, b), (test, c) = camps(0, 200, flipped=True), camps(200, 20), camps(300, 100)
    features = Features(tmp_path, pd.concat([a, b, c]))
    model = train(LEXICAL, Task("x", TWO, own, (Source("y", lent),)), features, ["friends"]).model
    assert (model.predict(test, features).stances == test["stance"]).mean() > 0.95


def test_the_network_speaks_for_known_authors_and_abstains_for_others(tmp_path):
    (own, a), (test, b) = camps(0, 80), camps(80, 40)
    features = Features(tmp_path, pd.concat([a, b]))
    model = train(LEXICAL, Task("x", TWO, own), features).model
    assert (model.predict(test, features).stances == test["stance"]).mean() > 0.9
    stranger = model.predict(test.assign(author="nobody"), features)
    assert np.isnan(stranger.parts["friends"]).all()
    assert np.isfinite(stranger.probabilities).all()


def test_posts_in_another_language_get_what_lexical_gives_them(posts, features):
    spanish = pd.DataFrame(
        {
            "author": None,
            "text": ["Estoy harto de la cuarentena, abran ya", "Quédense en casa, por favor, salva vidas"],
        }
    )
    mixed = pd.concat([spanish[:1], posts.tail(3), spanish[1:]])
    auto, lexical = (
        train(recipe, Task("lockdown", STANCES, posts.head(100)), features, ["text"]).model.predict(
            mixed, features
        )
        for recipe in (AUTO, LEXICAL)
    )
    same = np.isclose(auto.probabilities, lexical.probabilities).all(1)
    assert same.tolist() == [True, False, False, False, True]


def test_a_saved_model_predicts_the_same(posts, features, tmp_path):
    model = train(AUTO, Task("lockdown", STANCES, posts.head(100)), features).model
    storage.save(model, tmp_path / "model")
    again = storage.load(tmp_path / "model").predict(posts.tail(30), features)
    np.testing.assert_array_equal(again.probabilities, model.predict(posts.tail(30), features).probabilities)
    assert {file.suffix for file in (tmp_path / "model").iterdir()} == {".json", ".safetensors"}


def test_mistakes_are_named(posts, features):
    with pytest.raises(InputError, match="Choose from: auto"):
        get_recipe("best")
    with pytest.raises(InputError, match="It has: graph"):
        get_recipe("lexical", {"epochs": 3})
    with pytest.raises(InputError, match='no channel "fans"'):
        train(LEXICAL, Task("x", STANCES, posts), features, ["fans"])
    with pytest.raises(NotReadyError, match="replies channel has nothing to learn from"):
        train(LEXICAL, Task("x", STANCES, posts), features, ["text", "replies"])


def test_the_fast_student_follows_its_teacher_and_encodes_only_the_doubtful(posts, features, monkeypatch):
    task, new = Task("lockdown", STANCES, posts.head(100), unlabelled=written()[100:330]), written()[330:]
    taught = train(AUTO, task, features, ["text"]).model.predict(new, features).stances
    trained = train(get_recipe("fast", {"encoder": SMALL_NLI, "languages": "en"}), task, features, ["text"])

    read, encoded = nli.read, []
    monkeypatch.setattr(nli, "read", lambda *arguments: encoded.extend(arguments[3]) or read(*arguments))
    assert (trained.model.predict(new, features).stances == taught).mean() > 0.55
    assert 0.1 < len(encoded) / len(new) < 0.6
    assert "of 50 posts" in trained.model.channels["text"].remark()
    np.testing.assert_allclose(trained.held_out.probabilities.sum(1), 1, rtol=1e-5)
