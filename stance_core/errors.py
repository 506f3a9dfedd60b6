"""Failures a user can act on. Each message says what was expected, what was found and what to try."""

import difflib
from collections.abc import Collection, Iterable
from pathlib import Path


class StanceError(Exception):
    """Shown to the user as it is, with no traceback."""

    def __init__(self, problem: str, advice: str = "") -> None:
        """`advice` is about the command line's options, so pages leave it out."""
        super().__init__(f"{problem} {advice}" if advice else problem)
        self.problem, self.advice = problem, advice


class InputError(StanceError):
    """A file or an argument cannot be used."""


class WorkspaceError(StanceError):
    """The workspace cannot be opened or written."""


class NotReadyError(StanceError):
    """An earlier step is missing: posts, labels, a model or predictions."""


class EncoderError(StanceError):
    """A pretrained model cannot be downloaded or loaded."""


def check_choice(what: str, chosen: object, choices: Collection[str]) -> None:
    if chosen not in choices:
        raise InputError(f'No {what} "{chosen}". Choose from: {", ".join(choices)}.')


def check_options(given: Iterable[str], known: Collection[str]) -> None:
    """Refuse an unknown keyword argument, naming the one that was probably meant."""
    if unknown := sorted(set(given) - set(known)):
        close = difflib.get_close_matches(unknown[0], known, 1)
        meant = f' Did you mean "{close[0]}"?' if close else ""
        raise InputError(f'No option "{unknown[0]}".{meant} The options are: {", ".join(known)}.')


def check_ending(out: Path, endings: Collection[str]) -> str:
    """The ending of a file that is to be written, in lower case."""
    if out.suffix.lower() not in endings:
        raise InputError(f"{out.name}: end the name with {' or '.join(endings)}.")
    return out.suffix.lower()


def explain(error: Exception, on_page: bool = False) -> str:
    """The message that the command line, a page or a job shows for any failure."""
    if isinstance(error, StanceError):
        return error.problem if on_page else str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "Out of memory. Close other programs, or work on fewer posts."
    fault = f"Unexpected {type(error).__name__}: {str(error).rstrip('.')}."
    details = "The terminal, or the job's log in the workspace, has" if on_page else "STANCE_DEBUG=1 shows"
    return f"{fault} This is a fault in Stance Monitor. {details} the details for a bug report."
