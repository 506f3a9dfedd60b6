"""Fixed vectors for words: a transformer's input embeddings, or a GloVe file's.

`table` has a row per word number, and row 0 is padding. `numbers` gives each text at least one, never 0.
"""

import csv
import re
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import numpy as np
import pandas as pd

from stance_core.errors import InputError
from stance_core.features import runtime
from stance_core.features.cleaning import for_encoder
from stance_core.features.hub import Checkpoint

# GloVe files list the commonest words first.
GLOVE_WORDS = 100_000
_WORD = re.compile(r"\w+|[^\w\s]")


@dataclass(frozen=True)
class InputEmbeddings:
    checkpoint: Checkpoint

    def table(self) -> np.ndarray:
        return _input_layer(self.checkpoint)

    def numbers(self, texts: list[str]) -> list[list[int]]:
        tokenizer = runtime.load_tokenizer(self.checkpoint)
        tokens = tokenizer(list(map(for_encoder, texts)), truncation=True, max_length=runtime.MAX_TOKENS)
        return [[number + 1 for number in row] or [1] for row in tokens.input_ids]


@dataclass(frozen=True)
class Glove:
    """It holds the vectors itself, so that a saved model outlives the file."""

    words: pd.Index
    vectors: np.ndarray

    @classmethod
    def read(cls, file: Path) -> "Glove":
        try:
            rows = pd.read_csv(
                file.expanduser(),
                sep=" ",
                header=None,
                quoting=csv.QUOTE_NONE,
                na_filter=False,
                dtype={0: "str"},
                nrows=GLOVE_WORDS,
            ).drop_duplicates(0)
            vectors = rows.iloc[:, 1:].to_numpy(np.float16)
            if not vectors.size:
                raise ValueError("no numbers")
        except ValueError as error:
            raise InputError(
                f"{file}: expected GloVe's text form, a word and its numbers on each line ({error})."
            ) from error
        return cls(pd.Index(rows[0]), vectors)

    def table(self) -> np.ndarray:
        """Row 1, all zeros, stands for any unknown word."""
        return np.pad(self.vectors.astype(np.float32), ((2, 0), (0, 0)))

    def numbers(self, texts: list[str]) -> list[list[int]]:
        words = (_WORD.findall(for_encoder(text).lower())[: runtime.MAX_TOKENS] for text in texts)
        return [(self.words.get_indexer(row) + 2).tolist() or [1] for row in words]


WordVectors = InputEmbeddings | Glove


@lru_cache(maxsize=1)
def _input_layer(checkpoint: Checkpoint) -> np.ndarray:
    """Standardised, since inside the transformer a normalising layer would follow."""
    vectors = runtime.load_model(checkpoint).get_input_embeddings().weight.detach().float().cpu().numpy()
    return np.pad((vectors - vectors.mean(0)) / vectors.std(0), ((1, 0), (0, 0)))
