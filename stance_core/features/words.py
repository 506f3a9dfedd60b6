"""Hashed words, word pairs and letter n-grams: text features for any language, with nothing to download."""

import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from zlib import crc32

import numpy as np
from scipy import sparse

from stance_core.features.cleaning import without_urls

WIDTH = 2**18
_TOKEN = re.compile(r"[@#]?\w+(?:'\w+)?|[^\w\s]")


def bag_of_words(texts: Iterable[str]) -> sparse.csr_array:
    """One unit-length row per text, holding the same value for every feature that occurs in it."""
    rows = [_columns(text) for text in texts]
    sizes = np.array([len(row) for row in rows])
    values = np.repeat(np.maximum(sizes, 1) ** -0.5, sizes).astype(np.float32)
    starts = np.concatenate([[0], sizes.cumsum()]).astype(np.int32)
    return sparse.csr_array((values, np.concatenate(rows), starts), shape=(len(rows), WIDTH))


def column_of(word: str) -> int:
    """The feature that is set when `word`, or a pair of words, occurs whole."""
    return _hash(f"\0{word}")


@lru_cache(maxsize=16_384)
def _columns(text: str) -> np.ndarray:
    words = _TOKEN.findall(without_urls(text).lower().replace("’", "'"))
    columns = {column_of(f"{a} {b}") for a, b in pairwise(words)}.union(*map(_word_columns, words))
    return np.fromiter(columns, np.int32, len(columns))


# Spelling each distinct word once is what makes this several times faster than scikit-learn's analyser.
@lru_cache(maxsize=50_000)
def _word_columns(word: str) -> tuple[int, ...]:
    padded = f" {word} "
    grams = (padded[start : start + n] for n in (2, 3, 4, 5) for start in range(len(padded) - n + 1))
    return (column_of(word), *map(_hash, grams))


def _hash(feature: str) -> int:
    return crc32(feature.encode(errors="replace")) % WIDTH
