"""Spreadsheets: xlsx, xls and ods."""

from collections.abc import Iterator
from functools import partial

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from stance_core.ingest.columns import Kind
from stance_core.ingest.files import File
from stance_core.ingest.formats import sheet_limits
from stance_core.ingest.grid import Row, grid_table
from stance_core.ingest.table import Broken, Hints, Opener, Table
from stance_core.ingest.typed import as_text


def recognises(file: File) -> bool:
    """Any other zip file has been unpacked already."""
    return file.head().startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def tables(file: File, kind: Kind, hints: Hints) -> list[Opener]:
    parsing = partial(file.parsing_as, "a workbook", CalamineError, *sheet_limits.ERRORS)
    with parsing(), file.path.open("rb") as stream:
        sheet_limits.check(file)
        workbook = CalamineWorkbook.from_filelike(stream)

    def table(title: str) -> Table:
        with parsing():
            sheet = workbook.get_sheet_by_name(title, load_merged_cells=False)
        name = f"{file.name}, sheet {title}" if len(workbook.sheet_names) > 1 else file.name
        return grid_table(name, "workbook", partial(_sheet_rows, sheet), kind, hints)

    return [partial(table, title) for title in workbook.sheet_names]


def _sheet_rows(sheet: CalamineSheet, _: list[Broken]) -> Iterator[Row]:
    return ([as_text(cell) for cell in row] for row in (sheet.iter_rows() if sheet.height else ()))
