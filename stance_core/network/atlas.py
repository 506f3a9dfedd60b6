"""All that depends on the edges and authors alone, computed when first needed and kept on disk."""

import shutil
from collections.abc import Callable
from functools import cached_property

import pandas as pd

from stance_core import progress
from stance_core.features.cache import GRAPHS
from stance_core.features.source import Features
from stance_core.network.names import ALL_RELATIONS
from stance_core.network.ties import list_accounts, list_ties, undirected
from stance_core.store import network
from stance_core.store.database import Store
from stance_core.store.exports import replacing

VERSION = 1
"""Raise it when a change to the code makes the tables on disk out of date."""


class Atlas:
    def __init__(self, store: Store, features: Features) -> None:
        self._store, self._features = store, features
        with store.read() as db:
            self.edge_counts = network.edge_counts(db)
            self._folder = features.cache / GRAPHS / f"atlas-{VERSION}-{network.fingerprint(db)}"

    @cached_property
    def accounts(self) -> pd.DataFrame:
        """By account number: account, name, is_author, community, and inside (ties from there)."""
        return self._kept("communities", self._with_communities)

    def ties(self, relation: str) -> pd.DataFrame:
        if relation == ALL_RELATIONS:
            return pd.concat(map(self.ties, self.edge_counts), ignore_index=True)
        return self._kept(f"ties-{relation}", lambda: list_ties(self._features.graph(relation), self._listed))

    @cached_property
    def _listed(self) -> pd.DataFrame:
        def compute() -> pd.DataFrame:
            progress.report("Reading the edges")
            with self._store.read() as db:
                authors = network.authors(db)
            return list_accounts({name: self._features.graph(name) for name in self.edge_counts}, authors)

        return self._kept("accounts", compute)

    def _with_communities(self) -> pd.DataFrame:
        from stance_core.network.communities import find_communities, ties_from_inside

        accounts, ties = self._listed, self.ties(ALL_RELATIONS)
        progress.report(f"Finding communities among {len(accounts):,} accounts")
        found = find_communities(undirected(ties, len(accounts)), accounts["is_author"].to_numpy())
        return accounts.assign(community=found, inside=ties_from_inside(ties, found))

    def _kept(self, name: str, compute: Callable[[], pd.DataFrame]) -> pd.DataFrame:
        file = self._folder / f"{name}.parquet"
        if not file.exists():
            table = compute()
            for outdated in set(self._folder.parent.glob("atlas-*")) - {self._folder}:
                shutil.rmtree(outdated, ignore_errors=True)
            self._folder.mkdir(parents=True, exist_ok=True)
            with replacing(file) as draft:
                table.to_parquet(draft)
        return pd.read_parquet(file)
