"""Which accounts and ties of a large graph are drawn."""

import numpy as np
import pandas as pd
from scipy import sparse

from stance_core.network.ties import degrees

MOST_AUTHORS, MOST_SHARED, MOST_LINES = 1200, 300, 3000


def choose_accounts(ties: sparse.csr_array, accounts: pd.DataFrame) -> np.ndarray:
    """The numbers of the accounts to draw, in order.

    The authors of highest degree in each community, in proportion to its size, and the accounts without
    posts to which most of them are tied: about one for every four authors.
    """
    authors = accounts.assign(degree=degrees(ties)).query("is_author and degree > 0")
    rank = authors.groupby("community")["degree"].rank("first", ascending=False, pct=True)
    chosen = rank.nsmallest(MOST_AUTHORS).index.to_numpy()

    sharers = pd.Series(np.bincount(ties[chosen].indices, minlength=len(accounts)))
    shared = sharers[~accounts["is_author"] & (sharers > 0)].nlargest(min(MOST_SHARED, 10 + len(chosen) // 4))
    return np.sort(np.concatenate([chosen, shared.index]))


def choose_lines(ties: sparse.csr_array) -> pd.DataFrame:
    """Pairs of rows, as source and target. The accounts take turns to keep one of their ties.

    They pick at random: keeping the strongest would hide the ties between camps.
    """
    ends = pd.DataFrame(dict(zip(("source", "target"), ties.nonzero(), strict=True)))
    ends = ends.sample(frac=1, random_state=0)
    in_turn = ends.to_numpy()[ends.groupby("source").cumcount().argsort(kind="stable")]
    lines = pd.DataFrame(np.sort(in_turn), columns=ends.columns)
    return lines.drop_duplicates(ignore_index=True).head(MOST_LINES)
