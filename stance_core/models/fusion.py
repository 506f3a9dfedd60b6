"""Joining the channels' probabilities into one answer. In `parts`, a row of NaN abstains."""

from dataclasses import dataclass, replace

import numpy as np

from stance_core.errors import check_choice
from stance_core.models.stacking import Pool, WeightPrior, fit_pool

Parts = dict[str, np.ndarray]

FUSIONS = ("learned", "mean", "vote")
_TEXT, _NETWORK = WeightPrior(1.0, 0.2), WeightPrior(0.5, 0.5)
# Channels that are in from the start. With machine labels, these priors are all there is until people label.
_WITH_STUDENT = {"text": WeightPrior(0.4, 0.4), "student": WeightPrior(0.8, 0.4)}
_WITH_MACHINE = {
    "text": WeightPrior(0.3, 0.4),
    "student": WeightPrior(0.2, 0.4),
    "machine": WeightPrior(1.0, 0.3),
}
# A network channel must raise the held-out log-likelihood by this much (in nats) to get any weight.
_MIN_GAIN = 2.0


@dataclass(frozen=True)
class Fusion:
    method: str
    weights: dict[str, float]
    bias: np.ndarray
    prior: np.ndarray
    """How common each class is: the answer for a post on which every channel that counts abstains."""
    without_machine: "Fusion | None" = None
    """For the posts that have no machine label, where the other channels must count for more."""

    def __call__(self, parts: Parts) -> np.ndarray:
        if self.without_machine:
            covered = replace(self, without_machine=None)(parts)
            return np.where(np.isnan(parts["machine"]), self.without_machine(parts), covered)
        fused = self._join(np.stack([parts[name] for name in self.weights]))
        prior = np.broadcast_to(self.prior, fused.shape[1])
        return np.where(self.abstains(parts)[:, None], prior / prior.sum(), fused)

    def abstains(self, parts: Parts) -> np.ndarray:
        counting = [np.isnan(parts[name][:, 0]) for name, weight in self.weights.items() if weight]
        return np.all(counting, axis=0) if counting else np.ones(len(next(iter(parts.values()))), bool)

    def _join(self, chosen: np.ndarray) -> np.ndarray:
        if self.method == "learned":
            return Pool(np.array(list(self.weights.values())), self.bias)(log_odds(chosen))
        support = np.nansum(chosen, axis=0)
        if self.method == "vote":
            votes = np.eye(chosen.shape[2])[chosen.argmax(2)] * ~np.isnan(chosen)
            # The summed probability is worth less than one vote, so it only breaks ties.
            support = votes.sum(0) + support / (len(chosen) + 1)
        support += 1e-9
        return support / support.sum(1, keepdims=True)


def fit_fusion(method: str, held_out: Parts, truth: np.ndarray, design_effect: float = 1.0) -> Fusion:
    """Only `learned` looks at the labels. It adds channels, best first, for as long as they help.

    The gain that a network must bring grows with the `design_effect` of repeated authors.
    """
    check_choice("fusion", method, FUSIONS)
    prior = np.bincount(truth, minlength=next(iter(held_out.values())).shape[1]) + 1.0
    if method != "learned":
        return Fusion(method, dict.fromkeys(held_out, 1.0), np.zeros(1), prior)
    if "machine" not in held_out or len(held_out) == 1:
        return Fusion(method, *_learn_weights(held_out, truth, design_effect), prior)
    covered = ~np.isnan(held_out["machine"][:, 0])
    of_covered = {name: part[covered] for name, part in held_out.items()}
    others = {name: part for name, part in held_out.items() if name != "machine"}
    without = fit_fusion(method, others, truth, design_effect)
    return Fusion(method, *_learn_weights(of_covered, truth[covered], design_effect), prior, without)


def _learn_weights(
    held_out: Parts, truth: np.ndarray, design_effect: float
) -> tuple[dict[str, float], np.ndarray]:
    """Each channel's weight, and the bias."""
    odds = {name: log_odds(part) for name, part in held_out.items()}
    fixed = _WITH_MACHINE if "machine" in odds else _WITH_STUDENT if "student" in odds else {"text": _TEXT}

    def fit(names: list[str]) -> tuple[list[str], Pool, float]:
        priors = [fixed.get(name, _TEXT if name == names[0] else _NETWORK) for name in names]
        return names, *fit_pool(np.stack([odds[name] for name in names]), truth, priors)

    given = [name for name in fixed if name in odds]
    starts = [given] if given else [[name] for name in odds]
    names, pool, loss = min(map(fit, starts), key=lambda fitted: fitted[2])
    while options := [fit([*names, name]) for name in odds if name not in names]:
        best = min(options, key=lambda fitted: fitted[2])
        if loss - best[2] < _MIN_GAIN * design_effect:
            break
        names, pool, loss = best
    # A lone channel is passed on untouched if people's labels have calibrated it already.
    if len(names) == 1 and names != ["student"]:
        pool = Pool(np.ones(1), np.zeros(1))
    return dict.fromkeys(odds, 0.0) | dict(zip(names, pool.weights.tolist(), strict=True)), pool.bias


def log_odds(probabilities: np.ndarray) -> np.ndarray:
    """Centred on zero, which is also what abstaining gives."""
    logs = np.log(probabilities.clip(1e-6))
    return np.nan_to_num(logs - logs.mean(-1, keepdims=True))
