"""Failures a user can act on. Each message says what was expected, what was found and what to try."""


class StanceError(Exception):
    """Shown to the user as it is, with no traceback."""


class InputError(StanceError):
    """A file or an argument cannot be used."""


class WorkspaceError(StanceError):
    """The workspace cannot be opened or written."""


class NotReadyError(StanceError):
    """An earlier step is missing: posts, labels, a model or predictions."""


class EncoderError(StanceError):
    """A pretrained model cannot be downloaded or loaded."""


def explain(error: Exception) -> str:
    """The message that the command line, a page or a job shows for any failure."""
    if isinstance(error, StanceError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "Out of memory. Close other programs, or work on fewer posts."
    return f"Unexpected {type(error).__name__}: {error}"
