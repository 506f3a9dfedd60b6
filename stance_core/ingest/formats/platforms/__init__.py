"""Each platform's JSON records as flat rows, under the column names that `columns` knows.

To add a platform, write a module that has `PLATFORMS`, and list it here.
"""

from collections.abc import Callable
from functools import partial
from importlib import import_module

from stance_core.ingest.formats.platforms import x
from stance_core.ingest.formats.platforms.platform import Platform, Record
from stance_core.ingest.table import NothingToReadError

MODULES = ("x", "bluesky", "reddit")


def recognise(name: str, top: list[Record], owner: str) -> Platform:
    """The platform that wrote a file whose first records are `top`."""
    only_keys = {next(iter(record)) for record in top if len(record) == 1 and _holds_object(record)}
    if "like" in only_keys:
        raise NothingToReadError(
            f"{name}: an X archive's likes do not name their authors, so they give no edges."
        )
    if only_keys & {"follower", "following"} and not owner:
        raise NothingToReadError(
            f"{name}: does not say whose account it is. Import it together with account.js."
        )
    if only_keys & {"tweet", "follower", "following"}:
        return Platform("X account archive", partial(x.archive, owner))
    for module in MODULES:
        for platform in import_module(f"{__name__}.{module}").PLATFORMS:
            if any(map(platform.wrote, top)):
                return Platform(platform.name, partial(_with_labels, platform.rows))
    return Platform("JSON", lambda record: [_flat(record)] if record else [])


def _holds_object(record: Record) -> bool:
    return isinstance(next(iter(record.values())), dict)


def _with_labels(rows: Callable[[Record], list[Record]], record: Record) -> list[Record]:
    """Researchers add their own labels to a platform's records."""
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
