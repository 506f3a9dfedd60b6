"""Machine labels on COVID-CQ, through a real workspace. They are simulated: no LLM is measured here."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import corpora
from benchmarks.harness import Benchmark
from stance_core import Workspace
from stance_core.evaluation.metrics import macro_f1
from stance_core.vocabulary import STANCES

TARGET = "hydroxychloroquine"
SEEDS = corpora.SEEDS[:3]
# For a true favor, against and none: the chance of each answer. Errors do not depend on the text.
ANNOTATORS = {
    "biased": [[0.65, 0.25, 0.10], [0.03, 0.92, 0.05], [0.05, 0.20, 0.75]],
    "good": [[0.90, 0.05, 0.05], [0.05, 0.90, 0.05], [0.05, 0.05, 0.90]],
    "useless": [[1 / 3] * 3] * 3,
}
# The annotator, the posts that it labels, and the number of people's random labels.
CASES = [
    ("none", "", 400),
    *(("biased", covers, 400) for covers in ("all", "a fifth", "all but people's")),
    *(("good", covers, 400) for covers in ("all", "a fifth")),
    ("useless", "all", 400),
    ("none", "", 0),
    *(("good", covers, 0) for covers in ("all", "a fifth")),
]


def simulated(benchmark: Benchmark) -> pd.DataFrame:
    """Macro-F1 on the posts that no person labelled, and each week's net opinion against the truth."""
    rows = []
    for case in CASES:
        runs = [benchmark.once(f"{case} {seed}", _run, benchmark.corpora, *case, seed) for seed in SEEDS]
        about = dict(zip(("annotator", "covers", "people's labels"), case, strict=True))
        rows.append(about | _summary(runs))
    return pd.DataFrame(rows)


def as_truth(benchmark: Benchmark) -> pd.DataFrame:
    """The biased annotator's labels, imported as if people had given them."""
    runs = [benchmark.once(f"as truth {seed}", _as_truth, benchmark.corpora, seed) for seed in SEEDS]
    return pd.DataFrame([_summary(runs)])


def _run(folder: Path, annotator: str, covers: str, labels: int, seed: int) -> dict:
    posts, random = corpora.covid_cq(folder), np.random.default_rng(seed)
    by_people = random.permutation(len(posts)) < labels
    with tempfile.TemporaryDirectory() as path:
        workspace = _with_posts(path, posts)
        if labels:
            workspace.import_labels(posts.loc[by_people, ["id", "stance"]], target=TARGET, sample="random")
        if annotator != "none":
            covered = {"a fifth": random.random(len(posts)) < 0.2, "all but people's": ~by_people}
            answers = _answers(posts, annotator, random)[covered.get(covers, slice(None))]
            workspace.import_predictions(answers, target=TARGET, name=annotator)
        workspace.train(TARGET, recipe="lexical", seed=seed)
        workspace.predict(TARGET)
        predicted = workspace.predictions(TARGET).set_index("id")["predicted"]
        rest = posts[~by_people]
        return _weeks(workspace, posts) | {
            "macro_f1": macro_f1(rest["stance"], predicted[rest["id"]], STANCES)
        }


def _as_truth(folder: Path, seed: int) -> dict:
    posts = corpora.covid_cq(folder)
    answers = _answers(posts, "biased", np.random.default_rng(seed))
    with tempfile.TemporaryDirectory() as path:
        workspace = _with_posts(path, posts)
        workspace.import_labels(answers, target=TARGET)
        return _weeks(workspace, posts) | {"macro_f1": macro_f1(posts["stance"], answers["stance"], STANCES)}


def _with_posts(path: str, posts: pd.DataFrame) -> Workspace:
    workspace = Workspace(path)
    workspace.import_posts(posts[["id", "author", "created_at", "text"]], target=TARGET)
    return workspace


def _answers(posts: pd.DataFrame, annotator: str, random: np.random.Generator) -> pd.DataFrame:
    chances = np.array(ANNOTATORS[annotator])[pd.Index(STANCES).get_indexer(posts["stance"])]
    return posts[["id"]].assign(stance=np.array(STANCES)[random.multinomial(1, chances).argmax(1)])


def _weeks(workspace: Workspace, posts: pd.DataFrame) -> dict[str, list[float]]:
    weeks = workspace.timeline(TARGET, period="week")
    times = pd.to_datetime(posts["created_at"], utc=True).dt.tz_localize(None)
    week = pd.to_datetime(weeks["date"]).searchsorted(times, "right")
    truth = posts["stance"].map({"favor": 1, "against": -1, "none": 0}).groupby(week).mean()
    return {name: weeks[name].tolist() for name in ("net", "net_low", "net_high")} | {"truth": truth.tolist()}


def _summary(runs: list[dict]) -> dict[str, object]:
    weeks = pd.concat(map(pd.DataFrame, runs))
    covered = weeks["truth"].between(weeks["net_low"], weeks["net_high"])
    return {
        "macro-F1": weeks["macro_f1"].mean(),
        "weekly error": (weeks["net"] - weeks["truth"]).abs().mean(),
        "weeks covered": f"{covered.sum()} of {weeks['net_low'].count()}",
        "width": (weeks["net_high"] - weeks["net_low"]).mean(),
    }


if __name__ == "__main__":
    Benchmark("annotators", __doc__).run(as_truth, simulated)
