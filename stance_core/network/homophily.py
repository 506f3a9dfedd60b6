"""How strongly ties follow stance, against the same ties with the stances shuffled."""

import numpy as np
import pandas as pd

from stance_core.network.names import DIRECT, SHARED

COLUMNS = ["relation", "kind", "ties", "agree", "shuffled", "shuffled_low", "shuffled_high", "strength", "p"]
LEAST_TIES, MOST_TIES = 20, 10_000
SHUFFLES = 199


def homophily(relation: str, ties: pd.DataFrame, sides: np.ndarray) -> list[dict[str, object]]:
    """A row for each kind of tie of which there are enough. `sides` is 1, -1 or 0 by account number."""
    rng = np.random.default_rng(0)
    sided = sides[ties["source"]] != 0
    sources, targets = ties["source"].to_numpy()[sided], ties["target"].to_numpy()[sided]
    rows: list[dict[str, object]] = []
    for kind, usable in ((DIRECT, sides[targets] != 0), (SHARED, np.bincount(targets)[targets] > 1)):
        if (count := int(usable.sum())) >= LEAST_TIES:
            sample = rng.choice(np.flatnonzero(usable), min(count, MOST_TIES), replace=False)
            others = targets[sample] if kind == DIRECT else sources[_sibling_ties(targets, sample, rng)]
            scores = _permutation_test(np.array([sources[sample], others]), sides, rng)
            rows.append({"relation": relation, "kind": kind, "ties": count, **scores})
    return rows


def _sibling_ties(targets: np.ndarray, sample: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """For each sampled tie, another to the same account. `targets` is in order.

    Taking one, not all, keeps the pairs around a very popular account from dominating.
    """
    first, end = targets.searchsorted(targets[sample]), targets.searchsorted(targets[sample], "right")
    return first + (sample - first + rng.integers(1, end - first)) % (end - first)


def _permutation_test(pairs: np.ndarray, sides: np.ndarray, rng: np.random.Generator) -> dict[str, float]:
    authors, ends = np.unique(pairs, return_inverse=True)

    def agreement(side: np.ndarray) -> float:
        return float(np.mean(side[ends[0]] == side[ends[1]]))

    agree = agreement(sides[authors])
    shuffled = np.array([agreement(rng.permutation(sides[authors])) for _ in range(SHUFFLES)])
    chance, (low, high) = shuffled.mean(), np.quantile(shuffled, [0.05, 0.95])
    return {
        "agree": agree,
        "shuffled": chance,
        "shuffled_low": low,
        "shuffled_high": high,
        "strength": (agree - chance) / (1 - chance) if chance < 1 else np.nan,
        "p": (1 + np.count_nonzero(shuffled >= agree)) / (1 + SHUFFLES),
    }
