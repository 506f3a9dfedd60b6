"""Atomic file writes."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex

from stance_core.errors import InputError, check_ending


@contextmanager
def replacing(out: Path) -> Iterator[Path]:
    """A path to write to that becomes `out` only once it is complete."""
    if not out.parent.is_dir():
        raise InputError(f"{out.parent}: no such folder.")
    draft = out.with_name(f".{token_hex(4)}{out.suffix}")
    try:
        yield draft
        draft.replace(out)
    finally:
        draft.unlink(missing_ok=True)


def write_file(out: str | os.PathLike[str], ending: str, content: Callable[[], bytes]) -> Path:
    """The name is checked first, since the content may take long to make."""
    path = Path(out).expanduser()
    check_ending(path, [ending])
    with replacing(path) as draft:
        draft.write_bytes(content())
    return path
