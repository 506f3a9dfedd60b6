"""The one training loop, and running what it trained."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar

import numpy as np
import torch
from torch import nn

from stance_core import progress
from stance_core.errors import InputError
from stance_core.features import runtime
from stance_core.models.schedule import Schedule

Network = TypeVar("Network", bound=nn.Module)
Weights = dict[str, np.ndarray]
Examples = Mapping[str, np.ndarray | Sequence[Sequence[int]]]
"""The arguments of a network's `forward`, a row per post. A list of token lists is padded with zeros."""

# Posts of like length share a batch, but only within a shuffled stretch this long, so batches still vary.
_STRETCH = 256


def fit(
    build: Callable[[], Network],
    examples: Examples,
    truth: np.ndarray,
    schedule: Schedule,
    seed: int,
    mixed: bool = False,
) -> Network:
    """Build a network that returns class scores, and minimise its cross-entropy. Equal seeds repeat.

    `mixed` computes in bfloat16 where the hardware has it; the weights stay in float32.
    """
    torch.manual_seed(seed)
    random, network = np.random.default_rng(seed), build().to(runtime.device()).train()
    optimiser = getattr(torch.optim, schedule.optimiser)(
        [weight for weight in network.parameters() if weight.requires_grad],
        schedule.learning_rate,
        fused=True,
    )
    lengths, wanted = _lengths(examples), _tensor(truth)
    importance = _tensor(1 / np.bincount(truth)[truth] if schedule.balanced else np.ones(len(truth)))
    steps = schedule.epochs * math.ceil(len(truth) / schedule.batch_size)
    batches = (b for _ in range(schedule.epochs) for b in _epoch(lengths, schedule.batch_size, random))
    for step, batch in enumerate(batches):
        progress.report("Training steps", step, steps)
        if schedule.decay:
            share = min((step + 1) / (0.1 * steps), (steps - step) / (0.9 * steps), 1)
            optimiser.param_groups[0]["lr"] = schedule.learning_rate * share
        # A batch goes through in pieces whose gradients add up, so its size does not bound memory.
        for piece in runtime.batches(lengths[batch].tolist()):
            rows = batch[piece]
            with _autocast(mixed):
                scores = network(**_take(examples, rows))
            losses = nn.functional.cross_entropy(scores.float(), wanted[rows], reduction="none")
            if not losses.isfinite().all():
                raise InputError(f"Training diverged. Try a learning rate below {schedule.learning_rate}.")
            (losses @ importance[rows] / importance[batch].sum()).backward()
        optimiser.step()
        optimiser.zero_grad()
    return network.eval()


@torch.inference_mode()
def outputs(forward: Callable[..., torch.Tensor], examples: Examples) -> np.ndarray:
    """What `forward` gives for each example, in the examples' order."""
    pieces = list(runtime.batches(_lengths(examples).tolist()))
    results = [forward(**_take(examples, rows)).float().cpu().numpy() for rows in pieces]
    return np.concatenate(results)[np.argsort(np.concatenate(pieces))]


def probabilities(network: nn.Module, examples: Examples) -> np.ndarray:
    return outputs(lambda **batch: network(**batch).float().softmax(1), examples)


def weights_of(network: nn.Module, dtype: torch.dtype = torch.float32) -> Weights:
    return {name: weight.to("cpu", dtype).numpy() for name, weight in network.state_dict().items()}


def restore(network: Network, weights: Weights) -> Network:
    network.load_state_dict({name: torch.tensor(weight) for name, weight in weights.items()})
    return network.to(runtime.device()).eval()


def _epoch(lengths: np.ndarray, size: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    order, stretch = random.permutation(len(lengths)), size * max(1, _STRETCH // size)
    order = order[np.lexsort((lengths[order], np.arange(len(order)) // stretch))]
    for start in random.permutation(np.arange(0, len(order), size)):
        yield order[start : start + size]


def _lengths(examples: Examples) -> np.ndarray:
    first = next(iter(examples.values()))
    return (
        np.ones(len(first), int) if isinstance(first, np.ndarray) else np.array([len(row) for row in first])
    )


def _take(examples: Examples, rows: np.ndarray) -> dict[str, torch.Tensor]:
    return {
        name: _tensor(column[rows] if isinstance(column, np.ndarray) else _padded([column[n] for n in rows]))
        for name, column in examples.items()
    }


def _padded(rows: list[Sequence[int]]) -> np.ndarray:
    width = max(map(len, rows))
    return np.array([[*row, *[0] * (width - len(row))] for row in rows])


def _tensor(array: np.ndarray) -> torch.Tensor:
    return torch.tensor(
        array, dtype=torch.float32 if array.dtype.kind == "f" else None, device=runtime.device()
    )


def _autocast(wanted: bool) -> torch.autocast:
    enabled = wanted and runtime.precision() == torch.bfloat16
    return torch.autocast(runtime.device().type, torch.bfloat16, enabled)
