import json

import numpy as np
import pandas as pd
import pytest

from stance_core.errors import InputError, NotReadyError
from stance_core.opinion.posts import Posts
from stance_core.opinion.sample import CHOSEN
from tests.support.opinions import joined, labelled, sampled, simulate, store
from tests.support.studies import demo

FIRST, SECOND = "2020-03-02..2020-03-08", "2020-03-09..2020-03-15"


def posts():
    nets = {"north": (0.5, -0.3), "south": (0.0, -0.4), "west": (0.2, -0.2)}
    towns = [
        simulate(np.repeat(n, 7), 50, seed).assign(town=town) for seed, (town, n) in enumerate(nets.items())
    ]
    return joined(*towns).assign(author=lambda table: table["key"] % 900)


@pytest.fixture
def study(workspace):
    table = sampled(posts(), 300)
    store(workspace, table, town=table["town"], likes=table["key"] % 5)
    return workspace


def whole(study, period, **options):
    start, end = period.split("..")
    return study.timeline("curfew", period="all", start=start, end=end, **options)


@pytest.mark.parametrize("voice", ["post", "author"])
def test_a_comparison_an_event_and_the_timeline_give_the_same_numbers(study, stance, voice):
    study.set_events(pd.DataFrame({"date": ["2020-03-09"], "title": ["Curfew"]}))
    result = json.loads(
        stance("compare", "--target", "curfew", FIRST, SECOND, "--voice", voice, "--json").stdout
    )
    weeks, event = (
        study.timeline("curfew", period="week", voice=voice),
        study.event_effects("curfew", voice=voice),
    )
    assert [result["a"], result["b"]] == pytest.approx(weeks["net"].tolist(), abs=2e-6)
    assert result["b_low"] == pytest.approx(whole(study, SECOND, voice=voice)["net_low"][0], abs=2e-6)
    shown = event[["before", "after", "change", "change_low", "change_high"]].iloc[0].tolist()
    assert shown == pytest.approx(
        [result[k] for k in ("a", "b", "change", "change_low", "change_high")], abs=2e-6
    )
    assert result["turnover"]["authors_both"] > 100


def test_groups_are_compared_as_the_split_timeline_shows_them(study, stance):
    command = ("compare", "--target", "curfew", "--split", "town", "north", "south")
    groups, changes = (json.loads(stance(*command, *more, "--json").stdout) for more in ((), (FIRST, SECOND)))
    nets = study.timeline("curfew", period="all", split="town").set_index("series")["net"]
    assert [groups["a"], groups["b"]] == pytest.approx([nets["north"], nets["south"]], abs=2e-6)
    assert changes["a"] == study.compare("curfew", FIRST, SECOND, split="town", groups="north")["change"]
    assert (groups["finding"], changes["finding"]) == ("lower", "higher")
    assert study.compare("curfew", "north", "All others", split="town")["posts_b"] == 1400
    assert "for north and" in stance(*command).stdout


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (("north", "east"), {"split": "town"}, 'No post is in the group "east"'),
        (("north", "north"), {"split": "town"}, "two different groups"),
        (("north", "south", [FIRST]), {"split": "town"}, "Name two periods"),
        (("north", "south"), {}, "such as 2020-03-22"),
        ((FIRST, SECOND, [FIRST, SECOND]), {}, "name the split"),
        ((FIRST, SECOND), {"split": "town"}, "choose the group"),
    ],
)
def test_a_wrong_comparison_says_what_would_do(study, arguments, options, message):
    with pytest.raises(InputError, match=message):
        study.compare("curfew", *arguments, **options)


def test_each_finding_is_recomputed_from_the_posts_and_the_draws(study, stance):
    found = json.loads(stance("findings", "--target", "curfew", "--json").stdout)
    level, trend, change, groups, _ = found
    assert found == study.findings("curfew")
    assert (change["periods"], groups["split"]) == ([FIRST, SECOND], "town")

    rows, drawn = study.post_estimates("curfew"), study.net_draws("curfew", draws=3000)
    first, second = (rows["expected"][rows["date"].between(*p.split(".."))].mean() for p in (FIRST, SECOND))
    slope = np.polyfit(rows["date"].dt.day, rows["expected"], 1)[0]
    towns = (
        study.post_estimates("curfew", split="town").groupby("series")["expected"].mean()[groups["groups"]]
    )
    values = [second, 13 * slope, second - first, towns.diff().iloc[1]]
    assert [finding["value"] for finding in (level, trend, change, groups)] == pytest.approx(values, abs=1e-5)

    weeks = drawn.groupby([drawn["date"] >= "2020-03-09", "draw"])[["net", "net_resampled"]].mean()
    margin = 1.645 * (weeks.loc[True] - weeks.loc[False]).std().max()
    assert change["high"] - change["value"] == pytest.approx(margin, rel=0.1)
    pd.testing.assert_frame_equal(drawn, study.net_draws("curfew", draws=3000))


def test_declaring_a_design_changes_how_its_labels_count(workspace):
    table = posts()
    store(workspace, labelled(table, table.groupby("truth").sample(80, random_state=0).index))
    (file,) = workspace.timeline_basis("curfew").undeclared
    assert f"declare how the labels of import {file}" in workspace.findings("curfew")[-1]["text"]
    with pytest.raises(NotReadyError, match="Label 50 more"):
        workspace.net_draws("curfew")
    workspace.set_sample(file, "by-class")
    assert "240 labels drawn class by class" in workspace.timeline_basis("curfew").summary
    workspace.set_sample(file, "picked")
    assert workspace.timeline_basis("curfew").set_aside == {CHOSEN: 240}


def test_an_audit_does_not_reach_the_posts_of_a_later_import(workspace):
    table = simulate(np.zeros(7), 20)
    store(workspace, table)
    for _ in range(50):
        question = workspace.next_question("curfew", only_random=True)
        workspace.answer(
            "curfew", question, ("favor", "against", "none")[table["truth"][int(question.post_id[9:])]]
        )
    assert workspace.timeline_basis("curfew").unsampled < 0.1
    store(workspace, simulate(np.zeros(7), 60, seed=1), name="later.csv")
    assert workspace.timeline_basis("curfew").unsampled == pytest.approx(0.75, abs=0.05)


def test_a_new_label_leaves_the_posts_as_they_were_read(study, monkeypatch):
    before = study.findings("curfew")
    monkeypatch.setattr(Posts, "of", None)
    monkeypatch.setattr(Posts, "split", None)
    study.label("curfew", "posts.csv700", "against")
    assert study.findings("curfew") != before


def test_the_demos_findings_are_repeated_under_every_other_choice(workspace, stance):
    workspace.import_posts(demo().posts.drop(columns="retweet_of"))
    workspace.import_edges(demo().edges)
    card = workspace.services.predictions.train_and_predict("lockdown", recipe="lexical")
    table, found = workspace.robustness("lockdown"), workspace.findings("lockdown")
    shown = table.query("variant == 'as shown'")
    assert shown["value"].tolist() == pytest.approx([f["value"] for f in found[:-1]], abs=2e-6)
    assert shown["holds"].all()
    level = table.query("kind == 'level'").set_index("variant")["value"]
    assert set(level.index) == {
        "as shown",
        "without retweets",
        "one voice per author",
        "text alone",
        "another seed",
    }
    assert level.is_unique
    assert level["without retweets"] == pytest.approx(whole_level(workspace, found[0]), abs=2e-6)
    assert workspace.model_card("lockdown")["id"] == card["id"]
    assert "another seed" in stance("findings", "--target", "lockdown", "--robustness").stdout


def whole_level(workspace, finding):
    start, end = finding["periods"][0].split("..")
    return workspace.timeline("lockdown", period="all", start=start, end=end, retweets=False)["net"][0]


def test_no_interval_of_a_difference_goes_past_two(workspace):
    table = simulate([0.8] * 5 + [-0.8] * 5, 50)
    store(workspace, table)
    result = workspace.compare("curfew", "2020-03-02..2020-03-06", "2020-03-07..2020-03-11")
    assert result["change_low"] == -2 < result["change"] < result["change_high"] < 0
