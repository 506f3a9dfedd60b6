"""Each platform's JSON records as flat rows, under the column names that `columns` knows.

To add a platform, write a module that has `PLATFORMS`, and list it here.
"""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from stance_core.ingest.formats.platforms import x
from stance_core.ingest.formats.platforms.platform import Platform, Record

MODULES = ("x", "bluesky", "reddit")


def recognise(name: str, top: list[Record], owner: str) -> Platform:
    """The platform that wrote a file whose first records are `top`."""
    if archive := x.recognise_archive(name, top, owner):
        return archive
    for module in MODULES:
        for platform in import_module(f"{__name__}.{module}").PLATFORMS:
            if any(map(platform.matches, top)):
                return Platform(platform.name, partial(_with_labels, platform.rows))
    return Platform("JSON", lambda record: [_flat(record)] if record else [])


def _with_labels(rows: Callable[[Record], list[Record]], record: Record) -> list[Record]:
    """A record's rows, with any labels that a researcher added to it."""
    added = {name: record[name] for name in ("target", "stance", "label") if name in record}
    return [row | added for row in rows(record)] if added else rows(record)


def _flat(record: Record, prefix: str = "", depth: int = 3) -> Record:
    row: Record = {}
    for name, value in record.items():
        if isinstance(value, dict) and depth:
            row |= _flat(value, f"{prefix}{name}.", depth - 1)
        else:
            row[prefix + name] = value
    return row
