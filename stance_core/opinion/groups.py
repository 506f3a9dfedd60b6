"""Splitting posts into a few groups that a chart can tell apart."""

import numpy as np
import pandas as pd

from stance_core.errors import InputError

MOST_GROUPS = 8
OTHERS, MISSING = "(others)", "(none)"


def number_groups(values: pd.Series, wanted: tuple[str, ...]) -> tuple[np.ndarray, tuple[str, ...]]:
    """Each post's group, and their names: those `wanted`, else the largest, and one for all the rest."""
    codes, found = pd.factorize(values)
    largest = found[np.lexsort([found.argsort().argsort(), -np.bincount(codes)])].tolist()
    if wanted and not found.isin(wanted).any():
        raise InputError(f'No post is in the group "{wanted[0]}". The largest: {", ".join(largest[:12])}.')
    if len(wanted) > MOST_GROUPS:
        raise InputError(f"Choose at most {MOST_GROUPS} groups; found {len(wanted)}.")
    names = list(dict.fromkeys(wanted)) or (
        largest if len(found) <= MOST_GROUPS + 1 else largest[:MOST_GROUPS]
    )
    places = pd.Index(names).get_indexer(found)
    group = np.where(places < 0, len(names), places)[codes].astype(np.int32)
    return group, (*names, OTHERS) if (places < 0).any() else tuple(names)
