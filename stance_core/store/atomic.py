"""Writing a file so that nobody ever finds half of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from secrets import token_hex

from stance_core.errors import InputError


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
