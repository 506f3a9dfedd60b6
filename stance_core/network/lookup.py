"""One account, and those it is tied to."""

from dataclasses import dataclass

import pandas as pd

from stance_core.errors import InputError
from stance_core.network.ties import numbers

SUGGESTIONS = 5


@dataclass(frozen=True)
class Account:
    account: str
    name: str
    community: str
    stances: dict[str, str]
    """By target."""
    ties: pd.DataFrame
    """Heaviest first: account, relation, direction ("out" or "in"), weight, community, stance."""
    posts: pd.DataFrame
    """The latest: created_at, text, target, label, predicted."""


def find_account(accounts: pd.DataFrame, account: str | None, typed: str) -> int:
    """The number of `account`, which the user typed as `typed`."""
    if len(found := accounts.index[accounts["account"] == account]):
        return found[0]
    is_similar = accounts["name"].str.contains(typed.removeprefix("@"), case=False, regex=False)
    similar = accounts[is_similar].nlargest(SUGGESTIONS, "inside")["name"]
    hint = f" Similar names: {', '.join(similar)}." if len(similar) else ""
    raise InputError(f'No account "{typed}" has a tie.{hint}')


def describe_ties(edges: pd.DataFrame, account: str, accounts: pd.DataFrame) -> pd.DataFrame:
    """The `edges` of `account`, each with what `accounts` says of its other end."""
    outgoing = edges["source"] == account
    others = accounts.iloc[numbers(accounts, edges["target"].where(outgoing, edges["source"]))]
    others = others.reset_index(drop=True)
    ties = edges.assign(account=others["name"], direction=outgoing.map({True: "out", False: "in"}))
    ties = ties[["account", "relation", "direction", "weight"]].join(others[["community", "stance"]])
    order = ["weight", "account", "relation", "direction"]
    return ties.sort_values(order, ascending=[False, True, True, True], ignore_index=True)
