"""A frozen encoder's last states for a post, alone or paired with a topic. Cached."""

from collections.abc import Callable, Collection
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch

from stance_core.features import cache, runtime
from stance_core.features.cleaning import for_encoder
from stance_core.features.device import device
from stance_core.features.hub import Checkpoint

TOPIC_TOKENS = 8


def read(
    folder: Path,
    checkpoint: Checkpoint,
    texts: Collection[str],
    topic: str = "",
    clean: Callable[[str], str] = for_encoder,
) -> tuple[np.ndarray, np.ndarray]:
    """The mean state of each post's tokens, and the states of the topic's first tokens, padded with zeros."""
    count = min(len(runtime.load_tokenizer(checkpoint).tokenize(topic)), TOPIC_TOKENS)
    space = repr(("frozen", checkpoint, topic))
    vectors = cache.vectors(folder, space, texts, lambda new: _encode(checkpoint, new, topic, count), clean)
    states = vectors.reshape(len(vectors), 2 + count, -1)
    return states[:, 1], np.pad(states[:, 2:], ((0, 0), (0, TOPIC_TOKENS - count), (0, 0)))


def _encode(checkpoint: Checkpoint, texts: list[str], topic: str, count: int) -> np.ndarray:
    """For each text, end to end: [CLS], the mean of the post's tokens, and the topic's first tokens."""
    tokenizer, model = runtime.load_tokenizer(checkpoint), _model(checkpoint, device())

    def forward(rows: np.ndarray) -> torch.Tensor:
        posts = [texts[row] for row in rows]
        segments = [[topic] * len(posts), posts] if topic else [posts]
        batch = runtime.tokenize(tokenizer, *segments)
        states = model(**batch).last_hidden_state.float()
        post = runtime.masked_mean(states, runtime.segment_mask(batch, len(segments) - 1))
        return torch.cat([states[:, 0], post, states[:, 1 : 1 + count].flatten(1)], 1)

    return runtime.in_batches(forward, [len(tokenizer.tokenize(topic + text)) + 4 for text in texts])


@lru_cache(maxsize=1)
def _model(checkpoint: Checkpoint, on: torch.device) -> Any:
    """Loaded once per device."""
    return runtime.load_model(checkpoint)
