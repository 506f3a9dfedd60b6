import numpy as np
import pandas as pd
import pytest

from stance_core.opinion import randomness, sample
from stance_core.opinion.basis import Basis
from stance_core.opinion.effects import measure
from stance_core.opinion.options import Options
from stance_core.opinion.series import timeline
from tests.support.opinions import days, joined, labelled, opinion_of, sampled, series_of, simulate

FLAT = np.zeros(28)


def doubtful(table, count=400):
    return table[["p_favor", "p_against", "p_none"]].max(axis=1).nsmallest(count).index


def by_class(table, counts, design):
    rows = [table[table["truth"] == stance].sample(n, random_state=0) for stance, n in enumerate(counts)]
    return labelled(table, pd.concat(rows).index, design)


def widths(table):
    return timeline(series_of(table)).eval("net_high - net_low")


@pytest.mark.parametrize(
    ("design", "reason"),
    [
        ("undeclared", randomness.UNLIKE),
        ("queue", sample.CHOSEN),
        ("picked", sample.CHOSEN),
        ("learned", sample.SEEN),
    ],
)
def test_labels_on_hard_posts_leave_plain_counting_with_no_interval(design, reason):
    table = simulate(FLAT)
    series = series_of(labelled(table, doubtful(table), design))
    found = timeline(series)
    assert series.opinion.sample.set_aside == {reason: 400}
    assert found["net_low"].isna().all()
    assert np.allclose(found["net"], (found["score"] / found["posts"]).astype(float), atol=1e-6)


def test_the_queue_helps_beside_an_audit():
    audited = sampled(simulate(FLAT), 60, design="random")
    queued, picked = (labelled(audited, doubtful(audited.query("label < 0")), d) for d in ("queue", "picked"))
    assert widths(queued).mean() < 0.8 * widths(picked).mean()


@pytest.mark.parametrize("counts", [(130, 130, 130), (60, 280, 60)])
def test_labels_drawn_by_class_correct_nothing_until_that_is_declared(counts):
    table = simulate(FLAT + 0.3)
    unknown = opinion_of(by_class(table, counts, "undeclared"))
    assert (unknown.method, unknown.sample.undeclared) == ("counted", (1,))
    assert "declare how the labels of import 1 were drawn" in Basis.of(unknown, Options().dates, 0).summary
    whole = timeline(series_of(by_class(table, counts, "by-class"), period="all")).iloc[0]
    assert whole.net_low < 0.3 < whole.net_high
    assert whole.net == pytest.approx(0.3, abs=0.08)


@pytest.mark.parametrize("net", [0, 0.9])
def test_undeclared_random_labels_keep_their_interval_even_with_a_rare_class(net):
    tables = (sampled(simulate(FLAT + net, 60, seed, classes=2), 110, seed) for seed in range(20))
    assert sum(opinion_of(table, classes=2).method == "calibrated" for table in tables) >= 19


def test_picked_labels_in_a_random_file_are_set_aside_and_invent_no_change():
    table = simulate(FLAT)
    early, late = table[: 14 * 200], table[14 * 200 :].query("truth == 1")
    series = series_of(
        labelled(table, early.sample(300, random_state=0).index.union(late.sample(150, random_state=0).index))
    )
    assert series.opinion.sample.set_aside == {randomness.UNLIKE: 150}
    change = measure(series, [days(7, 13)], [days(14, 20)]).iloc[0]
    assert change.change_low < 0 < change.change_high
    assert abs(change.change) < 0.1


def test_labels_on_the_first_rows_give_no_interval_or_one_that_widens_away_from_them():
    table = simulate(FLAT)
    assert opinion_of(labelled(table, range(60))).sample.set_aside == {sample.FEW_DATES: 60}
    width = widths(labelled(table, range(60), "random"))
    assert width[10:].min() > 1.5 * width[0]


def test_an_audit_says_less_about_posts_imported_after_it_even_on_its_dates():
    audited, later = sampled(simulate(FLAT), design="random"), simulate(FLAT, seed=1)
    before, after = (joined(audited, later.assign(arrival=arrival)) for arrival in (1, 2))
    assert widths(after).mean() > 1.4 * widths(before).mean()
    assert "About 50% of the posts" in Basis.of(opinion_of(after), Options().dates, 0).advice
