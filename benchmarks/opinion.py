"""How close net opinion comes to the truth, how often intervals and findings are right, and how fast."""

import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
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
from stance_core.opinion.nets import Z_90, Nets
from stance_core.opinion.options import Options
from stance_core.opinion.posts import UNKNOWN, VALUE
from stance_core.opinion.segmentation import change_points

# The estimator's constants were chosen on seeds from 1000 up.
SEEDS = range(50)
FEWEST_POSTS = 20  # in a period that is judged
REAL_CHANGE, WINDOW, SHUFFLES, EVENTS = 0.2, 7, 4, 23

Row = dict[str, float]


def _means(bench: Benchmark, cases: Mapping[str, Iterable[Row]]) -> pd.DataFrame:
    """A row per case: the mean of each figure over the draws that have it. Cases must be lazy."""

    def measure(rows: Iterable[Row]) -> Row:
        return pd.DataFrame(rows).astype(float).mean().to_dict()

    table = pd.DataFrame({name: bench.once(name, measure, rows) for name, rows in cases.items()})
    return table.T.reset_index(names="case").astype(object).fillna("")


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
    for one in (series, *others):
        pairs = [pair for pair in pairs if min(map(one.posts_in, pair)) >= FEWEST_POSTS]
    return [pair[side] for side in (0, 1) for pair in pairs]


def _covers(truth: np.ndarray, low: np.ndarray, high: np.ndarray) -> float:
    """NaN if there is no interval. One of no width, where every post is labelled, is not judged."""
    judged = low < high
    return ((low <= truth) & (truth <= high))[judged].mean() if judged.any() else np.nan


def _accuracy(truth: np.ndarray, nets: Nets) -> Row:
    low, high = nets.net_interval()
    error, width = abs(nets.net - truth).mean(), (high - low).mean()
    return {"days covered": _covers(truth, low, high), "day's error": error, "day's width": width}


def _judge(draw: Draw, design: str, group: pd.Series | None) -> Row:
    """The truth is the net of the collected posts, from all their labels."""
    opinion = draw.opinion(design, group)
    every, values = opinion.series(Options()), draw.values(opinion)

    def truth(sets: list[tuple[Series, Stretch]], of: np.ndarray = values) -> np.ndarray:
        return np.array([of[series.rows_in(stretch)].mean() for series, stretch in sets])

    days, weeks = ([(s, stretch) for s in every for stretch in _periods(s, p)] for p in ("day", "week"))
    row = {"has interval": float(opinion.method == "calibrated")} | _accuracy(truth(days), opinion.nets(days))
    nets = opinion.nets(weeks)
    shares = [_covers(truth(weeks, values == v), *nets.share_interval(k)) for k, v in enumerate(VALUE)]
    row["weeks covered"] = _covers(truth(weeks), *nets.net_interval())
    row["weeks' shares covered"] = float(np.mean(shares))

    sets = [(every[0], stretch) for stretch in _adjacent(every[0])]
    if group is not None:
        groups = [(series, Options().dates) for series in every]
        row["groups covered"] = _covers(truth(groups), *opinion.nets(groups).net_interval())
        sets = [pair[side] for side in (0, 1) for pair in combinations(groups, 2)]
    real = np.diff(truth(sets).reshape(2, -1), axis=0)[0]
    low, high = opinion.nets(sets).differences().interval
    found = pd.Series(np.where(real > 0, low > 0, high < 0)[abs(real) >= REAL_CHANGE])
    return row | {"differences covered": _covers(real, low, high), "real ones found": found.mean()}


def _judged(
    corpora: Corpus | list[Corpus],
    design: str,
    labels: int,
    declared: str = "undeclared",
    group: pd.Series | None = None,
) -> Iterator[Row]:
    return (_judge(draw, declared, group) for draw in _draws(corpora, design, labels))


def coverage(bench: Benchmark) -> pd.DataFrame:
    """Random labels, imported with no declared design."""
    corpora = {
        "COVID-CQ": [draws.covid_cq(bench.corpora)],
        "COVID-19-Stance": draws.covid19_stance(bench.corpora),
    }
    cases = {
        f"{name}, {n} labels": _judged(c, "random", n) for name, c in corpora.items() for n in (400, 100, 0)
    }
    airlines = draws.airlines(bench.corpora)
    cases["airlines, 400 labels"] = _judged(airlines, "random", 400, group=airlines.rows["airline"])
    return _means(bench, cases)


def unseen_corpora(bench: Benchmark) -> pd.DataFrame:
    cases = {
        f"{corpus.name}, 400 labels, {declared}": _judged(corpus, "random", 400, declared)
        for corpus in draws.unseen(bench.corpora)
        for declared in ("undeclared", "random")
    }
    return _means(bench, cases)


def designs(bench: Benchmark) -> pd.DataFrame:
    """Labels that are no simple random sample, and posts that are not independent."""
    corpus, flat, one_class = (load(bench.corpora) for load in (draws.covid_cq, draws.flat, draws.one_class))
    busy = _draws(draws.busy_account(bench.corpora), "random", 400)
    cases = {
        "one class at 95%, 110 random": _judged(one_class, "random", 110),
        "one class at 95%, 400 random": _judged(one_class, "random", 400),
        "300 random then 150 against, flat": _judged(flat, "random then picked", 450),
        "300 random then 150 against": _judged(corpus, "random then picked", 450),
        "60 rows in a row": _judged(corpus, "first rows", 60),
        "60 rows in a row, declared random": _judged(corpus, "first rows", 60, "random"),
        "first week only": _judged(corpus, "first week", 400),
        "equal numbers per class": _judged(corpus, "by class", 400),
        "equal numbers per class, declared": _judged(corpus, "by class", 400, "by-class"),
        "the Label page's audit and queue": _judged(corpus, "queue", 400, "app"),
        "the same, as one file": _judged(corpus, "queue", 400),
        "a day with 600 posts by one account": map(_judge_busy_day, busy),
    }
    return _means(bench, cases)


def _judge_busy_day(draw: Draw) -> Row:
    opinion, day = draw.opinion(), Stretch.of("2020-04-18")
    (series,) = opinion.series(Options())
    truth = draw.values(opinion)[series.rows_in(day)].mean(keepdims=True)
    return {"has interval": float(opinion.method == "calibrated")} | _accuracy(truth, series.nets([day]))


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
        "half of COVID-CQ": judged(corpus, False),
        "half of COVID-CQ, all labelled": judged(corpus, True),
        "half of COVID-19-Stance": judged(draws.covid19_stance(bench.corpora), False),
    }
    return _means(bench, cases)


def false_findings(bench: Benchmark) -> pd.DataFrame:
    """With the posts' dates shuffled, and their groups at random, every claim is false."""
    corpus = draws.covid_cq(bench.corpora)

    def judged(labels: int, all_labelled: bool = False) -> Iterable[Row]:
        for seed, draw in enumerate(_draws(corpus, "random", labels)):
            for random in np.random.default_rng(seed).spawn(SHUFFLES):
                table = draw.table.assign(created_at=random.permutation(draw.table["created_at"]))
                yield _claims(Draw(table, table.index.to_numpy() if all_labelled else draw.labelled), random)

    cases = {f"shuffled, {n} labels": judged(n) for n in (400, 0)}
    return _means(bench, cases | {"shuffled, all labelled": judged(400, all_labelled=True)})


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

    return _means(bench, {f"real order, {n} labels": judged(n) for n in (400, 100, 0)})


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

    return pd.DataFrame(bench.once("speed", measure).items(), columns=["step", "seconds"])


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
