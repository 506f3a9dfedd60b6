"""Progress reports from long work, for a terminal or a job."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from stance_core.wording import duration

Listener = Callable[[str, int, int], None]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


def report(stage: str, done: int = 0, total: int = 0) -> None:
    """Announce a stage. A `total` of 0 means that its length is unknown."""
    if listener := _listener.get():
        listener(stage, done, total)


@contextmanager
def listen(listener: Listener | None) -> Iterator[None]:
    """Send reports to `listener`. `None` silences an inner step whose caller reports for it."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


class Pace:
    """Formats a report, with the time left at the rate seen since its stage began."""

    def __init__(self) -> None:
        self._starts: dict[tuple[str, int], tuple[float, int]] = {}

    def describe(self, stage: str, done: int, total: int) -> str:
        if not total:
            return stage
        if done == 0 or (stage, total) not in self._starts:
            self._starts[stage, total] = (time.monotonic(), done)
        began, first = self._starts[stage, total]
        line = f"{stage}: {done:,} of {total:,}"
        if first < done < total:
            line += f", about {duration((time.monotonic() - began) / (done - first) * (total - done))} left"
        return line
