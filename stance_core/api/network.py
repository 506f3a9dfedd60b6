"""Who is tied to whom: communities, drawings, and how ties follow stance."""

from typing import TYPE_CHECKING

import pandas as pd

from stance_core.api.models import ModelVerbs

if TYPE_CHECKING:
    from stance_core.network.atlas import Atlas


class NetworkVerbs(ModelVerbs):
    def communities(self) -> pd.DataFrame:
        """The `community` of each `author` who has a tie, over all relations.

        The names run from "Community 1", the largest, to at most 8. The rest are "Small communities".
        """
        atlas = self._atlas()
        if not atlas.edge_counts:
            return pd.DataFrame(columns=["author", "community"], dtype="str")
        authors = atlas.accounts.query("is_author").sort_values("community", kind="stable", ignore_index=True)
        return authors[["account", "community"]].astype("str").rename(columns={"account": "author"})

    def _atlas(self) -> "Atlas":
        from stance_core.network.atlas import Atlas

        return Atlas(self.store, self.features())
