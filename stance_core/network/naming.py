"""Descriptive names for communities: from their authors' words, unless the user has given one."""

import pandas as pd

from stance_core.features.keywords import distinctive_words
from stance_core.network.names import POOLED

AUTHORS, POSTS_EACH = 1000, 3  # sampled from each community
_CANDIDATES, _WORDS = 40, 3


def describe_communities(texts: pd.DataFrame, account_names: pd.Series) -> pd.DataFrame:
    """`community` and `name`. `texts` has a row per author: community, text.

    A word counts once for an author, and needs several, so that no one account can name a community.
    """
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS  # Slow to import.

    names = []
    for community in texts["community"][texts["community"] != POOLED].unique():
        own = texts["community"] == community
        found = distinctive_words(texts["text"][own].tolist(), texts["text"][~own].tolist(), _CANDIDATES)
        words = found["word"][found["beyond_chance"]]
        bare = words.str.removeprefix("#")
        is_account = bare.isin(account_names[account_names.isin(bare)])
        is_plain = bare.isin(ENGLISH_STOP_WORDS) | bare.str.contains("'") | (bare.str.len() < 3)
        if len(words := words[~(is_account | is_plain | bare.duplicated())].head(_WORDS)):
            names.append((community, f"{community} ({', '.join(words)})"))
    return pd.DataFrame(names, columns=["community", "name"], dtype="str")


def follow_names(anchors: pd.DataFrame, members: pd.DataFrame) -> dict[str, str]:
    """The user's names by community. New edges can renumber communities, so a name follows its authors.

    `anchors` (name, author) samples those who bore each name. It goes to the community that now holds more
    than half of them. Where two named communities have merged, the name with more of its authors there wins.
    """
    placed = anchors.merge(members, how="left", on="author")
    shares = placed.groupby("name")["community"].value_counts(normalize=True, dropna=False).reset_index()
    kept = shares[shares["proportion"] > 0.5].dropna().sort_values(["proportion", "name"])
    return dict(zip(kept["community"], kept["name"], strict=True))
