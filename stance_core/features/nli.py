"""The `auto` recipe's text features: a frozen NLI model's verdicts and hidden states for a post."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np
from cachetools import LRUCache, cached

from stance_core.features import cache
from stance_core.features.device import device
from stance_core.features.hub import Checkpoint

if TYPE_CHECKING:
    from stance_core.features.nli_encoder import NliEncoder

DEFAULT_ENCODER = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"

# Favor and against in turn. Two wordings of each are averaged, which steadies zero-shot predictions.
HYPOTHESES = ("The author is in favor of {}.", "The author is against {}.", "I support {}.", "I oppose {}.")


@dataclass(frozen=True)
class NliFeatures:
    entailment: np.ndarray
    """Log-odds that each post is in favor, and against. Zeros if the encoder is not an NLI model."""
    states: np.ndarray
    """Hidden states, for a head to learn from."""


def read(
    folder: Path,
    checkpoint: Checkpoint,
    topic: str,
    texts: Collection[str],
    templates: tuple[str, ...] = HYPOTHESES,
) -> NliFeatures:
    """From the cache in `folder`. The model is loaded only if some text is not there."""
    hypotheses = [template.format(topic) for template in templates]
    space = repr((checkpoint, hypotheses))
    vectors = cache.vectors(folder, space, texts, lambda new: encoder(checkpoint).encode(new, hypotheses))
    return NliFeatures(vectors[:, :2], vectors[:, 2:])


@cached(LRUCache(2), key=lambda checkpoint: (checkpoint, device()), lock=Lock())
def encoder(checkpoint: Checkpoint) -> "NliEncoder":
    from stance_core.features.nli_encoder import NliEncoder

    return NliEncoder(checkpoint)
