"""The words and hashtags that set some texts apart from others."""

from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain

import numpy as np
import pandas as pd
import regex
from scipy.special import bdtrc

from stance_core.features.cleaning import core

PRIOR_TEXTS = 200
LEAST_TEXTS, LEAST_RATIO, LEAST_SCORE = 3, 2, 2.0
FALSE_DISCOVERY_RATE = 0.05

# Unlike `re`, `regex` counts the vowel signs of Indic scripts as part of a word.
_TOKEN = regex.compile(r"[@#]?\w+(?:'\w+)?")


def distinctive_words(texts: Iterable[str], others: Iterable[str], top: int = 10) -> pd.DataFrame:
    """Up to `top` rows of word, texts (how many hold it), share, others_share, score, beyond_chance.

    The score is the z of the log odds ratio, shrunk towards the pooled rate by a Dirichlet prior.
    A text counts once however often it is repeated. Handles, links and numbers are left out, and so is any
    word that is not clearly more common in `texts`: there may be no rows. Among thousands of words some stand
    out by luck; `beyond_chance` marks those that pass a test which allows for that. They come first.
    """
    own, rest = ({_words(text) for text in side} for side in (texts, others))
    here, there = (Counter(chain.from_iterable(side)) for side in (own, rest))
    words = sorted(word for word, count in here.items() if count >= LEAST_TEXTS) if rest else []
    counts = np.array([[side[word] for word in words] for side in (here, there)], int)
    sizes = np.array([[len(own)], [len(rest)]])

    pooled = (counts.sum(0) + 0.5) / (sizes.sum() + 1)
    prior = min(PRIOR_TEXTS, sizes.sum() / 10)
    with_word, without = counts + prior * pooled, sizes - counts + prior * (1 - pooled)
    log_odds = np.log(with_word / without)
    score = (log_odds[0] - log_odds[1]) / np.sqrt((1 / with_word + 1 / without).sum(0))

    share, others_share = counts / sizes
    table = pd.DataFrame({"word": pd.array(words, "str"), "texts": counts[0]}).assign(
        share=share, others_share=others_share, score=score, beyond_chance=_beyond_chance(counts, sizes)
    )
    clear = table[(score >= LEAST_SCORE) & (share >= LEAST_RATIO * others_share)]
    return clear.nlargest(top, ["beyond_chance", "score"]).reset_index(drop=True)


def _beyond_chance(counts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """A binomial test of each word, with the false discovery rate controlled by Benjamini-Hochberg."""
    from scipy.stats import false_discovery_control  # Slow to import, and most pages do not need it.

    p = bdtrc(counts[0] - 1, counts.sum(0), sizes[0] / max(sizes.sum(), 1))
    return false_discovery_control(p) <= FALSE_DISCOVERY_RATE


@lru_cache(maxsize=20_000)
def _words(text: str) -> frozenset[str]:
    tokens = _TOKEN.findall(core(text).lower().replace("’", "'"))
    return frozenset(token for token in tokens if len(token) > 1 and token[0] != "@" and not token.isdigit())
