"""Refusing a small workbook that would fill the memory when loaded.

calamine loads a sheet as a full rectangle, and copies a text that is stored once into each of its cells. It
has no limit of its own, and ends the process when memory runs out.
"""

import re
import struct
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO
from xml.parsers import expat

import numpy as np

from stance_core.ingest import limits
from stance_core.ingest.files import File

ERRORS = (zipfile.BadZipFile, expat.ExpatError, struct.error, LookupError)  # from a damaged workbook

_TOO_MUCH_TEXT = "a sheet holds over {MB} of text. Save it as CSV."
_TOO_MANY_CELLS = "a sheet spans over {n} cells. Save it as CSV."
# The types of record in an xls file: the start of a sheet, its stated size, and cells.
_BEGIN, _DIMENSIONS, _CELLS = 0x809, 0x200, {0x6, 0xBD, 0xD6, 0xFD, 0x203, 0x204, 0x205, 0x27E}


@dataclass
class _Extent:
    rows: int = 0
    columns: int = 0
    text_bytes: int = 0


def check(file: File) -> None:
    limits.check(
        file.name,
        file.path.stat().st_size,
        limits.WHOLE_FILE_BYTES,
        "over the limit of {MB} for a workbook. Save it as CSV.",
    )
    for together in _extents(file):
        limits.check(
            file.name, sum(sheet.text_bytes for sheet in together), limits.WHOLE_FILE_BYTES, _TOO_MUCH_TEXT
        )
        limits.check(
            file.name,
            sum(sheet.rows * sheet.columns for sheet in together),
            limits.SHEET_CELLS,
            _TOO_MANY_CELLS,
        )


def _extents(file: File) -> Iterator[list[_Extent]]:
    """The sheets that are in memory together: one of an xlsx file, and all of an ods or xls file."""
    if not file.head().startswith(b"PK"):
        yield _xls(_workbook_stream(file.path.read_bytes()))
        return
    with zipfile.ZipFile(file.path) as archive:
        sizes = _shared_text_sizes(archive)
        for name in archive.namelist():
            with archive.open(name) as part:
                if name == "content.xml":
                    yield _Ods().measure(part)
                elif re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                    yield [_xlsx(part, sizes)]


def _xlsx(sheet: IO[bytes], text_sizes: list[int]) -> _Extent:
    extent = _Extent()
    while block := sheet.read(limits.MB):
        for letters in set(re.findall(rb' r="([A-Z]{1,3})\d+"[^<>/]*>', block)):
            extent.columns = max(extent.columns, sum((c - 64) * 26**n for n, c in enumerate(letters[::-1])))
        extent.rows = max([extent.rows, *map(int, re.findall(rb'row r="(\d{1,9})"[^<>/]*>', block))])
        shared = map(int, re.findall(rb' t="s"[^<>]*>\s*<(?:\w+:)?v>(\d{1,9})<', block))
        extent.text_bytes += sum(text_sizes[number] for number in shared if number < len(text_sizes))
    return extent


def _shared_text_sizes(archive: zipfile.ZipFile) -> list[int]:
    """The bytes of each text that cells refer to by its number."""
    parts = (name for name in archive.namelist() if name.lower() == "xl/sharedstrings.xml")
    texts = b"".join(map(archive.read, parts))
    starts = [found.start() for found in re.finditer(rb"<(?:\w+:)?si\b", texts)]
    return np.diff([*starts, len(texts)]).tolist()


class _Ods:
    """An ods file writes equal rows and cells once, with a count. Empty ones at the end are not loaded."""

    def __init__(self) -> None:
        self.sheets = [_Extent()]
        self.row = self.column = 0  # the last of those that the open row and cell stand for
        self.row_count = self.cell_count = 1

    def measure(self, content: IO[bytes]) -> list[_Extent]:
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.CharacterDataHandler = lambda text: self._add_text(len(text.strip()))
        parser.ParseFile(content)
        return self.sheets

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self.cell_count = abs(int(attributes.get("table:number-columns-repeated", 1)))
            self.column += self.cell_count
            if any(name.startswith("office:") or name == "table:formula" for name in attributes):
                sheet = self.sheets[-1]
                sheet.rows, sheet.columns = self.row, max(sheet.columns, self.column)
                self._add_text(
                    len(attributes.get("office:string-value", "") + attributes.get("table:formula", ""))
                )
        elif tag == "table:table-row":
            self.row_count = abs(int(attributes.get("table:number-rows-repeated", 1)))
            self.row, self.column = self.row + self.row_count, 0
        elif tag == "table:table":
            self.sheets.append(_Extent())
            self.row = 0
        elif tag == "text:s":  # a run of spaces
            self._add_text(abs(int(attributes.get("text:c", 1))))

    def _add_text(self, size: int) -> None:
        self.sheets[-1].text_bytes += size * self.row_count * self.cell_count


def _xls(stream: bytes) -> list[_Extent]:
    """A workbook's stream is a series of records, each opening with its type and length."""
    sheets, at = [_Extent()], 0
    while at + 8 <= len(stream):
        record, length, row, column = struct.unpack_from("<4H", stream, at)
        sheet = sheets[-1]
        if record == _BEGIN:
            sheets.append(_Extent())
        elif record in _CELLS:
            sheet.rows, sheet.columns = max(sheet.rows, row + 1), max(sheet.columns, column + 1)
        elif record == _DIMENSIONS and length == 14:
            _, rows, _, columns = struct.unpack_from("<2I2H", stream, at + 4)
            sheet.rows, sheet.columns = max(sheet.rows, rows), max(sheet.columns, columns)
        at += 4 + length
    return sheets


def _workbook_stream(content: bytes) -> bytes:
    """An xls file is a compound file: named streams, in sectors that a table links into chains."""
    size = 1 << struct.unpack_from("<H", content, 30)[0]
    directory_start, _, small_limit, small_table_start, _, more, _ = struct.unpack_from("<7I", content, 48)
    sectors = [content[at : at + size] for at in range(size, len(content), max(size, 512))]

    def numbers(data: bytes) -> list[int]:
        return np.frombuffer(data, "<u4").tolist()

    def chain(number: int, table: list[int], parts: list[bytes]) -> bytes:
        found: list[bytes] = []
        while number < len(parts) and len(found) < len(parts):
            found.append(parts[number])
            number = table[number]
        return b"".join(found)

    table_sectors = numbers(content[76:512])
    while more < len(sectors) and len(table_sectors) < len(sectors):
        *listed, more = numbers(sectors[more])
        table_sectors += listed
    table = numbers(b"".join(sectors[number] for number in table_sectors if number < len(sectors)))
    directory = chain(directory_start, table, sectors)
    entries = list(struct.iter_unpack("<64s52xII4x", directory))
    for name, start, length in entries:
        if name.decode("utf-16-le", "replace").partition("\0")[0] in ("Workbook", "Book"):
            if length >= small_limit:
                return chain(start, table, sectors)[:length]
            small = chain(entries[0][1], table, sectors)
            parts = [small[at : at + 64] for at in range(0, len(small), 64)]
            return chain(start, numbers(chain(small_table_start, table, sectors)), parts)[:length]
    return b""
