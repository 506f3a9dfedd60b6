"""Every relation over one numbering of the accounts."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from scipy import sparse

from stance_core.features.graph import Graph


def list_accounts(graphs: Mapping[str, Graph], authors: pd.DataFrame) -> pd.DataFrame:
    """Every account with a tie: account, name (its handle, if known), is_author. Its row is its number.

    Where none of them has posted, all count as authors, so that edges alone can be explored.
    """
    ends = [end.to_series() for graph in graphs.values() for end in graph.accounts.values()]
    accounts = pd.concat(ends).drop_duplicates().sort_values(ignore_index=True).rename("account").to_frame()
    known = accounts.merge(authors, how="left", left_on="account", right_on="author")
    posted = known["author"].notna()
    return accounts.assign(
        name=known["handle"].astype("str").replace("", None).fillna(known["account"]),
        is_author=posted if posted.any() else True,
    )


def list_ties(graph: Graph, accounts: pd.DataFrame) -> pd.DataFrame:
    """One row per directed tie: source and target as account numbers, and strength (1 for a single edge)."""
    numbering, cells = pd.Index(accounts["account"]), graph.ties.tocoo()
    ends = {
        end: numbering.get_indexer(graph.accounts[end]).astype(np.int32)[positions]
        for end, positions in (("source", cells.row), ("target", cells.col))
    }
    return pd.DataFrame(ends).assign(strength=cells.data)


def undirected(ties: pd.DataFrame, size: int) -> sparse.csr_array:
    """A symmetric matrix in which the strengths of both directions, and of several relations, add up."""
    one_way = sparse.csr_array((ties["strength"], (ties["source"], ties["target"])), (size, size))
    return (one_way + one_way.T).tocsr()
