import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stance_core.opinion.basis import Basis
from stance_core.opinion.effects import event_effects
from stance_core.opinion.findings import findings
from stance_core.opinion.options import PERIODS, Options
from stance_core.opinion.posts import UNKNOWN, VALUE
from stance_core.opinion.segmentation import change_points
from stance_core.opinion.series import draws, timeline
from tests.support.opinions import joined, labelled, opinion_of, sampled, series_of, simulate, true_nets

WAVE = 0.4 * np.sin(np.arange(28) / 3) + 0.1


def table_of(table, classes=3, **options):
    return timeline(series_of(table, classes, **options))


def judged(table, classes=3):
    found, truth = table_of(table, classes), true_nets(table)
    favor = (table["truth"] == 0).groupby(table["created_at"]).mean().to_numpy()
    return {
        "error": abs(found["net"] - truth).mean(),
        "counting": abs(found["score"] / found["posts"] - truth).mean(),
        "covers": ((found["net_low"] <= truth) & (truth <= found["net_high"])).mean(),
        "covers favor": ((found["favor_low"] <= favor) & (favor <= found["favor_high"])).mean(),
    }


def balanced(table, seed):
    return labelled(table, table.groupby("truth").sample(130, random_state=seed).index, "by-class")


def first_week(table, seed):
    return labelled(table, table.head(7 * 200).sample(400, random_state=seed).index, "random")


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("choose", [lambda table, seed: sampled(table, seed=seed), balanced, first_week])
def test_net_beats_counting_and_its_interval_covers_the_truth(choose, classes):
    tables = [choose(simulate(WAVE, seed=seed, classes=classes), seed) for seed in range(6)]
    result = pd.DataFrame([judged(table, classes) for table in tables]).mean()
    assert result["error"] < 0.5 * result["counting"]
    assert min(result["covers"], result["covers favor"]) > 0.85


def test_shares_add_up_and_give_net():
    found = table_of(sampled(simulate(WAVE)), period="week")
    assert np.allclose(found.eval("favor_share + against_share + none_share"), 1, atol=1e-5)
    assert np.allclose(found.eval("favor_share - against_share"), found["net"], atol=1e-5)
    assert found.eval("none_low < none_share < none_high").all()
    assert table_of(sampled(simulate(WAVE, classes=2)), classes=2)["none_high"].max() < 1e-4


def test_more_labels_narrow_the_interval():
    widths = [table_of(sampled(simulate(WAVE), n)).eval("net_high - net_low").mean() for n in (60, 400, 3000)]
    assert widths[0] > widths[1] > widths[2] > 0


def test_each_group_is_corrected_towards_its_own_truth():
    camps = {"for": 0.6, "against": -0.6}
    table = sampled(
        joined(*(simulate(np.full(14, net), 100).assign(group=name) for name, net in camps.items()))
    )
    found = {series.name: timeline(series)["net"].mean() for series in opinion_of(table).series(Options())}
    assert found == pytest.approx(camps, abs=0.08)


@pytest.mark.parametrize("is_retweet", [True, False])
def test_copies_of_one_text_are_one_guess_until_one_is_labelled(is_retweet):
    table = sampled(simulate(WAVE))
    original = table.query("label < 0 and truth == 0 and 0.3 < p_favor < 0.5 and length > 50").head(1)
    table.loc[original.index, "text"] = -1
    viral = joined(table, *[original.assign(is_retweet=is_retweet, text=-1)] * 400)
    day = (original["created_at"].iloc[0] - table["created_at"].min()).days
    plain, unsure, sure = (table_of(t).loc[day] for t in (table, viral, labelled(viral, original.index)))
    assert unsure.net_high - unsure.net_low > 3 * (plain.net_high - plain.net_low)
    assert sure.net == pytest.approx((plain.net + 2) / 3, abs=0.02)
    assert table_of(viral, retweets=False)["posts"][day] == (200 if is_retweet else 600)


@pytest.mark.parametrize("own_labels", [0, 25])
def test_the_errors_on_one_busy_account_are_shared(own_labels):
    """The model reads its 600 posts in favor as an ordinary mix."""
    burst = simulate(np.zeros(1), 600, seed=1).assign(author=-1, truth=0)
    table = joined(sampled(simulate(WAVE), design="random"), sampled(burst, own_labels, design="random"))
    day, truth = table_of(table).loc[0], true_nets(table)[0]
    assert day.net_high - day.net_low > (0.1 if own_labels else 0.8)
    assert day.net_low < truth < day.net_high + 0.02
    assert (abs(day.net - truth) < 0.15) == bool(own_labels)


def test_labelled_posts_do_not_outweigh_the_few_that_are_scored():
    table = simulate(np.zeros(1), per_day=2000).assign(predicted=UNKNOWN)
    table = labelled(table, table.query("truth == 0").head(100).index, "picked")
    table.loc[table.query("label < 0").head(20).index, "predicted"] = 1
    day = table_of(table).loc[0]
    assert (day.posts, day.favor, day.against) == (120, 100, 20)
    assert day.net == pytest.approx((100 - 1900) / 2000)


def test_scoring_only_a_part_widens_the_interval():
    table = sampled(simulate(WAVE))
    waiting = (table["label"] < 0) & (table["key"] % 5 > 0)
    partial = table.assign(predicted=table["predicted"].mask(waiting, UNKNOWN))
    widths = [table_of(t).eval("net_high - net_low").mean() for t in (table, partial)]
    assert widths[1] > 1.5 * widths[0]
    assert judged(partial)["covers"] > 0.85


@given(st.sampled_from(PERIODS), st.booleans(), st.integers(0, 9))
def test_an_author_has_one_voice_in_a_period(period, retweets, seed):
    table = simulate(np.zeros(40), 6, seed).assign(
        author=lambda t: t["length"] % 9, is_retweet=lambda t: t["key"] % 3 == 1
    )
    found = table_of(labelled(table, table.index), voice="author", period=period, retweets=retweets)
    kept = table[retweets | ~table["is_retweet"]]
    start = found["date"].searchsorted(kept["created_at"]) - 1
    expected = (
        pd.Series(VALUE[kept["truth"]])
        .groupby([start, kept["author"].to_numpy()])
        .mean()
        .groupby(level=0)
        .mean()
    )
    assert np.allclose(found["net"], expected, atol=1e-5)
    assert np.allclose(found["net_low"], found["net_high"])


@given(st.lists(st.booleans(), max_size=70), st.sampled_from([1, 3, 7]), st.sampled_from(PERIODS[:3]))
def test_fully_labelled_posts_give_exact_means_that_never_cross_a_gap(collected, smooth, period):
    table = simulate(np.where([True, *collected], 0.1, np.nan), per_day=3)
    found = table_of(labelled(table, table.index), smooth=smooth, period=period)
    start = table["created_at"].dt.to_period(period[0].upper()).dt.start_time
    assert set(found.dropna(subset="posts")["date"]) == set(start)
    assert found.loc[found["posts"].isna(), "posts":"none_high"].isna().all().all()
    assert ("smooth" in found) == (smooth > 1)
    for _, run in found.dropna(subset="posts").groupby(found["posts"].isna().cumsum()):
        for row in run.itertuples():
            near = start.isin(run["date"][abs(run.index - row.Index) <= smooth // 2])
            expected = VALUE[table["truth"][near]].mean()
            assert (row.net_low, row.net, row.net_high) == pytest.approx([expected] * 3, abs=1e-5)


def test_a_date_range_changes_no_value_but_the_counts_follow_it():
    table, dates = sampled(simulate(WAVE)), {"start": "2020-03-10", "end": "2020-03-12"}
    pd.testing.assert_frame_equal(
        table_of(table, smooth=7, **dates), table_of(table, smooth=7)[8:11].reset_index(drop=True)
    )
    basis = Basis.of(opinion_of(table), Options(**dates).dates, 0)
    assert (basis.posts, basis.days, basis.usable_labels) == (600, 3, 400)


def test_the_order_of_the_rows_changes_nothing():
    table = sampled(simulate(WAVE).assign(author=lambda t: t["key"] % 300))
    pd.testing.assert_frame_equal(table_of(table), table_of(table.sample(frac=1, random_state=0)), atol=1e-4)


def test_draws_reproduce_the_intervals_of_days_and_of_weeks():
    table = sampled(simulate(WAVE))
    drawn = draws(series_of(table), 2000, seed=0).pivot(index="date", columns="draw", values="net")
    for period, nets in {"day": drawn, "week": drawn.groupby(np.arange(28) // 7).mean()}.items():
        ends = table_of(table, period=period)[["net_low", "net_high"]]
        assert np.allclose(np.quantile(nets, [0.05, 0.95], axis=1).T, ends, atol=0.02)


@given(st.data())
def test_any_odd_study_gives_sound_results(data):
    table = simulate(np.zeros(data.draw(st.sampled_from([1, 16]))), data.draw(st.sampled_from([1, 8, 150])))
    oddities = {
        "one stance": lambda t: t.assign(truth=0),
        "one prediction": lambda t: t.assign(predicted=0, p_favor=1.0, p_against=0.0, p_none=0.0),
        "one text": lambda t: t.assign(text=0, length=0),
        "one author": lambda t: t.assign(author=0),
        "only retweets": lambda t: t.assign(is_retweet=True),
        "half scored": lambda t: t.assign(predicted=t["predicted"].where(t["key"] % 2 == 0, UNKNOWN)),
        "a stray date": lambda t: t.assign(created_at=t["created_at"].mask(t["key"] == 0, "1969-07-20")),
        "groups": lambda t: t.assign(group=np.where(t["key"] % 50, "many", "few")),
    }
    for name in data.draw(st.lists(st.sampled_from(list(oddities)), max_size=3)):
        table = oddities[name](table)
    design = data.draw(st.sampled_from(["random", "undeclared", "by-class"]))
    table = sampled(table, int(len(table) * data.draw(st.sampled_from([0, 0.5, 1]))), design=design)
    options = Options(
        voice=data.draw(st.sampled_from(["post", "author"])), retweets=data.draw(st.booleans()), smooth=3
    )
    every, event = (
        opinion_of(table).series(options),
        pd.DataFrame({"date": [pd.Timestamp("2020-03-10")], "title": "x"}),
    )
    for series in every:
        found = timeline(series).dropna(subset="posts")
        assert found["net"].between(-1, 1).all()
        assert not ((found["net_low"] > found["net"]) | (found["net_high"] < found["net"])).any()
        effects = event_effects([series], event)
        assert effects.dropna(subset="change").eval("change_low <= change <= change_high").all()
        said = findings("it", series, effects, change_points([series]), {"split": every}, "")
        assert not any("nan" in finding["text"] for finding in said)
