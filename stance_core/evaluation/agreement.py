"""How far coders agree. The store counts the pairs of answers, so kappa is read off those counts."""

import numpy as np
import pandas as pd

from stance_core.vocabulary import STANCES


def kappa(matrix: np.ndarray) -> float:
    """Cohen's kappa from two coders' table of counts. NaN if both only ever gave one and the same stance."""
    shares = matrix / matrix.sum()
    by_chance = shares.sum(0) @ shares.sum(1)
    return float((shares.trace() - by_chance) / (1 - by_chance)) if by_chance < 1 else np.nan


def agreement(pairs: pd.DataFrame) -> pd.DataFrame:
    """A row per two coders, from their count of `texts` for each `first_stance` and `second_stance`."""
    rows = []
    for (first, second), counts in pairs.groupby(["first", "second"]):
        matrix = np.zeros((len(STANCES), len(STANCES)), int)
        cells = tuple(
            pd.Index(STANCES).get_indexer(counts[side]) for side in ("first_stance", "second_stance")
        )
        matrix[cells] = counts["texts"]
        rows.append((first, second, matrix.sum(), matrix.trace() / matrix.sum(), kappa(matrix)))
    return pd.DataFrame(rows, columns=["first", "second", "overlap", "agreement", "kappa"])
