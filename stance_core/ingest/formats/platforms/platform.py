"""The interface of a platform's JSON format."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

Record: TypeAlias = dict[str, Any]  # a JSON object as it was parsed


class Platform(NamedTuple):
    name: str
    rows: Callable[[Record], list[Record]]  # the posts, or edges, in one record
    matches: Callable[[Record], bool] = bool  # whether a record is in this platform's format
