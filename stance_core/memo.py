"""Results kept in memory under keys that the caller chooses."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, TypeVar

T = TypeVar("T")


class Memo:
    """`functools.lru_cache` for computations whose arguments are too large, or unfit, to be the key."""

    def __init__(self, size: int) -> None:
        self._slot: Callable[[Hashable], list[Any]] = lru_cache(size)(lambda key: [])

    def __call__(self, key: Hashable, compute: Callable[[], T]) -> T:
        slot = self._slot(key)
        if not slot:
            slot.append(compute())
        return slot[0]
