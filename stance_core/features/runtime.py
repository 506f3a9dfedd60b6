"""Loading a transformer on the best device and precision at hand, and batching for it."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
import transformers

from stance_core import progress
from stance_core.errors import EncoderError, InputError
from stance_core.features.hub import Checkpoint

MAX_TOKENS = 192
ARITHMETICS = ("fp32", "bf16", "int8")


def device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")


def arithmetic() -> str:
    """The quickest of `ARITHMETICS` that this hardware has, unless `STANCE_PRECISION` names one."""
    if wanted := os.environ.get("STANCE_PRECISION"):
        if wanted not in ARITHMETICS:
            raise InputError(f"STANCE_PRECISION is {wanted}; expected one of {', '.join(ARITHMETICS)}.")
        return wanted
    if device().type == "cpu":
        has = torch.cpu.get_capabilities()
        return "bf16" if has.get("avx512_bf16") else "int8" if has.get("avx2") else "fp32"
    return (
        "bf16"
        if device().type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
        else "fp32"
    )


def precision() -> torch.dtype:
    """The type that weights are loaded in. int8 starts from fp32, and only `Reader` goes further."""
    return torch.bfloat16 if arithmetic() == "bf16" else torch.float32


def load(checkpoint: Checkpoint, kind: Any, dtype: torch.dtype | None = None) -> tuple[Any, Any]:
    """The tokenizer, and the model as the transformers class `kind`, ready for inference."""
    folder = checkpoint.folder()
    progress.report(f"Loading {checkpoint.name}")
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        model = kind.from_pretrained(
            folder, dtype=dtype or precision(), use_safetensors=True, trust_remote_code=False
        )
    except (OSError, ValueError) as error:
        raise EncoderError(f'Cannot load the model "{checkpoint.name}": {error}') from error
    return tokenizer, model.to(device()).eval()


def batches(lengths: Sequence[int], tokens: int = 1024) -> Iterator[np.ndarray]:
    """Row numbers, longest first, in batches of at most `tokens` once padded, to fit the CPU cache."""
    order = np.argsort(lengths, kind="stable")[::-1]
    budget = tokens if device().type == "cpu" else 16 * tokens
    while len(order):
        size = max(1, budget // max(1, lengths[order[0]]))
        yield order[:size]
        order = order[size:]


def masked_mean(states: torch.Tensor, mask: torch.Tensor) -> torch.Tensor:
    """The mean over the tokens where `mask` is set: (batch, tokens, width) to (batch, width)."""
    weights = mask.float() / mask.sum(-1, keepdim=True).clamp(min=1)
    return (states.float() * weights[..., None]).sum(-2)
