"""What an experiment is asked to run: pairs x shots x seeds x recipes."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields

from stance_core.errors import InputError
from stance_core.models.recipes import Recipe, get_recipe

# The CT-TN paper's. Each of its sources had about this many posts.
SEEDS = (24, 524, 1024, 1524, 2024)
SHOTS = (0, 100, 200, 300, 400)
SOURCE_POSTS = 1400

MOST_RUNS = 5000
NO_SOURCE = ""


@dataclass(frozen=True)
class Grid:
    """Its fields are the arguments of `Workspace.experiment`."""

    destinations: tuple[str, ...]
    sources: tuple[str, ...]
    shots: tuple[int, ...]
    seeds: tuple[int, ...]
    recipes: tuple[str, ...]
    settings: Mapping[str, object]
    """By `setting`, for every recipe that has it, or by `recipe.setting`."""
    source_posts: int

    def __post_init__(self) -> None:
        for name in ("destinations", "shots", "seeds", "recipes"):
            if not getattr(self, name):
                raise InputError(f"Choose at least one of the {name}.")
        if not self.pairs:
            raise InputError("A target cannot be its own source. Choose another source, or none.")
        if wrong := [number for number in (*self.shots, *self.seeds) if not 0 <= number < 2**32]:
            raise InputError(f"Shots and seeds are whole numbers from 0 to {2**32 - 1:,}; found {wrong[0]}.")
        if self.source_posts < 2:
            raise InputError(f"A source must lend 2 posts or more; found {self.source_posts}.")
        if (runs := len(self.pairs) * len(self.shots) * len(self.seeds) * len(self.recipes)) > MOST_RUNS:
            raise InputError(
                f"This grid has {runs:,} runs; the limit is {MOST_RUNS:,}. Split it into several."
            )

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """(source, destination)"""
        return [(s, d) for d in self.destinations for s in self.sources or (NO_SOURCE,) if s != d]

    def configured(self) -> dict[str, Recipe]:
        """Each recipe with the settings that are meant for it."""
        recipes, used = {}, set()
        for name in self.recipes:
            own = [field.name for field in fields(get_recipe(name))]
            meant = {key: key for key in own} | {f"{name}.{key}": key for key in own}
            recipes[name] = get_recipe(
                name, {meant[key]: self.settings[key] for key in meant if key in self.settings}
            )
            used |= set(meant)
        if unknown := set(self.settings) - used:
            known = ", ".join(sorted(key for key in used if "." not in key)) or "none"
            raise InputError(f'No chosen recipe has the setting "{unknown.pop()}". They have: {known}.')
        return recipes


def shots_within(room: int) -> tuple[int, ...]:
    """The paper's numbers of shots, or smaller ones for a target with only `room` labels to spare."""
    ladder = SHOTS if room >= 300 else (0, 25, 50, 100, 200) if room >= 50 else (0, 10, 25)
    return tuple(shots for shots in ladder if shots <= room)


def pair_name(source: str, destination: str) -> str:
    return f"{source} → {destination}" if source else destination


def whole_numbers(typed: str, what: str) -> list[int]:
    """As people type a list: with commas, semicolons or spaces."""
    try:
        return [int(word) for word in re.findall(r"[^\s,;]+", typed)]
    except ValueError:
        raise InputError(f'{what} are whole numbers, such as 100, 200; found "{typed}".') from None
