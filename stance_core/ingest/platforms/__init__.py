"""Each platform's JSON records as flat rows, under the column names that `columns` knows."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

from stance_core.ingest.platforms import bluesky, reddit, x
from stance_core.ingest.table import NothingToReadError

Record = dict[str, Any]


class Platform(NamedTuple):
    name: str
    rows: Callable[[Record], list[Record]]


_KNOWN = (
    (x.is_zeeschuimer, Platform("Zeeschuimer", x.zeeschuimer)),
    (x.is_v1, Platform("X API v1.1", x.v1)),
    (x.is_v2, Platform("X API v2", x.v2)),
    (x.is_twint, Platform("twint", x.twint)),
    (bluesky.matches, Platform("Bluesky", bluesky.rows)),
    (reddit.matches, Platform("Reddit", reddit.rows)),
)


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
    for matches, platform in _KNOWN:
        if any(map(matches, top)):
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
