"""Finding the records inside nested JSON, such as the `messages` of a chat or the `statuses` of a page."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import Any, TypeAlias

import ijson

from stance_core.ingest import limits
from stance_core.ingest.files import File
from stance_core.ingest.formats import json_values
from stance_core.ingest.formats.platforms.platform import ENCLOSING, Record, dig

Path: TypeAlias = tuple[str, ...]  # the keys that lead to a list of records, through any lists on the way

SAMPLE = 200  # records
_MAX_DEPTH = 6
_SAMPLE_MB = 8


def record_lists(records: list[Record], path: Path = ()) -> dict[Path, list[Record]]:
    """A sample of every list of objects inside `records`, the outermost first."""
    objects: dict[str, list[Record]] = {}
    lists: dict[Path, list[Record]] = {}
    for name, value in chain.from_iterable(record.items() for record in records):
        if isinstance(value, dict):
            objects.setdefault(name, []).append(value)
        elif isinstance(value, list) and (
            items := [item for item in value[:SAMPLE] if isinstance(item, dict)]
        ):
            objects.setdefault(name, []).extend(items)
            lists.setdefault((*path, name), []).extend(items)
    if len(path) < _MAX_DEPTH:
        for name, inner in islice(objects.items(), SAMPLE):
            lists |= record_lists(inner[:SAMPLE], (*path, name))
    return {place: lists[place][:SAMPLE] for place in sorted(lists, key=len)}


def descend(value: Any, paths: Collection[Path]) -> Iterator[Any]:
    """The records at `paths`, each with the object around its list. A value with no such path stays."""
    steps = dict.fromkeys(path[0] for path in paths)
    found = [name for name in steps if isinstance(dig(value, name), dict | list)]
    if not found:
        yield value
    for name in found:
        rest = [path[1:] for path in paths if path[0] == name and path[1:]]
        for item in value[name] if isinstance(value[name], list) else [value[name]]:
            if rest:
                yield from descend(item, rest)
            else:
                yield item | {ENCLOSING: value} if isinstance(item, dict) else item


def start_of_large_object(file: File) -> Record:
    builder = ijson.ObjectBuilder()
    for _, event, value in chain.from_iterable(islice(json_values.events(file), _SAMPLE_MB)):
        builder.event(event, value)
    return builder.value


def descend_large_object(file: File, paths: Collection[Path]) -> Iterator[Record]:
    """Like `descend`, for an object that is too large to load."""
    around = {path[:-1] for path in paths}
    enclosing: Record = {}
    builder, record_prefix, size = None, "", 0
    for events in json_values.events(file):
        size += limits.MB
        limits.check(file.name, size, limits.LINE_BYTES, json_values.TOO_LONG)
        for prefix, event, value in events:
            if builder:
                builder.event(event, value)
                if event == "end_map" and prefix == record_prefix:
                    yield builder.value | {ENCLOSING: enclosing}
                    builder, size = None, 0
            elif event == "start_map" and _keys(prefix) in paths:
                builder, record_prefix = ijson.ObjectBuilder(), prefix
                builder.event(event, value)
            elif event == "start_map" and _keys(prefix) in around:
                enclosing = {}
            elif event in ("string", "number") and (keys := _keys(prefix)) and keys[:-1] in around:
                enclosing[keys[-1]] = value


@lru_cache(1_000)
def _keys(prefix: str) -> Path:
    """ijson's prefix names each step into a list `item`."""
    return tuple(key for key in prefix.split(".") if key not in ("item", ""))
