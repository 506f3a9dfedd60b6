import io

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score

from stance_core.errors import NotReadyError
from stance_core.evaluation import results as stored
from stance_core.evaluation.bootstrap import difference
from stance_core.evaluation.outcome import Outcome, ablations
from stance_core.evaluation.results import Results, Run
from stance_core.evaluation.tables import Table

NAN = [np.nan, np.nan]


def a_run(model, truth, predicted, seed=0, pair="a → b", clusters=None, parts=None):
    truth, predicted, places = np.array(truth), np.array(predicted), np.arange(len(truth))
    parts = {name: np.array(part) for name, part in (parts or {"text": np.eye(2)[predicted]}).items()}
    outcome = Outcome(predicted, parts, places[:0], dict.fromkeys(parts, np.zeros((0, 2))), commonest=1)
    tested = stored.Tested(
        places, places.astype(str).astype(object), truth, places if clusters is None else clusters
    )
    return Run(
        model,
        "lexical",
        {},
        pair,
        "b",
        100,
        seed,
        1.0,
        tested,
        Outcome.from_bytes(outcome.to_bytes()),
        predicted,
    )


def guessing(model, truth, accuracy, random, **more):
    return a_run(model, truth, np.where(random.random(len(truth)) < accuracy, truth, 1 - truth), **more)


def test_scores_agree_with_scikit_learn():
    random = np.random.default_rng(0)
    run = guessing("m", random.integers(2, size=99), 0.7, random)
    scores = Results((run,)).scores.iloc[0]
    assert scores["macro_f1"] == pytest.approx(f1_score(run.tested.truth, run.predicted, average="macro"))
    assert scores["f1_against"] == pytest.approx(f1_score(run.tested.truth, run.predicted))


def test_vote_ties_and_abstentions():
    parts = {
        "text": [[0.99, 0.01], [0.6, 0.4], [0.6, 0.4]],
        "friends": [[0.4, 0.6], [0.1, 0.9], NAN],
        "likes": [[0.4, 0.6], NAN, NAN],
    }
    results = Results((a_run("m", [0, 0, 0], [0, 0, 0], parts=parts),))

    def answers(channels, fusion):
        return results.ablate(channels, fusion).runs[0].predicted.tolist()

    assert answers(list(parts), "vote") == [1, 1, 0]
    assert answers(list(parts), "mean") == [0, 1, 0]
    assert answers(["friends", "likes"], "vote") == [1, 1, 1]


def test_the_ablation_rows_are_the_papers():
    rows = ablations(["text", "followers", "friends", "likes"])
    assert sorted(map(len, rows)) == [1, 1, 1, 1, 2, 2, 2, 3, 4]
    assert ablations(["text"]) == [("text",)]


def test_posts_in_a_cell_and_posts_only_one_model_gets_right():
    truth = [0, 0, 1, 1]
    results = Results(
        (a_run("a", truth, [0, 0, 1, 0]), a_run("b", truth, [1, 1, 1, 0]), a_run("c", truth, [1, 0, 0, 0]))
    )
    assert results.only_right("a")["post_id"].tolist() == ["0"]
    assert results.only_right("b").empty
    assert results.in_cell("against", "favor")[["post_id", "runs"]].to_numpy().tolist() == [
        ["3", 3],
        ["2", 1],
    ]
    assert results.confusion().tolist() == [[3, 3], [4, 2]]


def test_an_average_leaves_out_a_seed_that_lacks_a_pair():
    right, wrong = ([0, 1], [0, 1]), ([0, 1], [1, 0])
    runs = (a_run("m", *right), a_run("m", *wrong, pair="c → b"), a_run("m", *right, seed=1))
    assert Table.of(Results(runs)).text().iloc[0].tolist() == ["m", "0.500", "1.000 ± 0.000", "0.000"]


def test_exports_keep_a_targets_name_as_text():
    table = Table.of(Results((a_run("m", [0, 1], [0, 1], pair=r"=R&D_1 → \input{x} 5%"),)), synthetic=True)
    assert r"=R\&D\_1 $\to$ \textbackslash input\{x\} 5\%" in table.latex()
    row = pd.read_csv(io.BytesIO(table.csv())).iloc[0]
    assert (row["pair"][:2], row["macro_f1"], row["n"]) == ("'=", 1, 2)
    assert "synthetic" in row["note"] and "synthetic" in table.latex()


def test_the_bootstrap_finds_a_real_lead_and_seldom_a_false_one():
    random = np.random.default_rng(0)

    def compare(ours, theirs):
        truth = random.integers(2, size=200)
        return difference(
            Results((guessing("a", truth, ours, random),)), Results((guessing("b", truth, theirs, random),))
        )

    lead = compare(0.9, 0.7)
    assert lead.beyond_noise and lead.low < lead.value < lead.high
    assert 2 <= sum(compare(0.7, 0.7).beyond_noise for _ in range(60)) <= 12


def test_repeats_of_the_same_posts_or_author_do_not_narrow_the_interval():
    random = np.random.default_rng(0)
    truth, ours, theirs = random.integers(2, size=(3, 100))

    def width(seeds, copies):
        clusters = np.tile(np.arange(100), copies)
        sides = [
            Results(
                tuple(
                    a_run("m", np.tile(truth, copies), np.tile(side, copies), seed, clusters=clusters)
                    for seed in range(seeds)
                )
            )
            for side in (ours, theirs)
        ]
        gap = difference(*sides)
        return gap.high - gap.low

    assert width(5, 1) == pytest.approx(width(1, 1)) == pytest.approx(width(1, 4))


def test_runs_on_other_test_posts_are_not_compared():
    with pytest.raises(NotReadyError, match="in common"):
        difference(Results((a_run("a", [0, 1], [0, 1]),)), Results((a_run("b", [0, 1, 1], [0, 1, 1]),)))
