"""A file on disk, and its text."""

import codecs
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import chain
from pathlib import Path

import chardet

from stance_core import progress
from stance_core.errors import InputError
from stance_core.ingest import limits

_WINDOWS_AND_MAC = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC


@dataclass(frozen=True)
class File:
    """An uncompressed file on disk, under the name that the user knows it by."""

    name: str
    path: Path
    given_encoding: str | None = None  # by the user; skips detection
    companions: tuple["File", ...] = ()  # the parts of an X archive that complete the others

    def head(self, size: int = 8) -> bytes:
        with self.path.open("rb") as stream:
            return stream.read(size)

    @cached_property
    def encoding(self) -> str:
        name = self.given_encoding or _detect_encoding(self.head(limits.ENCODING_BYTES))
        return "utf-8-sig" if codecs.lookup(name).name in ("utf-8", "ascii") else name

    @cached_property
    def start(self) -> str:
        return next(self.text(), "")[:10_000]

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user should know if this file is read as text."""
        if self.given_encoding or self.encoding.lower().startswith("utf"):
            return ()
        return (f"Not Unicode: read as {self.encoding}. If letters look wrong, name the encoding.",)

    def text(self) -> Iterator[str]:
        """The file in pieces of a megabyte."""
        with self._open() as stream:
            yield from iter(partial(stream.read, limits.MB), "")

    def lines(self) -> Iterator[str]:
        """Lines with their ends, whether those are LF, CRLF or CR."""
        return chain.from_iterable(self.line_blocks())

    def line_blocks(self) -> Iterator[list[str]]:
        """The `lines`, about 100 kB at a time."""
        stage, size = f"Reading {self.name} (MB)", self.path.stat().st_size // limits.MB
        with self._open() as stream:
            while block := stream.read(1 << 17):
                rest = stream.readline(limits.LINE_BYTES + 1)
                limits.check(self.name, len(rest), limits.LINE_BYTES, "a line is over the limit of {MB}.")
                progress.report(stage, os.lseek(stream.fileno(), 0, os.SEEK_CUR) // limits.MB, size)
                yield io.StringIO(block + rest, newline="").readlines()

    @contextmanager
    def parsing_as(self, form: str, *parser_errors: type[Exception]) -> Iterator[None]:
        """Turn the errors that a library raises for a damaged file into an `InputError`."""
        caught: tuple[type[Exception], ...] = (*parser_errors, OSError, ValueError)
        try:
            yield
        except caught as error:
            raise InputError(f"{self.name}: cannot be read as {form} ({error}). Save it again.") from error

    def _open(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(self.path.open("rb"), self.encoding, errors="replace", newline="")


def _detect_encoding(content: bytes) -> str:
    # In a short file, Baltic cp1257 passes for the far commoner cp1252.
    found = chardet.detect(
        content, encoding_era=_WINDOWS_AND_MAC, exclude_encodings=["cp1257"], max_bytes=limits.ENCODING_BYTES
    )
    name = found["encoding"] or "utf-8"
    return "utf-8" if not name.lower().startswith(("utf", "ascii")) and _is_mostly_utf8(content) else name


def _is_mostly_utf8(content: bytes) -> bool:
    """One stray byte rules UTF-8 out for chardet, though any other reading would garble every accent."""
    text = content.decode(errors="replace")
    return 2 * text.count("\ufffd") <= len(text) - len(text.encode("ascii", "ignore"))
