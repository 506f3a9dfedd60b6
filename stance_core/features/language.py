"""Which language a post is in."""

import re
from collections.abc import Iterable
from functools import lru_cache

import numpy as np
import pandas as pd
import py3langid

from stance_core.features.cleaning import core

_NOT_PROSE = re.compile(r"[@#]\w+")
# Three of these settle that a post is English, a hundred times faster than the identifier.
_ENGLISH = frozenset(
    "the and that this with you are have they for not what from will your about would their been it".split()  # noqa: SIM905
)
# How much likelier (in nats) another language must be before a short, noisy post is believed to be in it.
_MARGIN = 15.0
_NO_LANGUAGE = "zxx"


def detect(texts: Iterable[str], usual: str = "en") -> list[str]:
    """Each text's ISO 639 code. Where the evidence is thin, the `usual` language."""
    return [_detect(text, usual) for text in texts]


def languages_of(posts: pd.DataFrame, usual: str = "en") -> np.ndarray:
    """Each post's `lang` as its file gave it, else as detected."""
    codes = posts.reindex(columns=["lang"])["lang"].to_numpy(object, copy=True, na_value="")
    missing = codes == ""
    codes[missing] = detect(posts["text"][missing], usual)
    return np.where(codes == _NO_LANGUAGE, usual, codes)


def usual_language(posts: pd.DataFrame) -> str:
    """The commonest language, or English if there is no post."""
    return str(pd.Series(languages_of(posts)).mode()[0]) if len(posts) else "en"


@lru_cache(maxsize=16_384)
def _detect(text: str, usual: str) -> str:
    prose = _NOT_PROSE.sub("", core(text)).lower()
    if len(_ENGLISH.intersection(prose.split())) >= 3:
        return "en"
    scores = dict(py3langid.rank(prose))
    best = next(iter(scores))
    return best if scores[best] - scores.get(usual, scores["en"]) > _MARGIN else usual
