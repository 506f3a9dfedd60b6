"""Operations on columns of text, most of which pandas does slowly."""

from collections.abc import Callable

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc


def column(cells: pd.DataFrame, name: str | None) -> pd.Series:
    """A column without the spaces around its values. One that is not there is all empty."""
    return cells[name].str.strip() if name in cells.columns else repeated("", cells.index)


def repeated(text: str, index: pd.Index) -> pd.Series:
    return pd.Series(pd.array(pa.repeat(pa.scalar(text, pa.large_string()), len(index)), "str"), index)


def contains(cells: pd.Series, pattern: str) -> pd.Series:
    """Here the classes of letters, digits and spaces hold only ASCII."""
    found = pc.match_substring_regex(pa.array(cells, pa.large_string()), pattern)
    return pd.Series(found.to_numpy(zero_copy_only=False), cells.index)


def joined(cells: pd.DataFrame, separator: str) -> pd.Series:
    """The cells of each row as one text."""
    columns = [pa.array(values, pa.large_string()) for _, values in cells.items()]
    rows = pc.binary_join_element_wise(*columns, pa.scalar(separator, pa.large_string()))
    return pd.Series(pd.array(rows, "str"), cells.index)


def replace_matching(cells: pd.Series, rows: pd.Series, function: Callable[[str], str]) -> pd.Series:
    """`cells` with `function` applied to just these `rows`."""
    if rows.any():
        cells = cells.copy()
        cells[rows.to_numpy()] = list(map(function, cells[rows].tolist()))
    return cells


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
