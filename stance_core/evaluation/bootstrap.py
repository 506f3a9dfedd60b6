"""Whether one model's lead over another, or a network's over the text alone, is more than noise."""

from dataclasses import dataclass

import numpy as np

from stance_core.errors import NotReadyError
from stance_core.evaluation.metrics import bootstrap_counts, interval, macro
from stance_core.evaluation.results import Results, Run
from stance_core.vocabulary import STANCES

DRAWS = 500


@dataclass(frozen=True)
class Difference:
    """In mean macro-F1, with its 90% interval."""

    value: float
    low: float
    high: float
    runs: int

    @property
    def beyond_noise(self) -> bool:
        return self.low > 0 or self.high < 0

    def __str__(self) -> str:
        if self.low == self.high == 0:
            return "no difference"
        verdict = "more than noise" if self.beyond_noise else "could be noise"
        return f"{self.value:+.3f} (90% interval {self.low:+.3f} to {self.high:+.3f}): {verdict}"


def difference(first: Results, second: Results) -> Difference:
    """One model's score less another's, over the runs that they made on the very same test posts.

    Each draw resamples the seeds, and each destination's authors. An author counts equally often for both
    models and in every run, since those runs share their posts and are not independent evidence.
    """
    theirs = {_split(run): run for run in second.runs}
    paired = [(run, theirs[_split(run)]) for run in first.runs if _split(run) in theirs]
    if not paired:
        raise NotReadyError("These models have no pair, shots, seed and test posts in common to compare on.")
    random = np.random.default_rng(0)
    gaps, seeds = [], []
    for destination in dict.fromkeys(run.destination for run, _ in paired):
        runs = [pair for pair in paired if pair[0].destination == destination]
        clusters = np.unique(np.concatenate([run.tested.clusters for run, _ in runs]))
        counts = _counts(random, len(clusters))
        for ours, other in runs:
            weights = counts[np.searchsorted(clusters, ours.tested.clusters)]
            gaps.append(_f1(ours, weights) - _f1(other, weights))
            seeds.append(ours.seed)
    distinct, seed_of = np.unique(seeds, return_inverse=True)
    means = np.average(gaps, axis=0, weights=_counts(random, len(distinct))[seed_of])
    return Difference(float(means[0]), *interval(means[1:]), len(paired))


def channel_gains(runs: Results, fusion: str) -> dict[str, Difference]:
    """Of one model, best first: the text with each network, less the text alone."""
    if "text" not in runs.channels:
        return {}
    alone = runs.ablate(["text"], fusion)
    gains = {
        name: difference(runs.ablate(["text", name], fusion), alone)
        for name in runs.channels
        if name != "text"
    }
    return dict(sorted(gains.items(), key=lambda item: -item[1].value))


def describe_gains(gains: dict[str, Difference]) -> str:
    groups = {
        "Helps": [f"{name} ({gain.value:+.3f})" for name, gain in gains.items() if gain.low > 0],
        "Hurts": [f"{name} ({gain.value:+.3f})" for name, gain in gains.items() if gain.high < 0],
        "No clear effect": [name for name, gain in gains.items() if not gain.beyond_noise],
    }
    return " ".join(f"{verdict}: {', '.join(names)}." for verdict, names in groups.items() if names)


def _split(run: Run) -> tuple[object, ...]:
    return run.pair, run.shots, run.seed, tuple(run.tested.ids), run.tested.truth.tobytes()


def _counts(random: np.random.Generator, size: int) -> np.ndarray:
    """How often each of `size` things is drawn, a column per draw. The first column is the sample itself."""
    return np.array([np.ones(size), *bootstrap_counts(random, size, DRAWS)], np.float32).T.copy()


def _f1(run: Run, weights: np.ndarray) -> np.ndarray:
    size = len(STANCES)
    cells = weights.T @ np.eye(size**2, dtype=np.float32)[run.cells]
    return macro(cells.reshape(-1, size, size).astype(float))
