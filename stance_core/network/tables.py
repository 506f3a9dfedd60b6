"""Communities, ties and layouts: computed on first use, cached on disk until edges or authors change."""

import hashlib
import shutil
from collections.abc import Callable
from copy import copy
from functools import cached_property

import pandas as pd

from stance_core import progress
from stance_core.atomic import replacing
from stance_core.errors import NotReadyError
from stance_core.features.cache import GRAPHS
from stance_core.features.source import Features
from stance_core.network import naming, reduction
from stance_core.network.communities import find_communities, ties_from_inside
from stance_core.network.layout import lay_out
from stance_core.network.names import ALL_RELATIONS
from stance_core.network.projection import project
from stance_core.network.ties import degrees, list_accounts, list_ties, numbers, undirected
from stance_core.store import community_names, network
from stance_core.store.database import Store
from stance_core.vocabulary import Target

VERSION = 5
"""Raise it when a change to the code makes the tables on disk out of date."""


class NetworkTables:
    """Tables of accounts are indexed by account number. Tables of ties hold those numbers."""

    def __init__(self, store: Store, features: Features) -> None:
        self._store, self._features = store, features
        self._view = ""  # In the names of the tables that depend on who counts as an author.
        self._folder = features.cache / GRAPHS / f"network-{VERSION}-{store.fetch(network.fingerprint)}"
        self.edge_counts = store.look_up(network.edge_counts)

    @cached_property
    def accounts(self) -> pd.DataFrame:
        """Every account with a tie: account, name, is_author, community, and inside (ties from there)."""

        def compute() -> pd.DataFrame:
            accounts, ties = self._all_accounts, self.ties(ALL_RELATIONS)
            progress.report(f"Finding communities among {len(accounts):,} accounts")
            found = find_communities(undirected(ties, len(accounts)), accounts["is_author"].to_numpy())
            return accounts.assign(community=found, inside=ties_from_inside(ties, found))

        return self._cached("communities", compute)

    def descriptive_names(self) -> dict[str, str]:
        """For the communities that have distinctive words."""

        def compute() -> pd.DataFrame:
            authors = self.accounts.query("is_author").sample(frac=1, random_state=0)
            sample = authors.groupby("community").head(naming.AUTHORS)[["account", "community"]].astype("str")
            texts = self._store.fetch(community_names.texts_by_author, sample, naming.POSTS_EACH)
            accounts = pd.concat([self.accounts["account"], self.accounts["name"]]).str.lower()
            return naming.describe_communities(texts, accounts)

        return dict(self._cached("names", compute).to_numpy())

    def about(self, target: Target) -> "NetworkTables":
        """The same network and communities, but only those who posted on the target count as authors."""
        authors = self._store.fetch(network.authors_on, target)
        posted = self.accounts.index.isin(numbers(self.accounts, authors))
        if (posted == self.accounts["is_author"]).all():
            return self
        narrowed = copy(self)
        narrowed.accounts = self.accounts.assign(is_author=posted)
        narrowed._view = f"-{hashlib.sha256(posted.tobytes()).hexdigest()[:16]}"
        return narrowed

    def relations(self, chosen: str) -> list[str]:
        return list(self.edge_counts) if chosen == ALL_RELATIONS else [chosen]

    def ties(self, relation: str) -> pd.DataFrame:
        if relation == ALL_RELATIONS:
            return pd.concat(map(self.ties, self.edge_counts), ignore_index=True)
        return self._cached(
            f"ties-{relation}", lambda: list_ties(self._features.graph(relation), self._all_accounts)
        )

    def drawn(self, relation: str) -> pd.DataFrame:
        """The accounts to draw: x, y and their number of ties. `attrs["authors"]` is how many have a tie."""

        def compute() -> pd.DataFrame:
            ties = undirected(self.ties(relation), len(self.accounts))
            chosen = reduction.choose_accounts(ties, self.accounts)
            places = lay_out(ties, chosen, self.accounts["is_author"].to_numpy()[chosen])
            table = pd.DataFrame(places, chosen, ["x", "y"]).assign(ties=degrees(ties)[chosen])
            table.attrs["authors"] = int(self.accounts["is_author"][degrees(ties) > 0].sum())
            return table

        return self._cached(f"layout-{relation}{self._view}", compute)

    def lines(self, relation: str) -> pd.DataFrame:
        """The ties to draw, between positions in `drawn`. `attrs["ties"]` is how many join those accounts."""

        def compute() -> pd.DataFrame:
            chosen = self.drawn(relation).index.to_numpy()
            among = undirected(self.ties(relation), len(self.accounts))[chosen][:, chosen]
            table = reduction.choose_lines(among)
            table.attrs["ties"] = among.nnz // 2
            return table

        return self._cached(f"lines-{relation}{self._view}", compute)

    def author_map(self, relation: str) -> pd.DataFrame:
        """The authors on the map: x and y."""
        authors, name = self.accounts.query("is_author")["account"], f"map-{relation}{self._view}"
        return self._cached(name, lambda: project(self._features, self.relations(relation), authors))

    def complete(self) -> None:
        """Compute every table that is missing."""
        self.descriptive_names()
        views = [ALL_RELATIONS, *self.edge_counts]
        for done, relation in enumerate(views):
            progress.report("Drawing the graphs", done, len(views))
            self.lines(relation)
        for relation in reversed(views):
            self.author_map(relation)

    def is_complete(self) -> bool:
        return all(
            (self._folder / f"map-{name}.parquet").exists() for name in (ALL_RELATIONS, *self.edge_counts)
        )

    @cached_property
    def _all_accounts(self) -> pd.DataFrame:
        def compute() -> pd.DataFrame:
            progress.report("Reading the edges")
            names = self._store.fetch(network.authors), self._store.fetch(network.handles)
            return list_accounts({name: self._features.graph(name) for name in self.edge_counts}, *names)

        return self._cached("accounts", compute)

    def _cached(self, name: str, compute: Callable[[], pd.DataFrame]) -> pd.DataFrame:
        file = self._folder / f"{name}.parquet"
        if not file.exists():
            table = compute()
            self._prepare_folder()
            with replacing(file) as draft:
                table.to_parquet(draft)
        return pd.read_parquet(file)

    def _prepare_folder(self) -> None:
        """Refuse to keep what was read before an import or an erasure, and drop earlier edges' tables."""
        with self._store.read() as db:
            if not self._folder.name.endswith(network.fingerprint(db)):
                raise NotReadyError("The edges or authors changed while the network was drawn. Try again.")
            for outdated in set(self._folder.parent.glob("network-*")) - {self._folder}:
                shutil.rmtree(outdated, ignore_errors=True)
            self._folder.mkdir(parents=True, exist_ok=True)
