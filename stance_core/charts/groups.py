"""The colour of each group of accounts, the same in the graph, on the map and in the list of communities."""

import pandas as pd

from stance_core.charts.style import GREY, SERIES_COLOURS, STANCE_COLOURS
from stance_core.network.names import NO_SUPPORT, OTHER_SUPPORT, POOLED, UNKNOWN

_FIXED = {**STANCE_COLOURS, POOLED: GREY, NO_SUPPORT: GREY, UNKNOWN: GREY, OTHER_SUPPORT: SERIES_COLOURS[-1]}


def group_colours(groups: pd.Series) -> dict[str, str]:
    """For the groups that occur, in order. An unknown stance is grey like `none`, and is drawn hollow."""
    present = set(groups)
    return {
        name: _FIXED.get(name) or SERIES_COLOURS[number]
        for number, name in enumerate(groups.cat.categories)
        if name in present
    }
