"""Loading a transformer in the best precision that the device has, and batching for it."""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import torch
import transformers

from stance_core import progress
from stance_core.errors import EncoderError, check_choice
from stance_core.features.device import device, with_cpu_fallback
from stance_core.features.hub import Checkpoint

MAX_TOKENS = 192
ARITHMETICS = ("fp32", "bf16", "int8")


def arithmetic() -> str:
    """The quickest of `ARITHMETICS` that this hardware has, unless `STANCE_PRECISION` names one."""
    if wanted := os.environ.get("STANCE_PRECISION"):
        check_choice("STANCE_PRECISION", wanted, ARITHMETICS)
        return wanted
    if device().type == "cpu":
        has = torch.cpu.get_capabilities()
        return "bf16" if has.get("avx512_bf16") else "int8" if has.get("avx2") else "fp32"
    native = device().type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    return "bf16" if native else "fp32"


def precision() -> torch.dtype:
    """The type that weights are loaded in. int8 starts from fp32, and only `NliEncoder` goes further."""
    return torch.bfloat16 if arithmetic() == "bf16" else torch.float32


@lru_cache(maxsize=2)
def load_tokenizer(checkpoint: Checkpoint) -> Any:
    return _from_pretrained(transformers.AutoTokenizer, checkpoint)


@with_cpu_fallback
def load_model(checkpoint: Checkpoint, kind: str = "AutoModel", dtype: torch.dtype | None = None) -> Any:
    """As the transformers class `kind`, on the device and ready for inference."""
    progress.report(f"Loading {checkpoint.name}")
    options = {"dtype": dtype or precision(), "use_safetensors": True}
    return _from_pretrained(getattr(transformers, kind), checkpoint, **options).to(device()).eval()


def _from_pretrained(kind: Any, checkpoint: Checkpoint, **options: object) -> Any:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return kind.from_pretrained(checkpoint.folder(), trust_remote_code=False, **options)
    except (OSError, ValueError) as error:
        raise EncoderError(f'Cannot load the model "{checkpoint.name}": {error}') from error


def tokenize(tokenizer: Any, *segments: list[str]) -> Any:
    """A padded batch of texts, or of pairs of texts, on the device."""
    batch = tokenizer(*segments, padding=True, truncation=True, max_length=MAX_TOKENS, return_tensors="pt")
    return batch.to(device())


def segment_mask(batch: Any, segment: int) -> torch.Tensor:
    """Which tokens of a batch belong to the first (0) or the second (1) text of a pair."""
    return torch.tensor([[n == segment for n in row.sequence_ids] for row in batch.encodings]).to(device())


def batches(lengths: Sequence[int], tokens: int = 1024) -> Iterator[np.ndarray]:
    """Row numbers, longest first, in batches of at most `tokens` once padded, to fit the CPU cache."""
    order = np.argsort(lengths, kind="stable")[::-1]
    budget = tokens if device().type == "cpu" else 16 * tokens
    while len(order):
        size = max(1, budget // max(1, lengths[order[0]]))
        yield order[:size]
        order = order[size:]


@torch.inference_mode()
def in_batches(forward: Callable[[np.ndarray], torch.Tensor], lengths: Sequence[int]) -> np.ndarray:
    """What `forward` gives for each batch of row numbers, put back in the order of the rows."""
    pieces = list(batches(lengths))
    results = [forward(rows).float().cpu().numpy() for rows in pieces]
    return np.concatenate(results)[np.argsort(np.concatenate(pieces))]


def masked_mean(states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    """The mean over the tokens where `mask` is set: (batch, tokens, width) to (batch, width)."""
    weights = mask.float() / mask.sum(-1, keepdim=True).clamp(min=1)
    return (states.float() * weights[..., None]).sum(-2)
