"""Joining the channels' probabilities into one answer. In `parts`, a row of NaN abstains."""

from dataclasses import dataclass

import numpy as np

from stance_core.errors import check_choice
from stance_core.models.stacking import Pool, WeightPrior, fit_pool

Parts = dict[str, np.ndarray]

FUSIONS = ("learned", "mean", "vote")
_TEXT, _NETWORK = WeightPrior(1.0, 0.2), WeightPrior(0.5, 0.5)
# A network channel must raise the held-out log-likelihood by this much (in nats) to get any weight.
_MIN_GAIN = 2.0


@dataclass(frozen=True)
class Fusion:
    method: str
    weights: dict[str, float]
    bias: np.ndarray
    prior: np.ndarray
    """How common each class is: the answer for a post on which every channel that counts abstains."""

    def __call__(self, parts: Parts) -> np.ndarray:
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
    odds = {name: log_odds(part) for name, part in held_out.items()}

    def fit(names: list[str]) -> tuple[list[str], Pool, float]:
        priors = [_TEXT if name == names[0] else _NETWORK for name in names]
        return names, *fit_pool(np.stack([odds[name] for name in names]), truth, priors)

    first = ["text"] if "text" in odds else list(odds)
    names, pool, loss = min((fit([name]) for name in first), key=lambda fitted: fitted[2])
    while options := [fit([*names, name]) for name in odds if name not in names]:
        best = min(options, key=lambda fitted: fitted[2])
        if loss - best[2] < _MIN_GAIN * design_effect:
            break
        names, pool, loss = best
    # A lone channel is calibrated already, and is passed on untouched.
    if len(names) == 1:
        pool = Pool(np.ones(1), np.zeros(1))
    weights = dict.fromkeys(odds, 0.0) | dict(zip(names, pool.weights.tolist(), strict=True))
    return Fusion(method, weights, pool.bias, prior)


def log_odds(probabilities: np.ndarray) -> np.ndarray:
    """Centred on zero, which is also what abstaining gives."""
    logs = np.log(probabilities.clip(1e-6))
    return np.nan_to_num(logs - logs.mean(-1, keepdims=True))
