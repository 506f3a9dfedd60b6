"""Unpacking compressed files and archives into a scratch folder."""

import bz2
import gzip
import lzma
import re
import sys
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from stance_core import progress
from stance_core.errors import InputError
from stance_core.ingest import limits
from stance_core.ingest.files import File

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

# Reddit's dumps are packed with a 2 GiB window, which zstd refuses unless told otherwise.
_open_zstd = partial(zstd.open, options={zstd.DecompressionParameter.window_log_max: 31})
_OPENERS: dict[bytes, Callable[[Path], Any]] = {
    rb"\x1f\x8b": gzip.open,
    rb"\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18": _open_zstd,  # the second opens a skippable frame
    rb"BZh[1-9]1AY": bz2.open,
    rb"\xfd7zXZ\x00": lzma.open,
}
_DAMAGE = (EOFError, zlib.error, zipfile.BadZipFile, gzip.BadGzipFile, zstd.ZstdError, lzma.LZMAError)
_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin", "content.xml"}
_X_ARCHIVE_PARTS = re.compile(r"(^|/)(account|(note-|community-)?tweets?|follower|following)(-part\d+)?\.js$")
_MAX_DEPTH = 3


def unpack(path: Path, scratch: Path) -> list[File]:
    """The plain files inside `path`, which is its own only file unless it is compressed."""
    if not path.is_file():
        problem = "is a folder. Name the files in it" if path.is_dir() else "no such file"
        raise InputError(f"{path}: {problem}.")
    size = path.stat().st_size
    limits.check(path.name, size, limits.FILE_BYTES, "over the limit of {MB}. Split it.")
    unpacker = _Unpacker(path.name, Path(tempfile.mkdtemp(dir=scratch)), limits.max_unpacked_bytes(size))
    try:
        return list(unpacker.unpack(File(path.name, path)))
    except (*_DAMAGE, NotImplementedError) as error:
        raise InputError(f"{path.name}: cannot be unpacked ({error}). Download or pack it again.") from error


@dataclass
class _Unpacker:
    name: str
    folder: Path
    bytes_left: int
    count: int = 0

    def unpack(self, file: File, depth: int = 0) -> Iterator[File]:
        head = file.head()
        if opener := next((opener for magic, opener in _OPENERS.items() if re.match(magic, head)), None):
            with opener(file.path) as packed:
                inside = [self._copy(packed, file.name)]
        elif head.startswith(b"PK\x03\x04") and not self._is_workbook(file):
            inside = list(self._members(file))
        else:
            yield file
            return
        limits.check(self.name, depth + 1, _MAX_DEPTH, "archives nested over {n} deep. Unpack it first.")
        for member in inside:
            yield from self.unpack(member, depth + 1)

    def _is_workbook(self, file: File) -> bool:
        with zipfile.ZipFile(file.path) as archive:
            if not _WORKBOOK_PARTS & set(archive.namelist()):
                return False
            self.bytes_left = min(self.bytes_left, limits.WHOLE_FILE_BYTES)
            self._check(sum(member.file_size for member in archive.infolist()))
            return True

    def _members(self, file: File) -> Iterator[File]:
        with zipfile.ZipFile(file.path) as archive:
            members = [
                member
                for member in archive.infolist()
                if not member.is_dir() and not re.search(r"(^|/)(\.[^./]|__MACOSX)", member.filename)
            ]
            # An X account archive also holds private messages and media, which are not read.
            members = [member for member in members if _X_ARCHIVE_PARTS.search(member.filename)] or members
            self._check(sum(member.file_size for member in members))
            for member in members:
                if member.flag_bits & 1:
                    raise InputError(f"{self.name}: locked with a password. Unpack it first.")
                with archive.open(member) as packed:
                    yield self._copy(packed, f"{file.name}/{PurePosixPath(member.filename)}")

    def _copy(self, packed: IO[bytes], name: str) -> File:
        """The copy is named by a number, so that no name in an archive can choose where it goes."""
        self.count += 1
        limits.check(self.name, self.count, limits.ARCHIVE_MEMBERS, "over the limit of {n} packed files.")
        copy = File(name, self.folder / str(self.count))
        progress.report(f"Unpacking {self.name}")
        with copy.path.open("wb") as out:
            while block := packed.read(limits.MB):
                self._check(len(block))
                self.bytes_left -= out.write(block)
        return copy

    def _check(self, size: int) -> None:
        if size > self.bytes_left:
            raise InputError(
                f"{self.name}: unpacks to more than the limit of {limits.UNPACK_RATIO} times its size "
                f"(at most {limits.WHOLE_FILE_BYTES // limits.MB:,} MB for a workbook). Unpack or split it."
            )
