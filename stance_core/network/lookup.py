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


def find_account(accounts: pd.DataFrame, typed: str) -> int:
    """The number of the account with this id or handle. Letter case and an @ count only to tell two apart."""
    typed = typed.strip()
    loose = typed.removeprefix("@").lower()
    for column in ("account", "name"):
        if len(found := accounts.index[accounts[column] == typed]):
            return found[0]
    names = accounts["name"].str.removeprefix("@").str.lower()
    found = accounts.index[(names == loose) | (accounts["account"].str.lower() == loose)]
    if len(found) == 1:
        return found[0]
    similar = accounts[names.str.contains(loose, regex=False)].nlargest(SUGGESTIONS, "inside")["name"]
    raise InputError(
        f'No account "{typed}" has a tie.'
        + (f" Similar names: {', '.join(similar)}." if len(similar) else "")
    )


def describe_ties(edges: pd.DataFrame, account: str, accounts: pd.DataFrame) -> pd.DataFrame:
    """The `edges` of `account`, each with what `accounts` says of its other end."""
    outgoing = edges["source"] == account
    others = accounts.iloc[numbers(accounts, edges["target"].where(outgoing, edges["source"]))]
    others = others.reset_index(drop=True)
    ties = edges.assign(account=others["name"], direction=outgoing.map({True: "out", False: "in"}))
    ties = ties[["account", "relation", "direction", "weight"]].join(others[["community", "stance"]])
    order = ["weight", "account", "relation", "direction"]
    return ties.sort_values(order, ascending=[False, True, True, True], ignore_index=True)
