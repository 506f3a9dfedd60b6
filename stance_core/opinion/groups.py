"""Splitting posts into a few groups that a chart can tell apart."""

import numpy as np
import pandas as pd

from stance_core.errors import InputError

MOST_GROUPS = 8
OTHERS, MISSING = "All others", "Not given"


def by_size(values: pd.Categorical) -> list[str]:
    """The values that occur: the most common first, and equally common ones in alphabetical order."""
    counts = values.value_counts()
    counts = counts[counts > 0].set_axis(counts.index[counts > 0].astype("str"))
    return counts.sort_index().sort_values(ascending=False, kind="stable").index.tolist()


def estimated_groups(largest: list[str], wanted: tuple[str, ...]) -> tuple[str, ...]:
    """The groups that get estimates of their own: the largest, those `wanted`, and one for all the rest.

    Choosing among the largest groups thus changes no estimate.
    """
    if wanted and not set(largest) & set(wanted):
        raise unknown_group(wanted[0], largest)
    if len(wanted) > MOST_GROUPS:
        raise InputError(f"Choose at most {MOST_GROUPS} groups; found {len(wanted)}.")
    usual = largest if len(largest) <= MOST_GROUPS + 1 else largest[:MOST_GROUPS]
    names = dict.fromkeys([*usual, *sorted(set(wanted) & set(largest))])
    return tuple(names if len(names) == len(largest) else names | {OTHERS: None})


def number_groups(values: pd.Categorical, names: tuple[str, ...]) -> np.ndarray:
    """Each post's position in `names`; that of `OTHERS` if its value is not there."""
    places = pd.Index(names).get_indexer(values.categories)
    rest = names.index(OTHERS) if OTHERS in names else 0
    return np.where(places < 0, rest, places).astype(np.int16)[values.codes]


def unknown_group(name: str, largest: list[str]) -> InputError:
    return InputError(f'No post is in the group "{name}". The largest: {", ".join(largest[:12])}.')
