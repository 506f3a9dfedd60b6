"""Every relation over one numbering of the accounts."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from stance_core.features.graph import Graph


def list_accounts(graphs: Mapping[str, Graph], authors: pd.Series, handles: pd.DataFrame) -> pd.DataFrame:
    """Every account with a tie: account, name (its handle, if known), is_author. Its row is its number.

    Where none of them has posted, all count as authors, so that edges alone can be explored.
    """
    ends = [end.to_series() for graph in graphs.values() for end in graph.accounts.values()]
    accounts = pd.concat(ends).drop_duplicates().sort_values(ignore_index=True).rename("account").to_frame()
    names = accounts.merge(handles, how="left")["handle"].fillna(accounts["account"])
    posted = accounts.index.isin(numbers(accounts, authors))
    return accounts.assign(name=names, is_author=posted if posted.any() else True)


def numbers(accounts: pd.DataFrame, wanted: pd.Series | pd.Index) -> np.ndarray:
    """The number of each wanted account, or -1. Arrow finds them without making a Python string of each."""
    known, asked = (pa.array(names, pa.large_string()) for names in (accounts["account"], wanted))
    return pc.index_in(asked, known).fill_null(-1).to_numpy()


def list_ties(graph: Graph, accounts: pd.DataFrame) -> pd.DataFrame:
    """In order of target: source and target as account numbers, and strength (1 for a single edge)."""
    cells = graph.ties.tocsc().tocoo()
    ends = {
        end: numbers(accounts, graph.accounts[end])[positions]
        for end, positions in (("source", cells.row), ("target", cells.col))
    }
    return pd.DataFrame(ends).assign(strength=cells.data)


def undirected(ties: pd.DataFrame, size: int) -> sparse.csr_array:
    """A symmetric matrix in which the strengths of both directions, and of several relations, add up."""
    one_way = sparse.csr_array((ties["strength"], (ties["source"], ties["target"])), (size, size))
    return (one_way + one_way.T).tocsr()


def degrees(ties: sparse.csr_array) -> np.ndarray:
    """How many others each account is tied to."""
    return np.diff(ties.indptr)
