import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from stance_core.opinion.effects import Days, change_points, daily, event_effects
from stance_core.opinion.estimate import Opinion
from stance_core.opinion.options import Options
from tests.support.opinions import START, labelled, posts_of, sampled, simulate

STEP = np.repeat([-0.2, 0.2], 21)


def days_of(table):
    return daily(Opinion.of(posts_of(table)), Options())


def known(table):
    return labelled(table, table.index)


def effects(table, *days):
    events = pd.DataFrame({"date": START + pd.to_timedelta(days, unit="D"), "title": "x"})
    return event_effects(days_of(table), events.set_axis(events.index + 1), Options())


def width(table, *days):
    return effects(table, *days).eval("change_high - change_low")[0]


def test_a_step_is_found_at_its_event_and_nowhere_else():
    table = sampled(simulate(STEP))
    found = effects(table, 8, 21, 34)
    assert found["finding"].tolist() == ["no clear change", "higher after", "no clear change"]
    assert found["change_low"][1] < 0.4 < found["change_high"][1]
    assert np.allclose(found["change"], found["after"] - found["before"])
    changes = change_points(days_of(table), Options())
    assert changes["date"].tolist() == [START + pd.Timedelta(days=21)]


@pytest.mark.parametrize("memory", [0, 0.6])
def test_opinion_that_only_wanders_rarely_raises_an_alarm(memory):
    """The promise is 10%; 200 runs measure that to within 4 points."""
    random, day = np.random.default_rng(0), np.arange(30)
    covariance = 0.12**2 * memory ** abs(day[:, None] - day) + 0.04**2 * np.eye(30)
    sampling, no_model = sparse.csr_array(0.04 * np.eye(30)), sparse.csr_array((30, 1))
    event = pd.DataFrame({"date": [pd.Timestamp("1970-01-16")], "title": "x"})
    findings = [
        event_effects({"": Days(day, np.full(30, 300), net, sampling, no_model)}, event, Options())[
            "finding"
        ][0]
        for net in random.multivariate_normal(np.zeros(30), covariance, 200)
    ]
    assert findings.count("no clear change") >= 0.86 * 200


@pytest.mark.parametrize("shared", ["author", "text"])
def test_one_busy_author_or_one_viral_text_is_no_change(shared):
    table = simulate(np.zeros(42), per_day=50)
    burst = table[21 * 50 : 28 * 50].assign(
        truth=0, author=lambda t: t.index + 10**6, text=lambda t: t["author"]
    )
    many, one = (
        known(pd.concat([table, b], ignore_index=True)) for b in (burst, burst.assign(**{shared: -1}))
    )
    assert effects(many, 21)["change"][0] > 0.4
    assert effects(one, 21)["finding"][0] == "no clear change"
    assert width(one, 21) > 1.5 * width(many, 21)


def test_more_events_widen_each_interval():
    table = known(simulate(np.zeros(42)))
    assert width(table, *range(10, 33)) > 1.5 * width(table, 10)


def test_gaps_and_overlaps_are_named():
    nets = np.zeros(42)
    nets[[8, 9, *range(25, 36)]] = np.nan
    found = effects(known(simulate(nets)), 10, 14, 26, 400)
    assert found["note"][0] == "No posts on 2 of 7 days before. Overlaps event 2."
    assert found["finding"][2:].tolist() == ["too little data"] * 2
    assert found["change"][2:].isna().all()
