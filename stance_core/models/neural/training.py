"""The training loop, and the base of the channels that use it."""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import ClassVar, Self

import numpy as np
import pandas as pd
import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence

from stance_core import progress
from stance_core.errors import InputError
from stance_core.features import runtime
from stance_core.features.device import device, with_cpu_fallback
from stance_core.features.source import Features
from stance_core.models.channel import Channel
from stance_core.models.recipes.neural import Schedule
from stance_core.models.task import Task

Examples = Mapping[str, np.ndarray | Sequence[Sequence[int]]]
"""The arguments of a network's `forward`, a row per post. A list of token lists is padded with zeros."""

# Posts of like length share a batch, but only within a shuffled stretch this long, so batches still vary.
_STRETCH = 256


@dataclass(frozen=True)
class NeuralChannel(Channel):
    topic: str
    classes: int
    weights: dict[str, np.ndarray] = field(default_factory=dict, kw_only=True)
    """Empty until it is trained."""

    half_precision: ClassVar[bool] = False
    """Compute in bfloat16 where the hardware has it, and store the weights in float16."""

    @abstractmethod
    def examples(self, posts: pd.DataFrame, features: Features) -> Examples:
        """The network's input for posts that each name their `topic`."""

    @abstractmethod
    def build(self, examples: Examples, dropout: float) -> nn.Module:
        """An untrained network for such input."""

    def predict(self, posts: pd.DataFrame, features: Features) -> np.ndarray:
        examples = self.examples(posts.assign(topic=self.topic), features)
        return probabilities(self.network(examples), examples)

    def trained(self, posts: pd.DataFrame, task: Task, features: Features, schedule: Schedule) -> Self:
        """A copy that has been trained on `posts`, starting from this one's weights."""
        examples = self.examples(posts, features)
        build = partial(self._restored, examples, schedule.dropout)
        network = fit(build, examples, task.codes(posts), schedule, task.seed, self.half_precision)
        weights = network.to("cpu", torch.float16 if self.half_precision else torch.float32).state_dict()
        return replace(self, weights={name: weight.numpy() for name, weight in weights.items()})

    def network(self, examples: Examples) -> nn.Module:
        """Ready for inference, and loaded once per device."""
        if device() not in self._networks:
            dtype = runtime.precision() if self.half_precision else torch.float32
            self._networks[device()] = self._restored(examples, 0.0).to(device(), dtype).eval()
        return self._networks[device()]

    @cached_property
    def _networks(self) -> dict[torch.device, nn.Module]:
        return {}

    def _restored(self, examples: Examples, dropout: float) -> nn.Module:
        network = self.build(examples, dropout)
        if self.weights:
            network.load_state_dict({name: torch.tensor(weight) for name, weight in self.weights.items()})
        return network


@with_cpu_fallback
def fit(
    build: Callable[[], nn.Module],
    examples: Examples,
    truth: np.ndarray,
    schedule: Schedule,
    seed: int,
    mixed: bool = False,
) -> nn.Module:
    """Build a network that returns class scores, and minimise its cross-entropy. Equal seeds repeat.

    `mixed` computes in bfloat16 where the hardware has it; the weights stay in float32.
    """
    torch.manual_seed(seed)
    random, network = np.random.default_rng(seed), build().to(device()).train()
    kind = getattr(torch.optim, schedule.optimiser)
    optimiser = kind(network.parameters(), schedule.learning_rate, fused=True)
    mixed = mixed and runtime.precision() == torch.bfloat16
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
            with torch.autocast(device().type, torch.bfloat16, enabled=mixed):
                scores = network(**_take(examples, rows))
            losses = nn.functional.cross_entropy(scores.float(), wanted[rows], reduction="none")
            if not losses.isfinite().all():
                raise InputError(f"Training diverged. Try a learning rate below {schedule.learning_rate}.")
            (losses @ importance[rows] / importance[batch].sum()).backward()
        optimiser.step()
        optimiser.zero_grad()
    return network.eval()


def outputs(forward: Callable[..., torch.Tensor], examples: Examples) -> np.ndarray:
    """What `forward` gives for each example, in the examples' order."""
    return runtime.in_batches(lambda rows: forward(**_take(examples, rows)), _lengths(examples).tolist())


def probabilities(network: nn.Module, examples: Examples) -> np.ndarray:
    return outputs(lambda **batch: network(**batch).float().softmax(1), examples)


def _epoch(lengths: np.ndarray, size: int, random: np.random.Generator) -> Iterator[np.ndarray]:
    order, stretch = random.permutation(len(lengths)), size * max(1, _STRETCH // size)
    order = order[np.lexsort((lengths[order], np.arange(len(order)) // stretch))]
    for start in random.permutation(np.arange(0, len(order), size)):
        yield order[start : start + size]


def _lengths(examples: Examples) -> np.ndarray:
    first = next(iter(examples.values()))
    return np.ones(len(first), int) if isinstance(first, np.ndarray) else np.array(list(map(len, first)))


def _take(examples: Examples, rows: np.ndarray) -> dict[str, torch.Tensor]:
    def batch(column: np.ndarray | Sequence[Sequence[int]]) -> torch.Tensor:
        if isinstance(column, np.ndarray):
            return _tensor(column[rows])
        return pad_sequence([torch.tensor(column[n]) for n in rows], batch_first=True).to(device())

    return {name: batch(column) for name, column in examples.items()}


def _tensor(array: np.ndarray) -> torch.Tensor:
    return torch.tensor(array, dtype=torch.float32 if array.dtype.kind == "f" else None, device=device())
