import numpy as np
import pandas as pd
import pytest

from stance_core.opinion.effects import event_effects
from stance_core.opinion.posts import VALUE
from stance_core.opinion.segmentation import change_points
from tests.support.opinions import START, joined, labelled, sampled, series_of, simulate

STEP = np.repeat([-0.2, 0.2], 21)


def known(table):
    return labelled(table, table.index)


def effects(table, *days):
    events = pd.DataFrame({"date": START + pd.to_timedelta(days, unit="D"), "title": "x"})
    return event_effects([series_of(table)], events.set_axis(events.index + 1))


def offsets(points, *columns):
    return points[list(columns)].map(lambda date: (date - START).days).to_numpy().tolist()


def test_a_step_is_found_at_its_event_and_nowhere_else():
    table = sampled(simulate(STEP))
    found = effects(table, 8, 21, 34)
    assert found["finding"].tolist() == ["no clear change", "higher after", "no clear change"]
    assert found["stands_out"].tolist() == [False, True, False]
    assert found["change_low"][1] < 0.4 < found["change_high"][1]
    assert offsets(change_points([series_of(table)]), "date_low", "date", "date_high") == [[21, 21, 21]]


def test_before_and_after_are_the_plain_nets_of_their_windows():
    table = known(joined(simulate(STEP, 20), simulate([np.nan] * 22 + [-0.8], 900)))
    day, found = (table["created_at"] - START).dt.days, effects(table, 21).iloc[0]
    nets = [VALUE[table["truth"][day.between(first, first + 6)]].mean() for first in (14, 21)]
    assert [found.before, found.after, found.change] == pytest.approx([*nets, nets[1] - nets[0]], abs=1e-5)


def test_a_change_is_measured_though_it_does_not_stand_out_from_large_swings():
    found = effects(known(simulate(0.5 * np.sin(np.arange(56) / 2.2))), 26).iloc[0]
    assert (found.finding, found.stands_out) == ("higher after", False)


@pytest.mark.parametrize("correlation", [0, 0.6])
def test_ordinary_swings_rarely_stand_out(correlation):
    """The promise is 10%; 100 runs measure that to within 6 points."""
    random, day = np.random.default_rng(0), np.arange(30)
    nets = random.multivariate_normal(np.zeros(30), 0.15**2 * correlation ** abs(day[:, None] - day), 100)
    assert sum(effects(known(simulate(net, 100, n)), 15)["stands_out"][0] for n, net in enumerate(nets)) <= 16


@pytest.mark.parametrize("shared", ["author", "text"])
def test_one_busy_author_or_one_viral_text_is_no_change(shared):
    table = simulate(np.zeros(42), per_day=50)
    burst = table[21 * 50 : 28 * 50].assign(truth=0)
    many, one = (effects(known(joined(table, b)), 21).iloc[0] for b in (burst, burst.assign(**{shared: -1})))
    assert many.change == one.change > 0.4
    assert (many.finding, one.finding) == ("higher after", "no clear change")


def test_many_events_leave_the_intervals_alone_but_raise_the_bar_for_a_finding():
    table = known(simulate(np.zeros(200), 30))
    found = effects(table, *range(7, 190, 4))
    lucky = found.query("change_low * change_high > 0").iloc[0]
    assert set(found["finding"]) == {"no clear change"}
    assert "can come by chance" in lucky.note
    alone = effects(table, (lucky.date - START).days).iloc[0]
    assert (alone.change_low, alone.change_high) == (lucky.change_low, lucky.change_high)
    assert alone.finding.endswith("after")


def test_gaps_and_overlaps_are_named():
    nets = np.zeros(42)
    nets[[8, 9, *range(25, 36)]] = np.nan
    found = effects(known(simulate(nets)), 10, 14, 26, 400)
    assert found["note"][0] == "No posts on 2 of 7 days before. Overlaps event 2."
    assert found["finding"][2:].tolist() == ["too little data"] * 2
    assert found["change"][2:].isna().all()


def test_a_short_dip_gives_two_turning_points_and_a_change_in_a_gap_gets_the_gap_as_its_range():
    nets = np.repeat([0.3, -0.3, 0.3, np.nan, -0.2], [15, 5, 10, 10, 10])
    points = change_points([series_of(sampled(simulate(nets)))])
    assert offsets(points, "date_low", "date", "date_high") == [[15, 15, 15], [20, 20, 20], [30, 40, 40]]
    assert offsets(points, "before_start", "after_end") == [[0, 19], [15, 29], [20, 49]]
    within = change_points([series_of(sampled(simulate(nets)), start="2020-03-10", end="2020-03-21")])
    assert offsets(within, "before_start", "date", "after_end") == [[8, 15, 19]]
