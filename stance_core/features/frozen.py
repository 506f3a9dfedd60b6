"""A frozen encoder's last states for a post, alone or paired with a topic. Cached."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from transformers import AutoModel

from stance_core.features import cache, runtime
from stance_core.features.cleaning import for_encoder
from stance_core.features.hub import Checkpoint

TOPIC_TOKENS = 8


@dataclass(frozen=True)
class States:
    first: np.ndarray
    """The first token, [CLS]: (posts, width)."""
    post: np.ndarray
    """The mean of the post's tokens: (posts, width)."""
    topic: np.ndarray
    """The topic's first tokens, followed by zeros: (posts, `TOPIC_TOKENS`, width)."""


def read(
    folder: Path,
    checkpoint: Checkpoint,
    texts: Iterable[str],
    topic: str = "",
    clean: Callable[[str], str] = for_encoder,
) -> States:
    tokenizer, _ = _load(checkpoint)
    count = min(len(tokenizer.tokenize(topic)), TOPIC_TOKENS)
    space = repr(("frozen", checkpoint, topic))
    vectors = cache.vectors(folder, space, texts, lambda new: _encode(checkpoint, new, topic, count), clean)
    states = vectors.reshape(len(vectors), 2 + count, -1)
    return States(
        states[:, 0], states[:, 1], np.pad(states[:, 2:], ((0, 0), (0, TOPIC_TOKENS - count), (0, 0)))
    )


@torch.inference_mode()
def _encode(checkpoint: Checkpoint, texts: list[str], topic: str, count: int) -> np.ndarray:
    tokenizer, model = _load(checkpoint)
    pieces, vectors = list(runtime.batches([len(tokenizer.tokenize(topic + text)) + 4 for text in texts])), []
    for rows in pieces:
        posts = [texts[row] for row in rows]
        tokens = tokenizer(
            *([[topic] * len(posts), posts] if topic else [posts]),
            padding=True,
            truncation=True,
            max_length=runtime.MAX_TOKENS,
            return_tensors="pt",
        ).to(model.device)
        states = model(**tokens).last_hidden_state.float()
        in_post = [[side == bool(topic) for side in row.sequence_ids] for row in tokens.encodings]
        post = runtime.masked_mean(states, torch.tensor(in_post, device=model.device))
        vectors.append(torch.cat([states[:, 0], post, states[:, 1 : 1 + count].flatten(1)], 1).cpu().numpy())
    return np.concatenate(vectors)[np.argsort(np.concatenate(pieces))]


@lru_cache(maxsize=1)
def _load(checkpoint: Checkpoint) -> tuple[Any, Any]:
    return runtime.load(checkpoint, AutoModel)
