"""The device that torch computes on. Importing this module does not import torch."""

import logging
import os
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, ParamSpec, TypeVar

from stance_core.errors import check_choice

if TYPE_CHECKING:
    import torch

P = ParamSpec("P")
T = TypeVar("T")


def device() -> "torch.device":
    """The one that `STANCE_DEVICE` names, else the GPU if there is one, else the processor."""
    import torch

    choices = ["cpu"]
    if gpu := torch.accelerator.current_accelerator(check_available=True):
        choices += [*(f"{gpu.type}:{n}" for n in range(torch.accelerator.device_count())), gpu.type]
    wanted = os.environ.get("STANCE_DEVICE") or choices[-1]
    check_choice("STANCE_DEVICE", wanted, choices)
    return torch.device(wanted)


def with_cpu_fallback(work: Callable[P, T]) -> Callable[P, T]:
    """If `work` fails on a GPU, repeat it on the processor, which this process then keeps to."""

    @wraps(work)
    def attempt(*arguments: P.args, **named: P.kwargs) -> T:
        try:
            return work(*arguments, **named)
        except RuntimeError as error:  # torch's errors of memory, drivers and missing kernels
            if device().type == "cpu":
                raise
            logging.getLogger(__name__).warning("The GPU failed, so the processor is used: %s", error)
            os.environ["STANCE_DEVICE"] = "cpu"
        return work(*arguments, **named)

    return attempt
