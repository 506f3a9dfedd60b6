"""How a torch network is trained, in terms that need no torch."""

import math
from dataclasses import dataclass

from stance_core.errors import InputError


@dataclass(frozen=True)
class Schedule:
    epochs: int
    batch_size: int
    learning_rate: float
    dropout: float = 0.0
    """For the network to apply."""
    optimiser: str = "AdamW"
    """A class of `torch.optim`, with its default settings."""
    decay: bool = False
    """Raise the learning rate over the first tenth of the steps, then lower it to zero."""
    balanced: bool = False
    """Weigh each class by its rarity."""

    def __post_init__(self) -> None:
        if min(self.epochs, self.batch_size) < 1:
            raise InputError(
                f"Epochs and batch size must be 1 or more; found {self.epochs} and {self.batch_size}."
            )
        if not 0 < self.learning_rate < math.inf:
            raise InputError(f"The learning rate must be above 0; found {self.learning_rate}.")
        if not 0 <= self.dropout < 1:
            raise InputError(f"Dropout must be at least 0 and below 1; found {self.dropout}.")
