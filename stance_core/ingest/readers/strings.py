"""Operations on columns of text that pandas does slowly."""

from collections.abc import Callable

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


def extract(cells: pd.Series, pattern: str) -> pd.DataFrame:
    """The named groups of `pattern`, empty where it does not match."""
    found = pc.extract_regex(pa.array(cells, pa.large_string()), pattern)
    groups = {group.name: pd.array(pc.struct_field(found, group.name), "str") for group in found.type}
    return pd.DataFrame(groups, index=cells.index).fillna("")


def split(cells: pd.Series, pattern: str) -> pd.Series:
    """Every piece, under the index of its cell."""
    pieces = pc.split_pattern_regex(pa.array(cells, pa.large_string()), pattern)
    index = cells.index[pc.list_parent_indices(pieces).to_numpy()]
    return pd.Series(pd.array(pc.list_flatten(pieces), "str"), index)


def map_distinct(cells: pd.Series, function: Callable[[str], object], dtype: str = "str") -> pd.Series:
    """Call `function` once for each distinct value."""
    codes, distinct = pd.factorize(cells)
    return pd.Series(list(map(function, distinct)), dtype=dtype).take(codes).set_axis(cells.index)
