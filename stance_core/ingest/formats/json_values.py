"""Parsing JSON a value at a time: lines, an array, a script from an X archive, or one very large object.

The standard library's parser reads arrays, since ijson refuses the NaN and raw tabs that real files hold.
"""

import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import islice
from typing import Any, TypeAlias

import ijson
import orjson

from stance_core import progress
from stance_core.errors import InputError
from stance_core.ingest import limits
from stance_core.ingest.files import File

Event: TypeAlias = tuple[str, str, Any]  # of ijson: prefix, event, value

_PREAMBLE = r"(?:\s*(?://|```).*\n){0,20}\s*(?:window\.YTD\.\w+\.part\d+\s*=\s*)?"
START = re.compile(_PREAMBLE + r"(?=\{\s*[\"}]|\[\s*[{\]]|\[\s*\[\s*[\[{])")
TOO_LONG = "a JSON record is broken, or over the limit of {MB}. Save it as JSON lines."
_BETWEEN = re.compile(r"[\s,\[\]]*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)


@contextmanager
def checking_depth(file: File) -> Iterator[None]:
    """Leave room on the stack for JSON within the limit on nesting, and refuse deeper JSON."""
    sys.setrecursionlimit(max(sys.getrecursionlimit(), limits.NESTING + 200))
    try:
        yield
    except RecursionError:
        raise InputError(f"{file.name}: JSON nested over the limit of {limits.NESTING:,} levels.") from None


def values(file: File, containing: str = "") -> Iterator[tuple[int, Any]]:
    """Each value with its line or place. One that cannot be parsed comes as its own text.

    Lines that lack the text `containing` are not parsed.
    """
    with checking_depth(file):
        if not _is_json_lines(file):
            yield from enumerate(_document(file), 1)
            return
        for number, line in enumerate(file.lines(), 1):
            if containing in line and not line.isspace() and not line.startswith(("//", "```")):
                yield number, _parse(line)


def is_large_object(file: File) -> bool:
    """Whether the file opens with an object that is too large to load, which `events` can still read."""
    if file.path.stat().st_size <= limits.LINE_BYTES or not file.start.lstrip().startswith("{"):
        return False
    for pieces in (1, limits.LINE_BYTES // limits.MB):
        start = "".join(islice(file.text(), pieces)).lstrip()
        try:
            with checking_depth(file):
                _DECODER.raw_decode(start)
            return False
        except json.JSONDecodeError as error:
            failed_at_the_end = error.pos > len(start) - limits.MB
    return failed_at_the_end


def events(file: File) -> Iterator[list[Event]]:
    """ijson's events, a megabyte of the file at a time."""
    found = ijson.sendable_list()
    parser = ijson.parse_coro(found, use_float=True, multiple_values=True)
    with file.parsing_as("JSON", ijson.JSONError):
        for done, piece in enumerate(file.text()):
            progress.report(f"Reading {file.name} (MB)", done, file.path.stat().st_size // limits.MB)
            parser.send(piece.encode())
            yield found
            found.clear()
        parser.close()


def _is_json_lines(file: File) -> bool:
    if not re.match(_PREAMBLE + r"\{[ \t]*[\"}]", next(file.text(), "")):
        return False
    return sum(line.lstrip().startswith("{") for line in islice(file.lines(), 30)) > 1


def _parse(text: str) -> Any:
    with suppress(orjson.JSONDecodeError):
        return orjson.loads(text)
    try:
        return _repaired(_DECODER.decode(text.rstrip().removesuffix(",")))
    except ValueError:
        return text


def _repaired(value: Any) -> Any:
    """Text cut in the middle of an emoji holds half a surrogate pair, which cannot be stored."""
    return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def _document(file: File) -> Iterator[Any]:
    """The objects of an array, or objects one after another, without loading them all."""
    pieces = file.text()
    buffer = next(pieces, "")
    if re.match(rf"(\s*\[){{{limits.NESTING + 1}}}", buffer):
        raise RecursionError
    at = match.end() if (match := START.match(buffer)) else 0
    while True:
        at = match.end() if (match := _BETWEEN.match(buffer, at)) else at
        try:
            value, end = _DECODER.raw_decode(buffer, at)
        except ValueError as error:
            limits.check(file.name, len(buffer) - at, limits.LINE_BYTES, TOO_LONG)
            more = "".join(islice(pieces, 1 + (len(buffer) - at) // limits.MB))
            buffer, at = buffer[at:] + more, 0
            if more:
                continue
            if re.search(r"\}\s*\]\s*$", buffer):
                raise InputError(f'{file.name}: broken JSON in the record "{buffer[:60]}...".') from error
            if buffer.strip(";` \r\n"):
                yield buffer
            return
        yield from _as_records(_repaired(value) if _SURROGATE.search(buffer, at, end) else value)
        at = end


def _as_records(value: Any) -> list[Any]:
    """pandas writes a table as one object, by column or by row number. Any other value stands alone."""
    if not (isinstance(value, dict) and all(isinstance(inner, dict) and inner for inner in value.values())):
        return [value]
    if all(map(str.isdigit, value)):
        return list(value.values())
    if all(row.isdigit() for column in value.values() for row in column):
        rows = dict.fromkeys(row for column in value.values() for row in column)
        return [{name: column.get(row) for name, column in value.items()} for row in rows]
    return [value]
