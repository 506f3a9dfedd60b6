"""What each community is like."""

import pandas as pd

from stance_core.features.keywords import distinctive_words
from stance_core.network.names import UNKNOWN
from stance_core.vocabulary import STANCES

TEXTS_PER_COMMUNITY = 1000
TOP_ACCOUNTS, TOP_WORDS = 5, 8


def profile_communities(accounts: pd.DataFrame, stances: pd.Series, texts: pd.DataFrame) -> pd.DataFrame:
    """One row per community that holds an author. `texts` is a sample of posts: community, text."""
    rows = []
    for community, members in accounts.groupby("community"):
        if authors := int(members["is_author"].sum()):
            mix = stances[members.index[members["is_author"]]].value_counts()
            own = texts["community"] == community
            words = distinctive_words(texts["text"][own].tolist(), texts["text"][~own].tolist(), TOP_WORDS)
            top = members[members["inside"] > 0].nlargest(TOP_ACCOUNTS, "inside")
            rows.append(
                {
                    "community": community,
                    "authors": authors,
                    **{stance: mix[stance] for stance in STANCES},
                    "unknown": mix[UNKNOWN],
                    "top_accounts": top["name"].tolist(),
                    "words": words["word"][words["beyond_chance"]].tolist(),
                    "possible_words": words["word"][~words["beyond_chance"]].tolist(),
                }
            )
    return pd.DataFrame(rows)
