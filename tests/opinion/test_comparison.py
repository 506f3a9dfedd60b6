import numpy as np
import pytest

from stance_core.errors import InputError
from stance_core.opinion.comparison import compare_changes, compare_groups, compare_periods
from stance_core.opinion.dates import Stretch
from stance_core.opinion.options import Options
from stance_core.opinion.posts import VALUE
from stance_core.opinion.trend import trends
from tests.support.opinions import START, days, joined, labelled, opinion_of, sampled, series_of, simulate

FIRST, SECOND = days(0, 6), days(7, 13)


def step(before, after, per_day=200, seed=0):
    return simulate(np.repeat([before, after], 7), per_day, seed)


def regulars(table):
    """The same 100 authors in both weeks."""
    return table.assign(author=-1 - table["key"] % 100)


def test_with_every_label_the_interval_is_the_textbook_one():
    table = step(0.1, 0.3)
    result = compare_periods(series_of(labelled(table, table.index)), FIRST, SECOND)
    weeks = VALUE[table["truth"]].reshape(2, -1)
    assert result["a"] == result["a_low"] == pytest.approx(weeks[0].mean(), abs=1e-5)
    assert result["change_high"] - result["change"] == pytest.approx(
        1.645 * np.sqrt(weeks.var(1).sum() / 1400), rel=0.05
    )


@pytest.mark.parametrize("labels", [0, 200])
def test_the_interval_covers_the_change_of_the_population_that_the_posts_come_from(labels):
    tables = (sampled(step(0.0, 0.3, 60, seed), labels, seed) for seed in range(40))
    results = [compare_periods(series_of(table), FIRST, SECOND) for table in tables]
    assert sum(r["change_low"] < 0.3 < r["change_high"] for r in results) >= 33
    assert {(r["corrected"], r["a_low"] is None) for r in results} == {(bool(labels), not labels)}


def test_a_few_picked_labels_with_no_model_show_no_change():
    table = step(0, 0).assign(predicted=-1)
    picked = table[(table["truth"] == (table["key"] >= 1400)) & (table["key"] % 5 == 0)]
    result = compare_periods(series_of(labelled(table, picked.index)), FIRST, SECOND)
    assert result["change"] == -2
    assert not result["corrected"]
    assert result["change_low"] == -2 and result["change_high"] > -1


def test_one_group_changes_more_than_another():
    covered = []
    for seed in range(20):
        groups = (
            step(0.2, 0.2, seed=seed).assign(group="a"),
            step(0.2, -0.3, seed=99 + seed).assign(group="b"),
        )
        a, b = opinion_of(sampled(joined(*groups), seed=seed)).series(Options())
        gap, changes = compare_groups(a, b), compare_changes(a, b, FIRST, SECOND)
        assert gap["finding"] == changes["finding"] == "lower"
        assert changes["b"] == compare_periods(b, FIRST, SECOND)["change"]
        truths = [(gap, "change", -0.25), (changes, "a", 0), (changes, "change", -0.5)]
        covered.append(
            [found[f"{name}_low"] < truth < found[f"{name}_high"] for found, name, truth in truths]
        )
    assert np.mean(covered, axis=0).min() >= 0.8


@pytest.mark.parametrize(("own", "newcomers"), [(0, -0.8), (-0.8, 0)])
def test_a_change_of_mind_is_told_from_turnover(own, newcomers):
    table = sampled(joined(regulars(step(0.4, 0.4 + own)), step(0.4, 0.4 + newcomers, seed=1)))
    result = compare_periods(series_of(table), FIRST, SECOND)
    parts = result["turnover"]
    assert (parts["authors_b"], parts["authors_both"]) == (1500, 100)
    assert parts["same_people_low"] < own < parts["same_people_high"]
    assert parts["from_turnover"] == pytest.approx(newcomers / 2, abs=0.07)
    assert parts["from_same_people"] + parts["from_turnover"] == pytest.approx(result["change"], abs=1e-5)


def test_the_trend_is_the_least_squares_line_through_the_posts_of_the_chosen_dates():
    table = simulate(np.linspace(0.5, -0.3, 30), 100).sample(frac=0.5, random_state=0)
    found = trends([series_of(labelled(table, table.index), start="2020-03-07")]).iloc[0]
    shown = table[table["created_at"] > "2020-03-07"]
    slope = np.polyfit((shown["created_at"] - START).dt.days, VALUE[shown["truth"]], 1)[0]
    assert [found.per_week, found.change] == pytest.approx([7 * slope, 24 * slope], abs=1e-5)
    assert found.change_low < -0.8 * 24 / 29 < found.change_high
    assert found.finding == "falling"


@pytest.mark.parametrize(
    ("dates", "message"),
    [
        ("2020-03-08..2020-03-12", "overlap"),
        ("2021-01-01", "They run from 2 to 15 March 2020"),
        ("2020-03-12..2020-03-10", "after the end"),
        ("2020-03-10..", "such as 2020-03-22"),
        ("a..b..c", "such as 2020-04-01..2020-04-07"),
    ],
)
def test_wrong_periods_are_explained(dates, message):
    with pytest.raises(InputError, match=message):
        compare_periods(series_of(step(0, 0, 5)), FIRST, Stretch.of(dates))
