"""What it takes to read one platform's export."""

from collections.abc import Callable
from typing import Any, NamedTuple

Record = dict[str, Any]


class Platform(NamedTuple):
    name: str
    rows: Callable[[Record], list[Record]]
    """The posts, or edges, in one record."""
    wrote: Callable[[Record], bool] = bool
    """Whether a record is one of this platform's."""
