import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stance_core.opinion import sample
from stance_core.opinion.effects import daily, event_effects
from stance_core.opinion.estimate import Opinion
from stance_core.opinion.options import Options
from stance_core.opinion.posts import UNKNOWN, VALUE
from stance_core.opinion.series import series
from stance_core.store.timeline import AUDIT, LEARNED, PICKED, QUEUE
from tests.support.opinions import labelled, posts_of, sampled, simulate, true_nets

WAVE = 0.4 * np.sin(np.arange(28) / 3) + 0.1


def timeline(table, classes=3, **options):
    return series(Opinion.of(posts_of(table, classes)), Options(**options))


def judged(table, classes=3):
    found, truth = timeline(table, classes), true_nets(table)
    return {
        "error": abs(found["net"] - truth).mean(),
        "counting": abs(found["score"] / found["posts"] - truth).mean(),
        "covers": ((found["net_low"] <= truth) & (truth <= found["net_high"])).mean(),
    }


def balanced(table, seed):
    return labelled(table, table.groupby("truth").sample(130, random_state=seed).index)


def first_week(table, seed):
    return labelled(table, table.head(7 * 200).sample(400, random_state=seed).index)


def doubtful(table, count=400):
    return table[["p_favor", "p_against", "p_none"]].max(axis=1).nsmallest(count).index


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("choose", [lambda table, seed: sampled(table, seed=seed), balanced, first_week])
def test_net_beats_counting_and_its_interval_covers_the_truth(choose, classes):
    tables = [choose(simulate(WAVE, seed=seed, classes=classes), seed) for seed in range(6)]
    result = pd.DataFrame([judged(table, classes) for table in tables]).mean()
    assert result["error"] < 0.5 * result["counting"]
    assert result["covers"] > 0.85


def test_more_labels_narrow_the_interval():
    widths = [
        timeline(sampled(simulate(WAVE), count)).eval("net_high - net_low").mean()
        for count in (60, 400, 3000)
    ]
    assert widths[0] > widths[1] > widths[2] > 0


@pytest.mark.parametrize(
    ("source", "reason"),
    [(1, sample.UNLIKE), (QUEUE, sample.CHOSEN), (PICKED, sample.CHOSEN), (LEARNED, sample.SEEN)],
)
def test_labels_on_hard_posts_leave_plain_counting_with_no_interval(source, reason):
    table = simulate(WAVE)
    table = labelled(table, doubtful(table), source)
    found = timeline(table)
    assert Opinion.of(posts_of(table)).sample.set_aside == {reason: 400}
    assert found["net_low"].isna().all()
    assert np.allclose(found["net"], (found["score"] / found["posts"]).astype(float), atol=1e-6)


def test_the_queue_helps_beside_an_audit():
    table = simulate(WAVE)
    audited = sampled(table, 60, source=AUDIT)
    queued, picked = (
        labelled(audited, doubtful(audited.query("label < 0")), source) for source in (QUEUE, PICKED)
    )
    with_queue, without = (timeline(t).eval("net_high - net_low").mean() for t in (queued, picked))
    assert with_queue < 0.8 * without


def test_a_class_mix_that_is_skewed_but_not_equal_is_noticed():
    table = simulate(np.zeros(28))
    rows = [
        table[table["truth"] == stance].sample(n, random_state=0) for stance, n in enumerate((60, 280, 60))
    ]
    shares = Opinion.of(posts_of(labelled(table, pd.concat(rows).index))).sample.shares
    assert shares == pytest.approx([0.4, 0.4, 0.2], abs=0.08)


def test_each_group_is_corrected_towards_its_own_truth():
    camps = [simulate(np.full(14, net), 100, seed).assign(group=seed) for seed, net in enumerate((0.6, -0.6))]
    table = sampled(
        pd.concat(camps, ignore_index=True).pipe(lambda t: t.assign(author=t.index, text=t.index))
    )
    found = series(Opinion.of(posts_of(table), ("for", "against")), Options()).groupby("series")["net"].mean()
    assert found.to_dict() == pytest.approx({"for": 0.6, "against": -0.6}, abs=0.08)


def test_copies_of_one_text_are_one_guess_until_its_original_is_labelled():
    table = sampled(simulate(WAVE))
    original = table.query("label < 0 and truth == 0 and 0.3 < p_favor < 0.5").head(1)
    viral = pd.concat([table, *[original.assign(is_retweet=True)] * 400], ignore_index=True)
    day = (original["created_at"].iloc[0] - table["created_at"].min()).days
    plain, unsure, sure = (timeline(t).loc[day] for t in (table, viral, labelled(viral, original.index)))
    assert unsure.net_high - unsure.net_low > 3 * (plain.net_high - plain.net_low)
    assert sure.net == pytest.approx((plain.net + 2) / 3, abs=0.02)
    assert timeline(viral, retweets=False)["posts"][day] == 200


def test_labelled_posts_do_not_outweigh_the_few_that_are_scored():
    table = simulate(np.zeros(1), per_day=2000).assign(predicted=UNKNOWN)
    table = labelled(table, table.query("truth == 0").head(100).index, PICKED)
    table.loc[table.query("label < 0").head(20).index, "predicted"] = 1
    day = timeline(table).loc[0]
    assert (day.posts, day.favor, day.against) == (120, 100, 20)
    assert day.net == pytest.approx((100 - 1900) / 2000)


def test_scoring_only_a_part_widens_the_interval():
    table = sampled(simulate(WAVE))
    waiting = (table["label"] < 0) & (table["key"] % 5 > 0)
    partial = table.assign(predicted=table["predicted"].mask(waiting, UNKNOWN))
    widths = [timeline(t).eval("net_high - net_low").mean() for t in (table, partial)]
    assert widths[1] > 1.5 * widths[0]
    assert judged(partial)["covers"] > 0.85


def test_an_author_has_one_voice_in_a_period():
    table = simulate(np.zeros(1), per_day=10).assign(author=[0] * 9 + [1], truth=[0] * 9 + [1])
    table = labelled(table, table.index)
    assert [timeline(table, voice=voice)["net"][0] for voice in ("post", "author")] == pytest.approx([0.8, 0])


@given(st.lists(st.booleans(), max_size=25), st.sampled_from([1, 3, 7]), st.sampled_from(["day", "week"]))
def test_fully_labelled_posts_give_exact_means_that_never_cross_a_gap(collected, smooth, period):
    table = simulate(np.where([True, *collected], 0.1, np.nan), per_day=3)
    found = timeline(labelled(table, table.index), smooth=smooth, period=period)
    start = table["created_at"].dt.to_period(period[0].upper()).dt.start_time
    assert set(found.dropna(subset="posts")["date"]) == set(start)
    assert found[found["posts"].isna()].drop(columns=["series", "date"]).isna().all().all()
    for _, run in found.dropna(subset="posts").groupby(found["posts"].isna().cumsum()):
        for row in run.itertuples():
            near = start.isin(run["date"][abs(run.index - row.Index) <= smooth // 2])
            expected = VALUE[table["truth"][near]].mean()
            assert (row.net_low, row.net, row.net_high) == pytest.approx([expected] * 3, abs=1e-5)


def test_a_date_range_changes_no_value():
    table = sampled(simulate(WAVE))
    part = timeline(table, smooth=7, start="2020-03-10", end="2020-03-12")
    pd.testing.assert_frame_equal(part, timeline(table, smooth=7)[8:11].reset_index(drop=True))


@given(st.data())
def test_any_odd_study_gives_a_sound_timeline_and_sound_effects(data):
    table = simulate(np.zeros(data.draw(st.sampled_from([1, 16]))), data.draw(st.sampled_from([1, 8, 150])))
    oddities = {
        "one stance": lambda t: t.assign(truth=0),
        "one prediction": lambda t: t.assign(predicted=0, p_favor=1.0, p_against=0.0, p_none=0.0),
        "one text": lambda t: t.assign(text=0, length=0),
        "one author": lambda t: t.assign(author=0),
        "only retweets": lambda t: t.assign(is_retweet=True),
        "half scored": lambda t: t.assign(predicted=t["predicted"].where(t["key"] % 2 == 0, UNKNOWN)),
        "a stray date": lambda t: t.assign(created_at=t["created_at"].mask(t["key"] == 0, "1969-07-20")),
    }
    for name in data.draw(st.lists(st.sampled_from(list(oddities)), max_size=3)):
        table = oddities[name](table)
    table = sampled(
        table,
        int(len(table) * data.draw(st.sampled_from([0, 0.5, 1]))),
        source=data.draw(st.sampled_from([AUDIT, 1])),
    )
    options = Options(
        voice=data.draw(st.sampled_from(["post", "author"])), retweets=data.draw(st.booleans()), smooth=3
    )
    opinion = Opinion.of(posts_of(table))
    found = series(opinion, options).dropna(subset="posts")
    assert found["net"].between(-1, 1).all()
    assert not ((found["net_low"] > found["net"]) | (found["net_high"] < found["net"])).any()
    event = pd.DataFrame({"date": [pd.Timestamp("2020-03-10")], "title": "x"})
    effects = event_effects(daily(opinion, options), event, options).query("finding != 'too little data'")
    assert effects.eval("change_low <= change <= change_high").all()
