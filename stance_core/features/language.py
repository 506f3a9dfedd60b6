"""Which language a post is in."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
import py3langid

from stance_core.features.cleaning import core

_NOT_PROSE = re.compile(r"[@#]\w+")
# Three of these settle that a post is English, a hundred times faster than the identifier.
_ENGLISH = frozenset(
    "the and that this with you are have they for not what from will your about would their been it".split()  # noqa: SIM905
)
# How much likelier (in nats) another language must be before a short, noisy post is believed to be in it.
_MARGIN = 15.0


def detect(texts: Iterable[str]) -> list[str]:
    """Each text's ISO 639 code. Where the evidence is thin, English."""
    return [_detect(text) for text in texts]


def written_in(texts: Iterable[str], languages: Sequence[str]) -> np.ndarray:
    return np.isin(detect(texts), languages)


@lru_cache(maxsize=16_384)
def _detect(text: str) -> str:
    prose = _NOT_PROSE.sub("", core(text)).lower()
    if len(_ENGLISH.intersection(prose.split())) >= 3:
        return "en"
    scores = dict(py3langid.rank(prose))
    best = next(iter(scores))
    return best if scores[best] - scores["en"] > _MARGIN else "en"
