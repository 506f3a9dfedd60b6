"""The CT-TN paper's recipes, on a tiny transformer with a real tokenizer."""

import numpy as np
import pandas as pd
import pytest
import torch
from transformers import AutoTokenizer, BertConfig, BertModel

from stance_core import Workspace, progress
from stance_core.errors import InputError, NotReadyError
from stance_core.features import hub
from stance_core.features.source import Features
from stance_core.models.model import train
from stance_core.models.recipes import get_recipe
from stance_core.models.task import Source, Task
from tests.support import camps
from tests.support.studies import SMALL_ENCODER

CLASSES = ("favor", "against")
QUICK = {"epochs": 6, "batch_size": 16, "learning_rate": 3e-3}


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    tokenizer = AutoTokenizer.from_pretrained(hub.locate(SMALL_ENCODER).folder())
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 32}
    BertModel(BertConfig(vocab_size=len(tokenizer), **sizes)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return {"encoder": str(folder)}


def transfer(seed=0):
    """No shots: all that is learned comes from the source."""
    source, test = (rows for _, rows in camps.posts(telling=1).groupby("target"))
    return Task("tolls", CLASSES, sources=(Source("tolls", source),), seed=seed), test


@pytest.mark.parametrize("name", ["roberta", "crossnet", "tga-net"])
def test_learns_from_a_source_and_repeats_with_its_seed(name, tiny, tmp_path):
    def predict(seed):
        task, test = transfer(seed)
        features = Features(tmp_path)
        return train(get_recipe(name, QUICK | tiny), task, features).model.predict(test, features)

    first = predict(1)
    assert (first.stances == transfer()[1]["stance"]).mean() > 0.9
    np.testing.assert_array_equal(first.probabilities, predict(1).probabilities)
    assert not np.array_equal(first.probabilities, predict(2).probabilities)


@pytest.mark.parametrize("name", ["ct-tn", "roberta", "crossnet", "tga-net", "majority", "random"])
def test_a_saved_model_scores_as_the_trained_one_did(name, tiny, workspace):
    camps.fill(workspace, count=30)
    settings = {} if name in ("majority", "random") else tiny | {"epochs": 1}
    settings |= {"graph": "spectral"} if name == "ct-tn" else {}
    workspace.train("tolls", "trams", name, settings=settings)
    task, features = workspace.services.models.task("tolls", ["trams"]), workspace.services.models.features()
    fresh = train(get_recipe(name, settings), task, features).model.predict(task.labelled, features)

    reopened = Workspace(workspace.path)
    reloaded = reopened.services.models.model("tolls")[1].predict(task.labelled, features)
    np.testing.assert_allclose(reloaded.probabilities, fresh.probabilities, atol=1e-6)
    reopened.predict("tolls")
    assert len(reopened.services.store.query("FROM predictions")) == 30


@pytest.mark.parametrize("name", ["roberta", "crossnet", "tga-net"])
def test_a_post_scores_the_same_whatever_shares_its_batch(name, tiny, tmp_path, monkeypatch):
    monkeypatch.setenv("STANCE_PRECISION", "fp32")
    (task, _), features = transfer(), Features(tmp_path)
    model = train(get_recipe(name, tiny | {"epochs": 1}), task, features).model
    posts = pd.DataFrame(
        {"text": ["great plan", "river road " * 400, "https://example.org", "😀"], "author": None}
    )
    alone = [model.predict(posts[n : n + 1], Features(tmp_path / str(n))).probabilities[0] for n in range(4)]
    np.testing.assert_allclose(model.predict(posts, features).probabilities, alone, atol=1e-3)


def test_ct_tn_outvotes_a_text_that_says_nothing_and_shares_its_fine_tuning(tiny, workspace):
    study = camps.posts(count=60, telling=0)
    follows = camps.edges(study).query("relation == 'follows'")
    workspace.import_posts(study)
    workspace.import_edges(pd.concat([follows, follows.assign(relation="likes")]))
    stages = []
    with progress.listen(lambda stage, *_: stages.append(stage)):
        settings = tiny | {"epochs": 1, "graph": "spectral"}
        number = workspace.experiment("tolls", "trams", 20, 24, ["ct-tn", "roberta"], settings)
    results = workspace.results(number)
    ct_tn, roberta = (results.where(model) for model in results.models)

    assert ct_tn.scores["macro_f1"].item() == 1 and roberta.scores["macro_f1"].item() < 0.8
    assert ct_tn.channels == ["text", "friends", "likes"]
    np.testing.assert_array_equal(ct_tn.ablate(["text"], "vote").confusion(), roberta.confusion())
    assert roberta.runs[0].seconds < ct_tn.runs[0].seconds
    for fusion in ("learned", "concatenation"):
        assert ct_tn.ablate(["text", "friends"], fusion).scores["macro_f1"].item() > 0.8


def test_a_graph_channel_learns_from_small_vectors_in_the_papers_schedule(tmp_path, monkeypatch):
    """As node2vec's are: small, and far from the origin. One author in five is of the rarer class."""
    study = camps.posts(count=100).query("target == 'tolls'")
    study["stance"] = np.where(np.arange(100) % 5, "against", "favor")
    features = Features(tmp_path, camps.edges(study))
    vectors = 0.2 + 0.1 * features.embedding("follows", "spectral")["source"]
    monkeypatch.setattr(features, "embedding", lambda *_: {"source": vectors})
    model = train(get_recipe("ct-tn"), Task("tolls", CLASSES, study[:60]), features, ["friends"]).model
    assert model.predict(study[60:], features).stances.tolist() == study["stance"][60:].tolist()


def test_crossnet_reads_a_glove_file(tmp_path):
    file = tmp_path / "glove.txt"
    file.write_text('great 1 0\nawful -1 0\n" 0 0.1\nnan 0 1\n')
    (task, test), features = transfer(), Features(tmp_path)
    model = train(get_recipe("crossnet", QUICK | {"glove": str(file)}), task, features).model
    file.write_text("text,stance\nnot,vectors\n")
    assert (model.predict(test, features).stances == test["stance"]).mean() > 0.9
    with pytest.raises(InputError, match="GloVe"):
        train(get_recipe("crossnet", {"glove": str(file)}), task, Features(tmp_path))


@pytest.mark.parametrize(
    "setting",
    [
        {"epochs": 0},
        {"dropout": 1},
        {"learning_rate": "nan"},
        {"network_epochs": -1},
        {"networks": "pals"},
        {"graph": "deepwalk"},
    ],
)
def test_a_bad_setting_is_refused_at_once(setting):
    with pytest.raises(InputError):
        get_recipe("ct-tn", setting)


@pytest.mark.parametrize("name", ["ct-tn", "crossnet", "tga-net", "majority"])
def test_no_labels_is_a_message(name, tmp_path):
    with pytest.raises(NotReadyError, match="needs labels"):
        train(get_recipe(name), Task("tolls", CLASSES), Features(tmp_path))


def test_majority_follows_the_shots_and_random_is_even(tmp_path):
    study, features = camps.posts(count=600), Features(tmp_path)
    task = Task(
        "tolls", CLASSES, study.iloc[[0, 1, 3]], (Source("trams", study.iloc[[*range(0, 100, 2), 1]]),)
    )
    majority, random = (
        train(get_recipe(name), task, features).model.predict(study, features).stances
        for name in ("majority", "random")
    )
    assert set(majority) == {"against"}
    assert 0.45 < (random == "favor").mean() < 0.55
