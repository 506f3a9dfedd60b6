"""How close net opinion comes to the truth, how often intervals and findings are right, and how fast."""

import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import draws, large_study
from benchmarks.draws import Corpus, Draw
from benchmarks.harness import Benchmark
from benchmarks.quantifiers import quantifiers
from stance_core import Workspace
from stance_core.opinion.dates import Stretch, as_dates, as_days, period_of
from stance_core.opinion.effects import event_effects, windows
from stance_core.opinion.estimate import Opinion, Series
from stance_core.opinion.findings import findings
from stance_core.opinion.nets import Z_90
from stance_core.opinion.options import Options
from stance_core.opinion.posts import UNKNOWN, VALUE
from stance_core.opinion.segmentation import change_points

# The estimator's constants were chosen on seeds from 1000 up.
SEEDS = range(50)
FEWEST_POSTS = 20  # in a period that is judged
REAL_CHANGE, WINDOW, SHUFFLES, EVENTS = 0.2, 7, 4, 23

Row = dict[str, float]


def _means(bench: Benchmark, cases: dict[str, Callable[[], Iterable[Row]]]) -> pd.DataFrame:
    """A row per case: the mean of each figure over the draws that have it."""
    rows = {
        name: bench.once(name, lambda c: pd.DataFrame(c()).astype(float).mean().to_dict(), case)
        for name, case in cases.items()
    }
    return pd.DataFrame(rows).T.reset_index(names="case").astype(object).fillna("")


def _draws(corpora: Corpus | list[Corpus], design: str, labels: int) -> Iterator[Draw]:
    """Fewer where they are slow to make and, with no labels, where they barely differ."""
    seeds = SEEDS[: 10 if not labels else 20 if design == "queue" or labels > 500 else None]
    for corpus in corpora if isinstance(corpora, list) else [corpora]:
        yield from (corpus.draw(design, labels, seed) for seed in seeds)


def _periods(series: Series, period: str) -> list[Stretch]:
    stretches = map(Stretch, *map(np.unique, period_of(series.days, period)))
    return [stretch for stretch in stretches if series.posts_in(stretch) >= FEWEST_POSTS]


def _adjacent(series: Series, *others: Series) -> list[Stretch]:
    """Every pair of adjacent whole windows: first those before, then those after."""
    pairs = [windows(day, WINDOW) for day in range(series.days[0] + WINDOW, series.days[-1] - WINDOW + 2)]
    pairs = [
        pair
        for pair in pairs
        if min(s.posts_in(side) for s in (series, *others) for side in pair) >= FEWEST_POSTS
    ]
    return [pair[side] for side in (0, 1) for pair in pairs]


def _covers(truth: np.ndarray, low: np.ndarray, high: np.ndarray) -> float:
    """NaN if there is no interval. One of no width, where every post is labelled, is not judged."""
    judged = low < high
    return ((low <= truth) & (truth <= high))[judged].mean() if judged.any() else np.nan


def _judge(draw: Draw, design: str = "undeclared", group: pd.Series | None = None) -> Row:
    """The truth is the net of the collected posts, from all their labels."""
    opinion = draw.opinion(design, group)
    every, values = opinion.series(Options()), draw.values(opinion)

    def truth(sets: list[tuple[Series, Stretch]], of: np.ndarray = values) -> np.ndarray:
        return np.array([of[series.rows_in(stretch)].mean() for series, stretch in sets])

    row: Row = {"has interval": opinion.method == "calibrated"}
    for period in ("day", "week"):
        sets = [(series, stretch) for series in every for stretch in _periods(series, period)]
        nets = opinion.nets(sets)
        row[f"{period}s covered"] = _covers(truth(sets), *nets.net_interval())
        if period == "day":
            row |= {
                "day's error": abs(nets.net - truth(sets)).mean(),
                "day's width": np.diff(nets.net_interval(), axis=0).mean(),
            }
    shares = [_covers(truth(sets, values == value), *nets.share_interval(k)) for k, value in enumerate(VALUE)]
    row["weeks' shares covered"] = float(np.mean(shares))

    whole = Options().dates
    if group is None:
        sets = [(every[0], stretch) for stretch in _adjacent(every[0])]
    else:
        sets = [(series, whole) for series in every]
        row["groups covered"] = _covers(truth(sets), *opinion.nets(sets).net_interval())
        sets = [(pair[side], whole) for side in (0, 1) for pair in combinations(every, 2)]
    real, (low, high) = (
        np.diff(truth(sets).reshape(2, -1), axis=0)[0],
        opinion.nets(sets).differences().interval,
    )
    found = np.where(real > 0, low > 0, high < 0)[abs(real) >= REAL_CHANGE]
    return row | {
        "differences covered": _covers(real, low, high),
        "real ones found": found.mean() if len(found) else np.nan,
    }


def coverage(bench: Benchmark) -> pd.DataFrame:
    """Random labels, imported with no declared design."""
    corpora = {
        "COVID-CQ": draws.covid_cq(bench.corpora),
        "COVID-19-Stance": draws.covid19_stance(bench.corpora),
    }
    airlines = draws.airlines(bench.corpora)
    cases: dict[str, Callable[[], Iterable[Row]]] = {
        f"{name}, {labels} labels": lambda c=corpus, n=labels: map(_judge, _draws(c, "random", n))  # type: ignore[misc]
        for name, corpus in corpora.items()
        for labels in (400, 100, 0)
    }
    cases["airlines, 400 labels"] = lambda: (
        _judge(draw, group=airlines.rows["airline"]) for draw in _draws(airlines, "random", 400)
    )
    return _means(bench, cases)


def unseen_corpora(bench: Benchmark) -> pd.DataFrame:
    def judged(corpus: Corpus) -> Callable[[], Iterable[Row]]:
        return lambda: map(_judge, _draws(corpus, "random", 400))

    return _means(
        bench, {f"{corpus.name}, 400 labels": judged(corpus) for corpus in draws.unseen(bench.corpora)}
    )


def designs(bench: Benchmark) -> pd.DataFrame:
    """Labels that are no simple random sample, and posts that are not independent."""
    corpus, flat, one_class = (load(bench.corpora) for load in (draws.covid_cq, draws.flat, draws.one_class))
    cases = {
        "one class at 95%, 110 random": (one_class, "random", 110, "undeclared"),
        "one class at 95%, 400 random": (one_class, "random", 400, "undeclared"),
        "300 random then 150 against, flat": (flat, "random then picked", 450, "undeclared"),
        "300 random then 150 against": (corpus, "random then picked", 450, "undeclared"),
        "60 rows in a row": (corpus, "first rows", 60, "undeclared"),
        "60 rows in a row, declared random": (corpus, "first rows", 60, "random"),
        "first week only": (corpus, "first week", 400, "undeclared"),
        "equal numbers per class": (corpus, "by class", 400, "undeclared"),
        "equal numbers per class, declared": (corpus, "by class", 400, "by-class"),
        "the Label page's audit and queue": (corpus, "queue", 400, "app"),
        "the same, as one file": (corpus, "queue", 400, "undeclared"),
    }

    def judged(corpus: Corpus, design: str, labels: int, declared: str) -> Callable[[], Iterable[Row]]:
        return lambda: (_judge(draw, declared) for draw in _draws(corpus, design, labels))

    def busy_day() -> Iterable[Row]:
        for draw in _draws(draws.busy_account(bench.corpora), "random", 400):
            opinion = draw.opinion()
            (series,), day = opinion.series(Options()), Stretch.of("2020-04-18")
            truth, nets = draw.values(opinion)[series.rows_in(day)].mean(), series.nets([day])
            row = {
                "has interval": opinion.method == "calibrated",
                "days covered": _covers(truth, *nets.net_interval()),
            }
            yield row | {
                "day's error": abs(nets.net[0] - truth),
                "day's width": np.diff(nets.net_interval(), axis=0).mean(),
            }

    return _means(
        bench,
        {name: judged(*case) for name, case in cases.items()}
        | {"a day with 600 posts by one account": busy_day},
    )


def other_authors(bench: Benchmark) -> pd.DataFrame:
    """Who happened to post: half of the authors, with their labels, against the truth of the other half.

    That truth has a sampling error of its own, which is added to the interval.
    """

    def judged(corpora: Corpus | list[Corpus], all_labelled: bool) -> Iterable[Row]:
        for seed, draw in enumerate(_draws(corpora, "random", 800)):
            author = pd.factorize(draw.table["author"])[0]
            first = np.random.default_rng(seed).integers(2, size=len(author))[author] == 0
            labelled = np.isin(np.arange(len(first)), draw.labelled) | all_labelled | ~first
            own, other = (
                Draw(draw.table[half], np.flatnonzero(labelled[half])).opinion("random").series(Options())[0]
                for half in (first, ~first)
            )
            stretches = _adjacent(own, other)
            ours, theirs = own.nets(stretches).differences(), other.nets(stretches).differences()
            margin = Z_90 * np.hypot(ours.error, theirs.error)
            yield {"differences covered": (abs(ours.value - theirs.value) <= margin).mean()}

    corpus = draws.covid_cq(bench.corpora)
    cases = {
        "half of COVID-CQ": lambda: judged(corpus, False),
        "half of COVID-CQ, all labelled": lambda: judged(corpus, True),
        "half of COVID-19-Stance": lambda: judged(draws.covid19_stance(bench.corpora), False),
    }
    return _means(bench, cases)


def false_findings(bench: Benchmark) -> pd.DataFrame:
    """With the posts' dates shuffled, and their groups at random, every claim is false."""
    corpus = draws.covid_cq(bench.corpora)

    def judged(labels: int, all_labelled: bool = False) -> Iterable[Row]:
        for seed, draw in enumerate(_draws(corpus, "random", labels)):
            for random in np.random.default_rng(seed).spawn(SHUFFLES):
                table = draw.table.assign(created_at=random.permutation(draw.table["created_at"]))
                yield _claims(
                    replace(
                        draw, table=table, labelled=table.index.to_numpy() if all_labelled else draw.labelled
                    ),
                    random,
                )

    cases = {f"shuffled, {n} labels": lambda n=n: judged(n) for n in (400, 0)}
    return _means(bench, cases | {"shuffled, all labelled": lambda: judged(400, all_labelled=True)})


def _claims(draw: Draw, random: np.random.Generator) -> Row:
    (series,) = draw.opinion().series(Options())
    groups = draw.opinion(group=pd.Series(random.choice(list("abcdef"), len(draw.table)))).series(Options())
    events = pd.DataFrame({"date": as_dates(random.permutation(series.days[2:-1])[:EVENTS]), "title": ""})
    effects, points = event_effects([series], events), change_points([series])
    return {
        "any finding": any(f["clear"] for f in findings("", series, effects, points, {"": groups}, "")),
        "any turning point": len(points) > 0,
        "one event": event_effects([series], events[:1])["finding"].str.endswith("after").any(),
        f"any of {EVENTS} events": effects["finding"].str.endswith("after").any(),
    }


def real_changes(bench: Benchmark) -> pd.DataFrame:
    """COVID-CQ as it is: its reversal of 21 April, and the event table with an event on every day."""
    reversal = as_days("2020-04-21")

    def judged(labels: int) -> Iterable[Row]:
        for draw in _draws(draws.covid_cq(bench.corpora), "random", labels):
            opinion = draw.opinion()
            (series,), values = opinion.series(Options()), draw.values(opinion)
            stretches = _adjacent(series)
            before, after = np.reshape([values[series.rows_in(s)].mean() for s in stretches], (2, -1))
            events = pd.DataFrame({"date": as_dates([s.first for s in stretches[len(after) :]]), "title": ""})
            true_findings = np.where(after > before, "higher after", "lower after")
            right = event_effects([series], events)["finding"] == true_findings
            falls = change_points([series]).query("change < 0")
            yield {
                "real changes found among the events": right[abs(after - before) >= REAL_CHANGE].mean(),
                "a fall on 21 April": reversal in as_days(falls["date"]),
                "or in its range": any(
                    Stretch.of((f.date_low, f.date_high)).holds(reversal) for f in falls.itertuples()
                ),
            }

    return _means(bench, {f"real order, {n} labels": lambda n=n: judged(n) for n in (400, 100, 0)})  # type: ignore[misc]


def peers(bench: Benchmark) -> pd.DataFrame:
    """Every method gets the same predictions, knows the 400 random labels, and estimates the rest."""
    cases = {
        "COVID-CQ, by day": (draws.covid_cq(bench.corpora), "day"),
        "COVID-19-Stance, by week": (draws.covid19_stance(bench.corpora), "week"),
    }

    def measure(corpus: Corpus, period: str) -> list[dict]:
        return [row for draw in _draws(corpus, "random", 400) for row in _against_peers(draw, period)]

    tables = {
        name: pd.DataFrame(bench.once(name, measure, *case)).groupby("method", sort=False).mean()
        for name, case in cases.items()
    }
    return pd.concat(tables, names=["case"]).reset_index().astype(object).fillna("")


def _against_peers(draw: Draw, period: str) -> Iterable[dict]:
    opinion: Opinion = draw.opinion("random")
    (series,), values = opinion.series(Options()), draw.values(opinion)
    stretches, labelled = _periods(series, period), opinion.labels.label != UNKNOWN
    periods = [stretch.holds(opinion.posts.day) for stretch in stretches]
    truth, nets = np.array([values[rows].mean() for rows in periods]), series.nets(stretches)
    known, rest = (np.array([of[rows].mean() for rows in periods]) for of in (values * labelled, ~labelled))
    estimates = {"ours": np.array([nets.net, *nets.net_interval()])}
    for name, estimate in quantifiers(opinion.labels).items():
        estimates[name] = known + rest * np.transpose([estimate(rows) for rows in periods])
    for name, (net, low, high) in estimates.items():
        yield {
            "method": name,
            "error": abs(net - truth).mean(),
            "covers": _covers(truth, low, high),
            "width": (high - low).mean(),
        }


def speed(bench: Benchmark) -> pd.DataFrame:
    """Seconds of processor time at a million scored posts."""

    def measure() -> dict[str, float]:
        with tempfile.TemporaryDirectory() as folder:
            large_study.invent_study(Path(folder), 1_000_000)
            return time_steps(Path(folder))

    return (
        pd.Series(bench.once("speed", measure), name="seconds")
        .reset_index(name="seconds")
        .rename(columns={"index": "step"})
    )


def time_steps(folder: Path) -> dict[str, float]:
    workspace, target = Workspace(folder), large_study.TARGET
    page = (
        workspace.timeline,
        workspace.timeline_basis,
        workspace.event_effects,
        workspace.change_points,
        workspace.findings,
    )

    def seconds(verbs: Iterable[Callable[..., object]], **options: object) -> float:
        began = time.process_time()
        for verb in verbs:
            verb(target, **options)
        return time.process_time() - began

    steps = {"findings, from cold": seconds([workspace.findings])}
    seconds(page)
    workspace.label(target, f"p{workspace.counts(target)['labelled']}", "favor")
    steps["the page after a new label"] = seconds(page)
    views: dict[str, dict] = {
        "weeks": {"period": "week"},
        "smoothing": {"smooth": 7},
        "one voice per author": {"voice": "author"},
        "no retweets": {"retweets": False},
    }
    return steps | {f"switching to {name}": seconds(page, **options) for name, options in views.items()}


if __name__ == "__main__":
    Benchmark("opinion", __doc__).run(
        coverage, unseen_corpora, designs, other_authors, false_findings, real_changes, peers, speed
    )
