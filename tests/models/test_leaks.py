"""A held-out prediction must owe nothing to its own fold's labels, by any route."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from stance_core.errors import NotReadyError, StanceError
from stance_core.evaluation.distillation import distill
from stance_core.features.source import Features
from stance_core.models import folds, ridge, stacking
from stance_core.models.distillation.co_training import CoTraining
from stance_core.models.distillation.paper import PaperStrategy
from stance_core.models.model import train
from stance_core.models.recipes import get_recipe
from stance_core.models.task import Source, Task
from tests.support import camps
from tests.support.studies import SMALL_ENCODER, SMALL_NLI

CLASSES = ("favor", "against")
FLIPPED = {"favor": "against", "against": "favor"}
LEXICAL = get_recipe("lexical")
FROZEN_BERT = get_recipe("frozen-bert", {"encoder": SMALL_ENCODER, "epochs": 3, "learning_rate": 0.01})
COPIES = {
    "posts": lambda posts: posts,
    "texts": lambda posts: posts.assign(author=None, text="RT @a: " + posts["text"].str.upper()),
    "authors": lambda posts: posts.assign(text=posts["text"] + " once more"),
}


@pytest.fixture(scope="module")
def posts():
    return camps.posts(60).head(60).assign(origin="file")


@pytest.fixture(scope="module")
def features(posts, tmp_path_factory):
    return Features(tmp_path_factory.mktemp("cache"), camps.edges(posts))


@pytest.fixture(autouse=True)
def fixed_folds(monkeypatch):
    """Folds that do not move when labels change."""
    monkeypatch.setattr("stance_core.models.task.assign_folds", lambda posts, _: posts.index.to_numpy() % 5)


def assert_fold_0_ignores_its_labels(held_out, posts):
    """`held_out` gives the out-of-fold probabilities for a table of labelled posts."""
    out = posts.index % 5 == 0
    flipped = posts.assign(stance=posts["stance"].mask(out, posts["stance"].map(FLIPPED)))
    before, after = held_out(posts), held_out(flipped)
    np.testing.assert_allclose(before[out], after[out], atol=0.01)  # the solvers' tolerance
    assert np.abs(before[~out] - after[~out]).max() > 0.05


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
def test_heads_weights_and_fusion_ignore_a_fold_and_its_copies_in_a_source(copy, posts, features):
    def held_out(posts):
        task = Task("tolls", CLASSES, posts, (Source("trams", copy(posts)),))
        return train(LEXICAL, task, features).held_out.probabilities

    assert_fold_0_ignores_its_labels(held_out, posts)


@pytest.mark.parametrize(
    "recipe", [get_recipe("auto", {"encoder": SMALL_NLI, "languages": "en"}), FROZEN_BERT]
)
def test_so_do_the_recipes_with_an_encoder(recipe, posts, features):
    mixed = posts.assign(text=posts["text"].mask(posts.index == 1, "Estoy harto de la cuarentena"))

    def held_out(posts):
        task = Task("tolls", CLASSES, posts, (Source("tolls", posts),))
        return train(recipe, task, features).held_out.probabilities

    assert_fold_0_ignores_its_labels(held_out, mixed)


@pytest.mark.parametrize(
    "strategy", [lambda posts: CoTraining(LEXICAL), lambda posts: PaperStrategy(FROZEN_BERT, posts)]
)
def test_so_does_the_first_teacher_of_a_distillation(strategy, posts, features):
    def held_out(posts):
        task = Task("tolls", CLASSES, posts, (Source("trams", posts),))
        return distill(strategy(posts), task, features).first.probabilities

    assert_fold_0_ignores_its_labels(held_out, posts)


def test_so_does_the_student_of_fast(posts, features):
    recipe = get_recipe("fast", {"encoder": SMALL_NLI, "student": SMALL_NLI, "doubt": 0.2})
    pool = camps.posts(100, seed=1)[["author", "text"]]

    def held_out(posts):
        task = Task("tolls", CLASSES, posts, (Source("tolls", posts),), pool)
        return train(recipe, task, features).held_out.probabilities

    assert_fold_0_ignores_its_labels(held_out, posts)


def test_a_first_teacher_that_one_fold_would_empty_is_refused(posts):
    with pytest.raises(NotReadyError, match="cannot be validated"):
        PaperStrategy(FROZEN_BERT, posts).without(posts)


@pytest.mark.parametrize("most_nested", [0, 1500])
def test_random_labels_that_a_source_repeats_read_chance(most_nested, tmp_path, monkeypatch):
    monkeypatch.setattr(folds, "MOST_NESTED", most_nested)
    random = np.random.default_rng(0)
    texts = [" ".join(map(str, random.integers(10**6, size=5))) for _ in range(300)]
    posts = pd.DataFrame({"author": None, "text": texts, "stance": random.choice(CLASSES, 300)})
    task = Task("tolls", CLASSES, posts, (Source("trams", posts),))
    assert 0.4 < np.mean(train(LEXICAL, task, Features(tmp_path)).held_out.stances == posts["stance"]) < 0.6


def test_the_final_model_still_learns_from_shared_authors(posts, features):
    task = Task("tolls", CLASSES, posts.head(20))
    with_source = replace(task, sources=(Source("trams", posts),))
    alone, helped = (train(LEXICAL, t, features, ["friends"]).model for t in (task, with_source))

    def certainty(model):
        return model.predict(posts, features).probabilities[posts.index, task.codes(posts)].mean()

    assert certainty(helped) > certainty(alone)


def test_seen_in_training_counts_a_sources_posts(workspace):
    study = camps.posts(20)
    workspace.import_posts(study)
    workspace.train("tolls", ["trams"], "lexical")
    fresh = pd.DataFrame({"author": "new", "text": ["never seen"], "stance": "favor"})
    file = pd.concat([study[study["target"] == "trams"].head(7), fresh])[["author", "text", "stance"]]
    assert workspace.evaluate(file, "tolls")["seen_in_training"] == 7


def test_a_ridge_regression_that_stops_short_is_an_error(posts, features, monkeypatch):
    monkeypatch.setattr(ridge, "_MOST_ITERATIONS", 1)
    with pytest.raises(StanceError, match="did not converge"):
        train(LEXICAL, Task("tolls", CLASSES, posts), features)


def test_weights_that_cannot_be_found_are_an_error():
    with pytest.raises(StanceError, match="did not converge"):
        stacking.fit_pool(np.full((1, 2, 2), np.nan), np.array([0, 1]), [stacking.WeightPrior(1, 1)])
