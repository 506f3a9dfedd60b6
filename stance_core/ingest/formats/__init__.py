"""The file formats, told apart by their content. To add one, write its module and list it here.

A module has two functions:

- `recognises(file)` says whether a `File` is in this format;
- `tables(file, kind, hints)` gives an `Opener` for each table in it. `grid.grid_table` makes a table from
  rows of text, and `typed.frame_table` from a DataFrame.
"""

from importlib import import_module

from stance_core.ingest.columns import Kind
from stance_core.ingest.files import File
from stance_core.ingest.table import Hints, Opener

# Tried in this order. The last takes anything.
FORMATS = ("workbook", "parquet", "graph", "records", "delimited")


def tables(file: File, kind: Kind, hints: Hints) -> list[Opener]:
    modules = (import_module(f"{__name__}.{name}") for name in FORMATS)
    return next(module for module in modules if module.recognises(file)).tables(file, kind, hints)
