"""Spreadsheets: xlsx, xls and ods."""

import re
import zipfile
from collections.abc import Iterator
from functools import partial

import numpy as np
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from stance_core.ingest import limits
from stance_core.ingest.columns import Kind
from stance_core.ingest.files import File
from stance_core.ingest.grid import Row, grid_table
from stance_core.ingest.table import Broken, Hints, Opener, Table
from stance_core.ingest.typed import as_text

_TOO_MUCH_TEXT = "a sheet holds over {MB} of text. Save it as CSV."
_TOO_MANY_CELLS = "a sheet spans over {n} cells. Save it as CSV."


def recognises(file: File) -> bool:
    """Any other zip file has been unpacked already."""
    return file.head().startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def tables(file: File, kind: Kind, hints: Hints) -> list[Opener]:
    parsing = partial(file.parsing_as, "a workbook", CalamineError, zipfile.BadZipFile)
    with parsing(), file.path.open("rb") as stream:
        _check_extent(file)
        workbook = CalamineWorkbook.from_filelike(stream)

    def table(title: str) -> Table:
        with parsing():
            sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
        name = f"{file.name}, sheet {title}" if len(workbook.sheet_names) > 1 else file.name
        return grid_table(name, "workbook", partial(_sheet_rows, sheet), kind, hints)

    return [partial(table, title) for title in workbook.sheet_names]


def _check_extent(file: File) -> None:
    """Refuse a small file that would fill the memory when loaded.

    A sheet is loaded as a full rectangle, and a text that is stored once is copied into each of its cells.
    """
    if not zipfile.is_zipfile(file.path):
        return
    with zipfile.ZipFile(file.path) as archive:
        sizes = _shared_text_sizes(archive)
        for name in archive.namelist():
            if not re.fullmatch(r"xl/worksheets/[^/]+\.xml", name):
                continue
            rows = columns = text_bytes = 0
            with archive.open(name) as sheet:
                while block := sheet.read(limits.MB):
                    for letters in set(re.findall(rb' r="([A-Z]{1,3})\d+"[^<>/]*>', block)):
                        columns = max(columns, sum((c - 64) * 26**n for n, c in enumerate(letters[::-1])))
                    rows = max([rows, *map(int, re.findall(rb'row r="(\d{1,9})"[^<>/]*>', block))])
                    shared = map(int, re.findall(rb' t="s"[^<>]*>\s*<(?:\w+:)?v>(\d{1,9})<', block))
                    text_bytes += sum(sizes[number] for number in shared if number < len(sizes))
            limits.check(file.name, text_bytes, limits.WHOLE_FILE_BYTES, _TOO_MUCH_TEXT)
            limits.check(file.name, rows * columns, limits.SHEET_CELLS, _TOO_MANY_CELLS)


def _shared_text_sizes(archive: zipfile.ZipFile) -> list[int]:
    """The bytes of each text that cells refer to by its number."""
    parts = (name for name in archive.namelist() if name.lower() == "xl/sharedstrings.xml")
    texts = b"".join(map(archive.read, parts))
    starts = [found.start() for found in re.finditer(rb"<(?:\w+:)?si\b", texts)]
    return np.diff([*starts, len(texts)]).tolist()


def _sheet_rows(sheet: CalamineSheet, _: list[Broken]) -> Iterator[Row]:
    return ([as_text(cell) for cell in row] for row in (sheet.iter_rows() if sheet.height else ()))
