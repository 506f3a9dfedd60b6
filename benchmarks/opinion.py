"""How close net opinion comes to the truth, how often intervals and event tests are right, and how fast."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.stats import ttest_ind

from benchmarks import draws
from benchmarks.draws import Draw
from benchmarks.harness import Benchmark
from benchmarks.quantifiers import quantifiers
from stance_core.opinion.effects import change_points, daily, event_effects
from stance_core.opinion.estimate import Opinion, period_start
from stance_core.opinion.options import PERIODS, Options
from stance_core.opinion.posts import UNKNOWN, VALUE, Posts
from stance_core.opinion.series import as_dates, series

# The estimator's constants were chosen on seeds from 1000 up.
SEEDS = range(20)
FEWEST_POSTS = 20  # in a period that is judged
SHUFFLES, SHIFT = 10, 0.2


def random_labels(bench: Benchmark) -> pd.DataFrame:
    corpus = draws.covid_cq(bench.corpora)
    cases = {f"{labels} labels": (labels, labels == 400) for labels in (100, 400, 1000)}
    return pd.concat(
        _table(bench, f"COVID-CQ, {case}", (corpus.draw("random", labels, s) for s in SEEDS), "day", peers)
        for case, (labels, peers) in cases.items()
    )


def second_corpus(bench: Benchmark) -> pd.DataFrame:
    corpora = draws.covid19_stance(bench.corpora)
    return pd.concat(
        _table(
            bench,
            f"COVID-19-Stance, {labels} labels",
            (corpus.draw("random", labels, seed) for corpus in corpora for seed in SEEDS),
            "week",
            with_peers=labels == 400,
        )
        for labels in (100, 400)
    )


def chosen_labels(bench: Benchmark) -> pd.DataFrame:
    corpus = draws.covid_cq(bench.corpora)
    cases = {
        "equal numbers per class": ("balanced", True),
        "first week only": ("first week", True),
        "the Label page's queue": ("queue", False),
        "the queue, imported as a file": ("queue", True),
    }
    return pd.concat(
        _table(bench, case, (corpus.draw(design, 400, seed, as_file) for seed in SEEDS), "day", False)
        for case, (design, as_file) in cases.items()
    )


def _table(bench: Benchmark, case: str, cases: Iterable[Draw], period: str, with_peers: bool) -> pd.DataFrame:
    def measure() -> list[dict]:
        return [row for draw in cases for row in _judge(draw, period, with_peers)]

    by_method = pd.DataFrame(bench.once(case, measure)).groupby("method", sort=False)
    table = by_method.mean()
    table.insert(1, "its standard error", by_method["error"].sem())
    table = table.reset_index().astype(object).fillna("")
    table.insert(0, "case", case)
    return table


def _judge(draw: Draw, period: str, with_peers: bool) -> Iterable[dict]:
    """Every method knows the labels of the labelled posts, and estimates the rest."""
    posts, start = draw.posts, period_start(draw.posts.day, PERIODS[period])
    ours = series(Opinion.of(posts), Options(period=period)).dropna(subset="posts")
    ours = ours[ours["posts"] >= FEWEST_POSTS]
    periods = [start == day for day in ours["date"].to_numpy().astype("datetime64[D]").astype(int)]
    truth = np.array([VALUE[draw.truth[rows]].mean() for rows in periods])
    labelled = posts.label != UNKNOWN
    known = np.array([[(VALUE[posts.label] * labelled)[rows].mean()] for rows in periods])
    rest = np.array([[1 - labelled[rows].mean()] for rows in periods])
    estimates = {"ours": ours[["net", "net_low", "net_high"]].to_numpy()}
    for name, estimate in quantifiers(posts, with_peers).items():
        estimates[name] = known + rest * np.array([estimate(rows) for rows in periods])
    for name, (net, low, high) in ((name, values.T) for name, values in estimates.items()):
        row = {
            "method": name,
            "error": np.abs(net - truth).mean(),
            "has interval": float(np.isfinite(low).all()),
        }
        interval = {"covers": ((low <= truth) & (truth <= high)).mean(), "width": (high - low).mean()}
        yield row | (interval if row["has interval"] else {"covers": np.nan, "width": np.nan})


def events(bench: Benchmark) -> pd.DataFrame:
    corpus = draws.covid_cq(bench.corpora)

    def measure(shuffle: Callable[[np.ndarray, np.random.Generator], np.ndarray]) -> dict[str, float]:
        runs = []
        for seed in SEEDS:
            draw, random = corpus.draw("random", 400, seed), np.random.default_rng(seed)
            for _ in range(SHUFFLES):
                posts = replace(draw.posts, day=shuffle(draw.posts.day, random))
                runs.append(_test_events(posts, draw.truth, random))
        return pd.DataFrame(runs).mean().to_dict()

    shuffles = {
        "posts' dates shuffled": lambda day, random: random.permutation(day),
        "whole days shuffled": _shuffle_days,
        "only the events' dates at random": lambda day, random: day,
    }
    table = pd.DataFrame({name: bench.once(name, measure, how) for name, how in shuffles.items()})
    return table.reset_index(names="share of runs, by the number of events tested")


def _shuffle_days(day: np.ndarray, random: np.random.Generator) -> np.ndarray:
    return day.min() + random.permutation(np.ptp(day) + 1)[day - day.min()]


def _test_events(posts: Posts, truth: np.ndarray, random: np.random.Generator) -> dict[str, bool]:
    """The first of 23 random dates has whole windows, and gets the planted shift."""
    days = np.unique(posts.day)
    first = random.choice(days[7:-6])
    dates = np.array([first, *random.permutation(np.setdiff1d(days[2:-1], first))[:22]])
    shifted = _plant(posts, truth, first, random)
    plain, planted = (daily(Opinion.of(version), Options()) for version in (posts, shifted))
    found = {}
    for count in (1, 5, 23):
        table = pd.DataFrame({"date": as_dates(dates[:count]), "title": ""})
        findings = [event_effects(groups, table, Options())["finding"] for groups in (plain, planted)]
        found[f"any alarm, {count}"] = findings[0].str.endswith("after").any()
        found[f"shift found, {count}"] = findings[1][0] == "higher after"
    true_nets = pd.Series(VALUE[truth[shifted.key]]).groupby(shifted.day).mean()
    sides = true_nets.loc[first : first + 6], true_nets.loc[first - 7 : first - 1]
    return found | {
        "any change point": len(change_points(plain, Options())) > 0,
        "shift found by a t-test on the true nets, 1": ttest_ind(*sides, alternative="greater").pvalue < 0.05,
    }


def _plant(posts: Posts, truth: np.ndarray, date: int, random: np.random.Generator) -> Posts:
    """Drop posts so that each day's true net falls by half of `SHIFT` before `date`, and rises after."""
    kept = np.ones(len(posts), bool)
    for day in np.unique(posts.day):
        rows, sign = np.flatnonzero(posts.day == day), 1 if day >= date else -1
        value = sign * VALUE[truth[rows]]
        surplus = round(SHIFT / 2 * len(rows) / (1 + value.mean() + SHIFT / 2))
        kept[random.permutation(rows[value < 0])[:surplus]] = False
    return posts[kept]


if __name__ == "__main__":
    Benchmark("opinion", __doc__).run(random_labels, second_corpus, chosen_labels, events)
