"""Who is tied to whom: communities, drawings, and how ties follow stance."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from stance_core.api.arguments import PathLike
from stance_core.api.models import ModelService
from stance_core.api.targets import TargetService
from stance_core.errors import InputError, NotReadyError, check_choice
from stance_core.network.drawing import Drawing
from stance_core.network.names import ALL_RELATIONS, COMMUNITIES, POOLED, UNKNOWN
from stance_core.opinion.groups import MISSING, OTHERS
from stance_core.store import community_names, network
from stance_core.store.accounts import resolve
from stance_core.store.database import Store
from stance_core.store.pseudonyms import pseudonyms

if TYPE_CHECKING:
    from stance_core.network.lookup import Account
    from stance_core.network.stances import Stances
    from stance_core.network.tables import NetworkTables

QUICK_EDGES = 250_000
LATEST_POSTS = 50
LONGEST_NAME = 80


@dataclass(frozen=True)
class NetworkService:
    store: Store
    targets: TargetService
    models: ModelService

    def relations(self) -> dict[str, int]:
        """The number of edges of each relation that has any."""
        return dict(self.store.look_up(network.edge_counts))

    def prepare_network(self) -> None:
        """Compute the communities, layouts and maps now. They are kept until the edges or authors change."""
        self._tables().complete()

    def network_is_ready(self) -> bool:
        """Whether the other verbs answer within seconds. If not, `prepare_network` makes them."""
        return sum(self.relations().values()) <= QUICK_EDGES or self._tables().is_complete()

    def communities(self) -> pd.DataFrame:
        """The `community` of each `author` who has a tie, over all relations.

        The names run from "Community 1", the largest, to at most 8. The rest are "Small communities".
        """
        if not self.relations():
            return pd.DataFrame(columns=["author", "community"], dtype="str")
        authors = self._tables().accounts.query("is_author")[["account", "community"]]
        authors = authors.sort_values("community", kind="stable", ignore_index=True)
        return authors.astype("str").rename(columns={"account": "author"})

    def community_names(self) -> dict[str, str]:
        """What pages, charts and reports call each community: the user's name, else its distinctive words."""

        def name_all() -> dict[str, str]:
            if not self.relations():
                return {}
            tables = self._tables()
            present = tables.accounts.query("is_author")["community"].drop_duplicates().sort_values()
            names = tables.descriptive_names() | self._given_names()
            return {community: names.get(community, community) for community in present}

        return dict(self.store.cached("community names", name_all))

    def rename_community(self, community: str, name: str) -> None:
        """Name a community, such as "Community 2". An empty name brings back the one from its words.

        The name stays with the community's authors when new edges renumber the communities.
        """
        names, name = self.community_names(), " ".join(name.split())
        check_choice("community", community, [known for known in names if known != POOLED])
        if len(name) > LONGEST_NAME:
            raise InputError(
                f"A community's name takes at most {LONGEST_NAME} characters; found {len(name)}."
            )
        if name != names[community] and name in (*names.values(), *COMMUNITIES, POOLED, OTHERS, MISSING):
            raise InputError(f'The name "{name}" is taken. Choose another.')
        authors, earlier = self.communities().query("community == @community"), self._given_names()
        with self.store.write() as db:
            community_names.forget(db, [name, earlier.get(community, name)])
            if name and not community_names.add(db, name, authors):
                raise NotReadyError("A community can be named once its authors have posts. Import some.")

    def community_profiles(self, target: str | None = None) -> pd.DataFrame:
        """For each community: its authors, how many take each stance on `target`, top_accounts, words, name.

        `words` set its posts apart beyond chance; `possible_words` may do so by luck.
        """
        from stance_core.network.profiles import TEXTS_PER_COMMUNITY, profile_communities

        tables, about = self._tables(), None if target is None else self.targets.target(target)
        members = tables.accounts.query("is_author")[["account", "community"]]
        texts = self.store.fetch(network.sample_texts, members, about, TEXTS_PER_COMMUNITY)
        profiles = profile_communities(tables.accounts, self._stances().on(target), texts)
        return profiles.assign(name=profiles["community"].map(self.community_names()))

    def drawing(
        self,
        relation: str = ALL_RELATIONS,
        colour: str = "community",
        target: str | None = None,
        about: str | None = None,
    ) -> Drawing:
        """The graph, reduced and laid out. `colour` is "community", "support", or "stance" on `target`.

        With `about`, only those who posted on that target are drawn as authors.
        """
        tables = self._tables(relation, about)
        drawn, lines = tables.drawn(relation), tables.lines(relation)
        accounts = self._described(tables, drawn, colour, target)
        return Drawing(accounts, lines, drawn.attrs["authors"], lines.attrs["ties"])

    def network_html(
        self,
        relation: str = ALL_RELATIONS,
        colour: str = "community",
        target: str | None = None,
        about: str | None = None,
    ) -> str:
        """`drawing` as a page that needs nothing from outside. It names real accounts."""
        from stance_core.charts.graph import graph_page

        return graph_page(self.drawing(relation, colour, target, about), self.community_names())

    def author_map(
        self,
        relation: str = ALL_RELATIONS,
        colour: str = "community",
        target: str | None = None,
        about: str | None = None,
    ) -> pd.DataFrame:
        """The authors' embeddings in two dimensions: name, community, group (as for `drawing`), x and y."""
        tables = self._tables(relation, about)
        return self._described(tables, tables.author_map(relation), colour, target)

    def share_posting(self, target: str) -> float:
        """Of the authors who have a tie, the share who posted on the target."""
        everyone, posting = (self._tables(about=name).accounts["is_author"].sum() for name in (None, target))
        return float(posting / everyone)

    def homophily(self, target: str) -> pd.DataFrame:
        """By relation, the share of ties whose two authors `agree`, beside that with stances `shuffled`.

        `strength` is 0 at chance and 1 if all agree. Stances here come from labels and from the text of
        authors' own posts: a prediction that drew on their ties would prove itself.
        """
        from stance_core.network.homophily import COLUMNS, homophily

        tables = self._tables()
        stances = self._stances().on(target, own_words=True)
        sides = (stances == "favor").to_numpy(np.int8) - (stances == "against").to_numpy(np.int8)
        rows = [row for name in tables.edge_counts for row in homophily(name, tables.ties(name), sides)]
        return pd.DataFrame(rows, columns=COLUMNS)

    def account(self, name: str, target: str | None = None) -> "Account":
        """Look up an account by id or handle. Its ties carry the other account's stance on `target`."""
        from stance_core.network.lookup import Account, describe_ties, find_account

        tables = self._tables()
        accounts = tables.accounts.assign(stance=self._stances().on(target))
        (account,) = self.store.fetch(resolve, [name])
        found = accounts.loc[number := find_account(accounts, account, name.strip())]
        with self.store.read() as db:
            edges = network.edges(db, list(tables.edge_counts), found["account"])
            posts = network.posts_by(db, found["account"], LATEST_POSTS)
        return Account(
            account=found["account"],
            name=found["name"],
            community=found["community"],
            stances=self._stances().by_target.loc[number].to_dict(),
            ties=describe_ties(edges, found["account"], accounts),
            posts=posts,
        )

    def export_graph(self, out: PathLike, relation: str = ALL_RELATIONS, real_authors: bool = False) -> int:
        """Write every edge, and each account's community and stances, to a .gexf or .graphml file.

        Returns the number of edges. Accounts have the pseudonyms of `export_posts` unless `real_authors`.
        """
        from stance_core.network.graph_files import write_graph, writer_for

        writer_for(path := Path(out).expanduser())
        tables = self._tables(relation)
        accounts = tables.accounts
        nodes = pd.DataFrame({"id": accounts["account"], "label": accounts["name"]})
        if not real_authors:
            nodes["id"] = nodes["label"] = pseudonyms(self.store, accounts["account"].tolist())
        nodes["role"] = np.where(accounts["is_author"], "author", "account without posts")
        stances = self._stances().by_target.add_prefix("stance on ")
        nodes = nodes.join([accounts["community"], stances.mask(stances == UNKNOWN)])
        edges = self.store.fetch(network.edges, tables.relations(relation))
        write_graph(path, accounts, nodes, edges)
        return len(edges)

    def _given_names(self) -> dict[str, str]:
        from stance_core.network.naming import follow_names

        anchors = self.store.look_up(community_names.anchors)
        given = follow_names(anchors, self.communities()) if len(anchors) else {}
        return {community: name for community, name in given.items() if community != POOLED}

    def _described(
        self, tables: "NetworkTables", placed: pd.DataFrame, colour: str, target: str | None
    ) -> pd.DataFrame:
        accounts = tables.accounts.loc[placed.index, ["name", "is_author", "community"]]
        if colour == "community":
            groups = accounts["community"].cat.rename_categories(self.community_names())
        elif colour == "support":
            groups = self._stances().support(placed.index)
        elif colour == "stance" and target is not None:
            groups = self._stances().on(target).loc[placed.index]
        else:
            raise InputError(
                f'Cannot colour by "{colour}". Choose community, support, or stance with a target.'
            )
        return accounts.assign(group=groups).join(placed).reset_index(drop=True)

    def _stances(self) -> "Stances":
        from stance_core.network.stances import Stances

        return Stances(self.store, lambda: self._tables().accounts)

    def _tables(self, relation: str = ALL_RELATIONS, about: str | None = None) -> "NetworkTables":
        from stance_core.network.tables import NetworkTables

        tables = self.store.cached_large(
            NetworkTables, lambda: NetworkTables(self.store, self.models.features())
        )
        if not tables.edge_counts:
            raise NotReadyError("There are no edges yet.", "Import some with `stance import edges`.")
        if relation not in (choices := [ALL_RELATIONS, *tables.edge_counts]):
            raise InputError(f'No edges of the relation "{relation}". Choose from: {", ".join(choices)}.')
        if about is None:
            return tables
        return self.store.cached_large(
            (NetworkTables, about), lambda: self._tables().about(self.targets.target(about))
        )
