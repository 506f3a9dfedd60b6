"""What a frozen encoder makes of a post and a topic: the `auto` recipe's text features."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from stance_core.features import cache
from stance_core.features.hub import Checkpoint

if TYPE_CHECKING:
    from stance_core.features.reader import Reader

DEFAULT_ENCODER = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"

# Favor and against in turn. Two wordings of each are averaged, which steadies the reading with no labels.
HYPOTHESES = ("The author is in favor of {}.", "The author is against {}.", "I support {}.", "I oppose {}.")


@dataclass(frozen=True)
class Reading:
    entailment: np.ndarray
    """Log-odds that each post is in favor, and against. Zeros if the encoder is not an NLI model."""
    states: np.ndarray
    """Hidden states, for a head to learn from."""


def read(
    folder: Path,
    checkpoint: Checkpoint,
    topic: str,
    texts: Iterable[str],
    asking: tuple[str, ...] = HYPOTHESES,
) -> Reading:
    """From the cache in `folder`. The model is loaded only if some text is not there."""
    hypotheses = [hypothesis.format(topic) for hypothesis in asking]
    space = repr((checkpoint, hypotheses))
    vectors = cache.vectors(folder, space, texts, lambda new: reader(checkpoint).encode(new, hypotheses))
    return Reading(vectors[:, :2], vectors[:, 2:])


@lru_cache(maxsize=2)
def reader(checkpoint: Checkpoint) -> "Reader":
    from stance_core.features.reader import Reader

    return Reader(checkpoint)
