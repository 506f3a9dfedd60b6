import numpy as np
import pandas as pd

from stance_core.opinion.effects import event_effects
from stance_core.opinion.findings import findings
from stance_core.opinion.options import Options
from stance_core.opinion.segmentation import change_points
from tests.support.opinions import START, joined, labelled, opinion_of, sampled, series_of, simulate

EVENTS = pd.DataFrame(
    {"date": START + pd.to_timedelta([7, 14, 20], unit="D"), "title": ["Fair", "Curfew", "Rain"]}, [1, 2, 3]
)


def found(table):
    series, groups = series_of(table.drop(columns="group")), opinion_of(table).series(Options())
    return findings(
        "it",
        series,
        event_effects([series], EVENTS),
        change_points([series]),
        {"town": groups},
        "Label more.",
    )


def towns(nets, gap, seed=0):
    return joined(*(simulate(nets + gap * n, 60, 3 * seed + n).assign(group=f"town {n}") for n in range(3)))


def test_the_level_the_trend_the_change_and_the_groups_are_each_said_with_their_numbers():
    level, trend, change, groups, advice = found(sampled(towns(np.repeat([0.2, -0.4], 14), 0.2)))
    assert level["periods"] == ["2020-03-23..2020-03-29"]
    assert level["low"] < -0.2 < level["high"]
    assert trend["text"].startswith("Support declined overall from 2 to 29 March 2020")
    assert (change["date"], change["events"]) == ("2020-03-16", [2])
    assert change["low"] < -0.6 < change["high"]
    assert f"a change of −{-change['value']:.2f} (90% interval" in change["text"]
    assert "“Curfew” (16 March 2020), and stands out" in change["text"]
    assert groups["groups"] == ["town 0", "town 2"]
    assert (advice["text"], advice["value"]) == ("Label more.", None)


def test_a_study_in_which_nothing_differs_rarely_has_a_finding():
    tables = (towns(np.zeros(28), 0, seed) for seed in range(30))
    assert sum(any(f["clear"] for f in found(labelled(table, table.index))) for table in tables) <= 3


def test_with_no_labels_only_what_the_models_errors_cannot_explain_is_claimed():
    small, large = (found(towns(np.repeat([size, -size], 14), 0.05)) for size in (0.1, 0.6))
    assert not any(finding["clear"] for finding in small)
    assert small[0]["low"] is None
    claims = [finding for finding in large if finding["clear"]]
    assert [finding["kind"] for finding in claims] == ["trend", "change"]
    assert all(
        finding["text"].startswith("By the model's uncorrected reading") for finding in [large[0], *claims]
    )
    assert claims[1]["low"] < -1.2 < claims[1]["high"]


def test_the_level_starts_after_the_last_turning_point():
    level = found(sampled(towns(np.repeat([0.3, -0.5], [24, 4]), 0)))[0]
    assert level["periods"] == ["2020-03-26..2020-03-29"]


def test_there_are_at_most_six_and_groups_keep_a_place():
    table = towns(np.repeat([0.3, -0.5] * 4, 7), 0.2)
    assert [f["kind"] for f in found(labelled(table, table.index))] == [
        "level",
        "trend",
        "change",
        "change",
        "groups",
        "advice",
    ]
