"""A recipe names a model's encoders, heads and fusion. To add one, write its module and list it here."""

import importlib
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, ClassVar

from stance_core.errors import InputError

if TYPE_CHECKING:
    from stance_core.features.source import Features
    from stance_core.models.channel import Learned
    from stance_core.models.task import Task

# Name: the class within this package, and what the user is told. Modules load only when chosen.
RECIPES = {
    "auto": (
        "auto.Auto",
        "A frozen language model and the networks. The most accurate; works with no labels.",
    ),
    "lexical": (
        "lexical.Lexical",
        "Words and the networks. No download, any language, seconds; needs labels to do well.",
    ),
}


@dataclass(frozen=True)
class Recipe(ABC):
    """A subclass's fields are its settings: text, numbers or truth values, each with a default."""

    channels: ClassVar[tuple[str, ...]] = ("text",)
    fusion: ClassVar[str] = "mean"

    @property
    def unlabelled(self) -> int:
        """How many of the target's unlabelled posts it can use."""
        return 0

    @abstractmethod
    def learn(self, channel: str, task: "Task", features: "Features") -> "Learned | None":
        """Train one channel. `None` if there is no data for it."""


def get_recipe(name: str, settings: Mapping[str, object] | None = None) -> Recipe:
    """The recipe with some settings changed. Values may be given as text, as on a command line."""
    if name not in RECIPES:
        raise InputError(f'No recipe "{name}". Choose from: {", ".join(RECIPES)}.')
    module, kind = RECIPES[name][0].split(".")
    recipe = getattr(importlib.import_module(f"{__name__}.{module}"), kind)
    defaults = {field.name: field.default for field in fields(recipe)}
    changed = {}
    for key, value in (settings or {}).items():
        if key not in defaults:
            raise InputError(
                f'The {name} recipe has no setting "{key}". It has: {", ".join(defaults) or "none"}.'
            )
        changed[key] = _like(defaults[key], value, key)
    return recipe(**changed)


def _like(default: object, value: object, key: str) -> object:
    try:
        if isinstance(default, bool):
            return {"true": True, "false": False}[str(value).lower()]
        return type(default)(value)  # type: ignore[call-arg]
    except (KeyError, TypeError, ValueError):
        raise InputError(f'The setting {key} takes a value like {default}; found "{value}".') from None
