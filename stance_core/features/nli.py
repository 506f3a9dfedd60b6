"""The `auto` recipe's text features: a frozen NLI model's verdicts and hidden states for a post."""

import json
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING

import numpy as np
from cachetools import LRUCache, cached

from stance_core.errors import EncoderError
from stance_core.features import cache
from stance_core.features.device import device
from stance_core.features.hub import Checkpoint

if TYPE_CHECKING:
    from stance_core.features.nli_encoder import NliEncoder

DEFAULT_ENCODER = "MoritzLaurer/deberta-v3-base-zeroshot-v2.0"
MULTILINGUAL_ENCODER = "MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7"
# The languages of each model's NLI training data, from its model card.
TRAINED_LANGUAGES = {
    DEFAULT_ENCODER: ["en"],
    MULTILINGUAL_ENCODER: (
        "ar bn de en es fa fr he hi id it ja ko mr nl pl ps pt ru sv sw ta tr uk ur vi zh".split()  # noqa: SIM905
    ),
}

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


def entailment_label(labels: Mapping[int, str]) -> int | None:
    return next((n for n, name in labels.items() if name.lower().startswith("entail")), None)


def is_nli(checkpoint: Checkpoint) -> bool:
    """Whether a label of the model is entailment. A classifier whose labels have no names is refused."""
    try:
        config = json.loads((checkpoint.folder() / "config.json").read_bytes())
    except ValueError as error:
        raise EncoderError(f'Cannot read config.json of the model "{checkpoint.name}": {error}') from error
    labels = config.get("id2label") or {}
    classifies = any(kind.endswith("ForSequenceClassification") for kind in config.get("architectures") or ())
    if classifies and len(labels) != 1 and all(re.fullmatch(r"LABEL_\d+", name) for name in labels.values()):
        raise EncoderError(
            f'The labels of "{checkpoint.name}" have no names (LABEL_0, LABEL_1, ...), so it is not known '
            "which one means entailment. Copy the model to a new folder, name its labels under id2label in "
            'config.json as its model card gives them, such as {"0": "entailment", "1": "neutral", "2": '
            '"contradiction"}, and use that folder as the encoder.'
        )
    return entailment_label(labels) is not None


@cached(LRUCache(2), key=lambda checkpoint: (checkpoint, device()), lock=Lock())
def encoder(checkpoint: Checkpoint) -> "NliEncoder":
    from stance_core.features.nli_encoder import NliEncoder

    return NliEncoder(checkpoint)
