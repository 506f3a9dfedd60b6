import re

import numpy as np
import pandas as pd
import pytest

from stance_core import progress
from stance_core.errors import InputError, NotReadyError
from stance_core.evaluation.bootstrap import difference
from stance_core.evaluation.outcome import FUSIONS
from tests.support import camps

GRID = {"shots": [0, 40], "seeds": [24, 524], "recipes": ["lexical", "majority"]}
SMALL = {"destinations": "tolls", "shots": 40, "seeds": 24, "recipes": "lexical"}


@pytest.fixture
def study(workspace):
    return camps.fill(workspace)


def test_a_grid_shows_what_the_network_adds(study):
    results = study.results(study.experiment(**GRID))
    assert (len(results.runs), results.pairs) == (16, ["tolls → trams", "trams → tolls"])

    lexical = results.where("lexical", 40)
    text = lexical.ablate(["text"], "mean")
    assert difference(lexical, results.where("majority", 40)).low > 0.3
    assert lexical.ablate(["likes"], "mean").scores["macro_f1"].mean() < 0.65
    for fusion in FUSIONS:
        assert difference(lexical.ablate(["text", "friends"], fusion), text).low > 0
    np.testing.assert_array_equal(
        lexical.ablate(lexical.channels, "learned").confusion(), lexical.confusion()
    )

    listed = study.services.experiments.with_texts(text.in_cell("favor", "favor"))
    assert listed["runs"].sum() == text.confusion()[0, 0]
    assert listed["text"].tolist() == camps.posts().set_index("id")["text"][listed["post_id"]].tolist()


def test_an_interrupted_experiment_continues_and_ends_as_an_unbroken_one(study):
    def stop_at_the_sixth(stage, done, total):
        if (stage, done) == ("Runs", 5):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), progress.listen(stop_at_the_sixth):
        study.experiment(**GRID)
    (stored,) = study.experiments().to_dict("records")
    assert (stored["runs"], stored["planned"]) == (5, 16)
    first_seconds = set(study.results(stored["id"]).scores["seconds"])

    assert study.experiment(**study.services.experiments.experiment_grid(stored["id"])) == stored["id"]
    resumed = study.results(stored["id"]).scores
    assert first_seconds < set(resumed["seconds"])

    study.delete_experiment(stored["id"])
    unbroken = study.results(study.experiment(**GRID)).scores
    pd.testing.assert_frame_equal(resumed.drop(columns="seconds"), unbroken.drop(columns="seconds"))


def test_a_run_is_reused_until_its_data_changes(study):
    def lexical_seconds(**changes):
        return study.results(study.experiment(**SMALL | changes)).where("lexical").runs[0].seconds

    first = lexical_seconds()
    assert lexical_seconds(recipes=["random", "lexical"]) == first
    study.label("trams", "trams0", "against")
    assert lexical_seconds() != first
    assert study.results(*study.experiments()["id"]).models[0].startswith("lexical #")


def test_erasing_an_author_erases_the_experiments_that_read_them(study):
    study.experiment(**SMALL)
    study.remove_author("tolls-author0")
    assert study.experiments().empty
    assert (
        study.services.store.query("FROM runs").empty
        and study.services.store.query("FROM experiment_tests").empty
    )


def test_the_default_grid_fits_the_labels_and_learns_the_machines_pace(study):
    forecast = study.services.experiments.plan_experiment(recipes="lexical")
    assert (forecast.grid.shots, forecast.runs, forecast.timed_here) == ((0, 25, 50), 30, False)
    assert study.services.experiments.plan_experiment(sources=(), recipes="majority").grid.shots == (25, 50)

    seconds = study.results(study.experiment(**SMALL)).runs[0].seconds
    assert study.services.experiments.plan_experiment(**SMALL).seconds == pytest.approx(seconds)
    slow, short = (
        study.services.experiments.plan_experiment(recipes="roberta", settings={"epochs": n}).seconds
        for n in (40, 4)
    )
    assert slow > 5 * short


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"shots": 100}, "too few labels for 100 shots"),
        ({"shots": -1}, "found -1"),
        ({"seeds": []}, "at least one of the seeds"),
        ({"seeds": range(6000)}, "the limit is 5,000"),
        ({"sources": "tolls"}, "its own source"),
        ({"sources": (), "shots": 0, "recipes": "roberta"}, "roberta needs labels of two classes"),
        ({"settings": {"epochs": 2}}, 'the setting "epochs"'),
        ({"recipes": "ct-tn", "settings": {"ct-tn.graph": "deepwalk"}}, "deepwalk"),
        ({"recipes": "bert"}, 'No recipe "bert"'),
    ],
)
def test_a_grid_that_cannot_run_is_refused_before_it_starts(study, change, message):
    with pytest.raises((InputError, NotReadyError), match=message):
        study.experiment(**SMALL | change)
    assert study.experiments().empty


def test_too_few_labels_and_a_one_class_source_are_named(workspace):
    posts = camps.posts()
    with pytest.raises(NotReadyError, match="needs labelled posts"):
        workspace.services.experiments.plan_experiment()
    workspace.import_posts(pd.concat([posts[:120], posts[120:160:2]]))
    with pytest.raises(NotReadyError, match='"trams" has too few labels: of its 20, 6'):
        workspace.services.experiments.plan_experiment("trams")
    with pytest.raises(NotReadyError, match='source "trams" needs labels of two classes'):
        workspace.services.experiments.plan_experiment("tolls")


def test_missing_channels_and_classes_are_announced_and_do_not_stop_the_run(workspace):
    camps.fill(workspace, with_edges=False)
    notes = " ".join(workspace.services.experiments.plan_experiment("tolls", shots=1, recipes="ct-tn").notes)
    assert "ct-tn reads the text alone" in notes and "draw no post labelled" in notes
    workspace.import_edges(camps.edges(camps.posts()))
    assert workspace.services.experiments.plan_experiment(**SMALL).notes == []
    assert (
        "No followers edges"
        in workspace.services.experiments.plan_experiment(**SMALL | {"recipes": "ct-tn"}).notes[0]
    )
    assert len(workspace.results(workspace.experiment(**SMALL | {"shots": [1, 2]})).runs) == 2


def test_the_commands(study, stance, tmp_path):
    grid = ["--target", "tolls", "--recipe", "lexical", "--shots", "40", "--seeds", "24, 524"]
    assert "2 runs" in stance("experiment", *grid, "--dry-run").stdout
    assert study.experiments().empty
    assert "trams → tolls" in stance("experiment", *grid, "--out", tmp_path / "f1.csv").stdout
    assert pd.read_csv(tmp_path / "f1.csv")["seeds"].tolist() == [2]
    stance("results", study.experiments()["id"][0], "--ablate", "lexical", "--out", tmp_path / "t.tex")
    assert "text + friends &" in (tmp_path / "t.tex").read_text()
    assert "whole numbers" in stance("experiment", "--shots", "many", succeeds=False).stderr


def test_the_ablation_says_which_network_helps(study, stance):
    number = study.experiment(**GRID)
    said = stance("results", number, "--ablate", "lexical", "--fusion", "learned").stdout
    assert re.search(r"Helps: friends \(\+0\.\d+\)\. No clear effect: likes\.", said)


def test_experiments_are_numbered_from_one_and_no_number_comes_back(study):
    assert study.experiment(**SMALL) == 1
    study.delete_experiment(1)
    assert study.experiment(**SMALL) == 2
