"""Where each account stands: on one target, and across them all."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from stance_core.network.names import NO_SUPPORT, OTHER_SUPPORT, UNKNOWN
from stance_core.network.ties import numbers
from stance_core.store import network, targets
from stance_core.store.database import Store
from stance_core.vocabulary import STANCES

MOST_COMBINATIONS = 7
_STANCE = pd.CategoricalDtype([*STANCES, UNKNOWN])


class Stances:
    """Columns indexed by account number."""

    def __init__(self, store: Store, accounts: Callable[[], pd.DataFrame]) -> None:
        self._store, self._accounts = store, accounts

    def on(self, target: str | None, own_words: bool = False) -> pd.Series:
        """With no target, every stance is unknown."""
        return self._store.cached((Stances, target, own_words), lambda: self._read(target, own_words))

    @property
    def by_target(self) -> pd.DataFrame:
        names = [target.name for target in self._store.look_up(targets.all_targets)]
        return pd.DataFrame({name: self.on(name) for name in names}, self._accounts().index)

    def support(self, accounts: pd.Index) -> pd.Series:
        """The targets that each of these accounts favors. Their rarer combinations are pooled."""
        stances = self.by_target.loc[accounts]
        favored = pd.Series("", accounts, dtype="str")
        for target, stance in stances.items():
            favored = favored.mask(stance == "favor", favored + f" + {target}")
        supports = ("supports " + favored.str.removeprefix(" + ")).where(favored != "")
        common = sorted(supports.value_counts().head(MOST_COMBINATIONS).index)
        groups = supports.where(supports.isin(common), OTHER_SUPPORT).mask(favored == "", NO_SUPPORT)
        groups = groups.mask((stances == UNKNOWN).all(axis=1), UNKNOWN)
        return groups.astype(pd.CategoricalDtype([*common, OTHER_SUPPORT, NO_SUPPORT, UNKNOWN]))

    def _read(self, target: str | None, own_words: bool) -> pd.Series:
        """An author's stance is the side that more of their posts take. A label outranks a prediction."""
        balance = pd.Series(np.nan, self._accounts().index)
        if target is not None:
            by_model = self._store.cached(
                (network.votes, target, own_words), lambda: self._votes(target, own_words, False)
            )
            balance = by_model.add(self._votes(target, own_words, True), fill_value=0)
        codes = np.select([balance > 0, balance < 0, balance == 0], range(len(STANCES)), len(STANCES))
        return pd.Series(pd.Categorical.from_codes(codes, dtype=_STANCE))

    def _votes(self, target: str, own_words: bool, of_labels: bool) -> pd.Series:
        votes = self._store.fetch(
            network.votes, self._store.look_up(targets.get, target), own_words, of_labels
        )
        found = numbers(self._accounts(), votes["author"])
        return votes["balance"].set_axis(found)[found >= 0].reindex(self._accounts().index)
