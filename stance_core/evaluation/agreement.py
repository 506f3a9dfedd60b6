"""How far coders agree."""

import numpy as np
import pandas as pd


def agreement(pairs: pd.DataFrame) -> pd.DataFrame:
    """A row per two coders, from their count of `texts` for each `first_stance` and `second_stance`."""
    rows = []
    for coders, counts in pairs.groupby(["first", "second"]):
        from sklearn.metrics import cohen_kappa_score  # Slow to import, and needless with one coder.

        first, second, texts = counts["first_stance"], counts["second_stance"], counts["texts"]
        # Kappa is undefined if both only ever gave one and the same stance.
        kappa = (
            cohen_kappa_score(first, second, sample_weight=texts) if len({*first, *second}) > 1 else np.nan
        )
        rows.append((*coders, texts.sum(), np.average(first == second, weights=texts), kappa))
    return pd.DataFrame(rows, columns=["first", "second", "overlap", "agreement", "kappa"])
