"""A file on disk, and its text."""

import io
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import chardet

from stance_core import progress
from stance_core.errors import InputError
from stance_core.ingest import limits

_ENCODINGS = (
    "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32 cp1252 mac-roman cp1250 cp1251 cp1253 cp1254 "
    "cp1255 cp1256 cp874 cp932 cp949 gb18030 big5hkscs"
)


@dataclass(frozen=True)
class File:
    """An uncompressed file on disk, under the name that the user knows it by."""

    name: str
    path: Path
    named_encoding: str | None = None
    """The user's word, which spares the guess."""
    owner: str = ""
    """The id of the account whose X archive this is part of, if any."""

    def head(self, size: int = 8) -> bytes:
        with self.path.open("rb") as stream:
            return stream.read(size)

    @cached_property
    def encoding(self) -> str:
        """UTF-8 may open with a byte order mark, which is no part of the text."""
        name = (
            self.named_encoding
            or chardet.detect(self._sample(), include_encodings=_ENCODINGS.split())["encoding"]
        )
        return name if name and name.lower() not in ("utf-8", "utf8", "ascii") else "utf-8-sig"

    @cached_property
    def start(self) -> str:
        return next(self.text(), "")[:10_000]

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user should know if this file is read as text."""
        if self.named_encoding or self.encoding.lower().startswith("utf"):
            return ()
        return (f"Not Unicode: read as {self.encoding}. If letters look wrong, name the encoding.",)

    def text(self) -> Iterator[str]:
        """The file in pieces of a megabyte."""
        with self._open() as stream:
            yield from iter(partial(stream.read, limits.MB), "")

    def lines(self) -> Iterator[str]:
        """Lines with their ends, whether those are LF, CRLF or CR."""
        stage, size = f"Reading {self.name} (MB)", self.path.stat().st_size // limits.MB
        with self._open() as stream:
            while lines := io.StringIO(self._whole_lines(stream), newline="").readlines():
                progress.report(stage, os.lseek(stream.fileno(), 0, os.SEEK_CUR) // limits.MB, size)
                yield from lines

    @contextmanager
    def refusing(self, form: str, *damage: type[Exception]) -> Iterator[None]:
        """Turn a library's complaints about this file into a message."""
        complaints: tuple[type[Exception], ...] = (*damage, OSError, ValueError)
        try:
            yield
        except complaints as error:
            raise InputError(
                f"{self.name}: cannot be read as a {form} file ({error}). Save it again."
            ) from error

    def _sample(self) -> bytes:
        """The first stretch that is not plain ASCII, however late it comes."""
        with self.path.open("rb") as stream:
            blocks = iter(partial(stream.read, 1 << 17), b"")
            return next(
                (block + stream.read(8) for block in blocks if not block.isascii()), self.head(1 << 17)
            )

    def _whole_lines(self, stream: io.TextIOWrapper) -> str:
        block, rest = stream.read(1 << 17), stream.readline(limits.LINE_BYTES)
        if len(rest) == limits.LINE_BYTES:
            raise InputError(f"{self.name}: a line is over the limit of {limits.LINE_BYTES // limits.MB} MB.")
        return block + rest

    def _open(self) -> io.TextIOWrapper:
        encoding = self.encoding
        try:
            "".encode(encoding)
        except LookupError:
            raise InputError(f'No encoding "{encoding}". Use a name such as utf-8 or cp1252.') from None
        return io.TextIOWrapper(self.path.open("rb"), encoding, errors="replace", newline="")
