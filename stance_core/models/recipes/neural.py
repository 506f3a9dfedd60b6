"""What the recipes that train a torch network share."""

from dataclasses import dataclass

from stance_core.errors import InputError
from stance_core.models.recipes import Recipe
from stance_core.models.schedule import Schedule


@dataclass(frozen=True)
class Neural(Recipe):
    """A subclass gives these settings its paper's values."""

    epochs: int = 1
    batch_size: int = 32
    learning_rate: float = 1e-3
    dropout: float = 0.0

    def __post_init__(self) -> None:
        """Refuse a bad setting now, not after the runs before it."""
        self.schedule()
        for name, value in vars(self).items():
            if type(value) is int and value < 1:
                raise InputError(f"The setting {name} must be 1 or more; found {value}.")

    def schedule(self) -> Schedule:
        return Schedule(self.epochs, self.batch_size, self.learning_rate, self.dropout, "Adam")
