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
        codes = np.full(len(self._accounts()), _STANCE.categories.get_loc(UNKNOWN))
        if target is not None:
            with self._store.read() as db:
                known = network.author_stances(db, targets.get(db, target), own_words)
            found = numbers(self._accounts(), known["author"])
            codes[found[found >= 0]] = known["stance"].astype(_STANCE).cat.codes[found >= 0]
        return pd.Series(pd.Categorical.from_codes(codes, dtype=_STANCE))
