"""JSON, as lines, as one array or as a script from an X archive, read a record at a time."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import Any

import orjson
import pandas as pd

from stance_core.errors import InputError
from stance_core.ingest import limits
from stance_core.ingest.columns import Kind
from stance_core.ingest.files import File
from stance_core.ingest.formats import platforms
from stance_core.ingest.formats.platforms.platform import Platform, Record
from stance_core.ingest.table import Batch, Broken, Hints, NothingToReadError, Opener, Table
from stance_core.ingest.typed import as_text

_PREAMBLE = r"(?:\s*(?://|```).*\n){0,20}\s*(?:window\.YTD\.\w+\.part\d+\s*=\s*)?"
_START = re.compile(_PREAMBLE + r"(?=\{\s*[\"}]|\[\s*[{\]]|\[\s*\[\s*\[)")
_BETWEEN = re.compile(r"[\s,\[\]]*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_BATCH_RECORDS = 10_000
_TOO_WIDE = "over the limit of {n} columns. Save one record per post."
_TOO_LONG = "a JSON record is broken, or over the limit of {MB}. Save it as JSON lines."


def recognises(file: File) -> bool:
    return bool(_START.match(file.start))


def tables(file: File, kind: Kind, hints: Hints) -> list[Opener]:
    return [partial(_table, file)]


def _table(file: File) -> Table:
    top = [record for _, record in islice(records(file), 200) if isinstance(record, dict)]
    platform = platforms.recognise(file.name, top, file.owner)

    def batches() -> Iterator[Batch]:
        rows: list[Record] = []
        numbers: list[int] = []
        broken: list[Broken] = []
        for number, record in records(file):
            found = _rows(platform, record)
            if isinstance(found, str):
                broken.append(Broken(number, found, record if isinstance(record, str) else repr(record)))
            else:
                rows += found
                numbers += [number] * len(found)
            if len(rows) + len(broken) >= _BATCH_RECORDS:
                yield Batch(_cells(file, rows, numbers), broken)
                rows, numbers, broken = [], [], []
        yield Batch(_cells(file, rows, numbers), broken)

    sample = [row for record in top if not isinstance(found := _rows(platform, record), str) for row in found]
    if not sample:
        raise NothingToReadError(f"{file.name}: no complete JSON record in it.")
    columns = list(dict.fromkeys(name for row in sample for name in row))
    return Table(file.name, platform.name, columns, batches, file.notes)


def records(file: File) -> Iterator[tuple[int, Any]]:
    """Each value with its line or place. One that cannot be parsed comes as its own text."""
    try:
        if not _is_json_lines(file):
            yield from enumerate(_document(file), 1)
            return
        for number, line in enumerate(file.lines(), 1):
            if not line.isspace() and not line.startswith(("//", "```")):
                yield number, _parse(line)
    except RecursionError:
        raise InputError(f"{file.name}: JSON nested over about {limits.NESTING:,} deep.") from None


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


# Python and pandas write NaN, and scrapers leave raw tabs in strings.
_DECODER = json.JSONDecoder(parse_constant=lambda _: None, strict=False)


def _repaired(value: Any) -> Any:
    """Text cut in the middle of an emoji holds half a surrogate pair, which cannot be stored."""
    return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace"))


def _document(file: File) -> Iterator[Any]:
    """The objects of an array, or objects one after another, without loading them all."""
    pieces = file.text()
    buffer = next(pieces, "")
    if re.match(rf"(\s*\[){{{limits.NESTING}}}", buffer):
        raise RecursionError
    at = match.end() if (match := _START.match(buffer)) else 0
    while True:
        at = match.end() if (match := _BETWEEN.match(buffer, at)) else at
        try:
            value, end = _DECODER.raw_decode(buffer, at)
        except ValueError as error:
            limits.check(file.name, len(buffer) - at, limits.LINE_BYTES, _TOO_LONG)
            more = "".join(islice(pieces, 1 + (len(buffer) - at) // limits.MB))
            buffer, at = buffer[at:] + more, 0
            if more:
                continue
            if re.search(r"\}\s*\]\s*$", buffer):
                raise InputError(f'{file.name}: broken JSON in the record "{buffer[:60]}...".') from error
            if buffer.strip(";` \r\n"):
                yield buffer
            return
        yield from _unwrapped(_repaired(value) if _SURROGATE.search(buffer, at, end) else value)
        at = end


def _unwrapped(value: Any) -> list[Any]:
    """The records of a wrapper such as `{"posts": [...]}`. A page of the X API is left for its own reader."""
    if not isinstance(value, dict):
        return [value]
    if all(isinstance(inner, dict) and inner and all(map(str.isdigit, inner)) for inner in value.values()):
        return pd.DataFrame(value, dtype=object).to_dict("records")  # by column, as pandas writes it
    if not {"includes", "text", "full_text", "id"} & value.keys():
        lists = [inner for inner in value.values() if isinstance(inner, list) and inner]
        if len(lists) == 1 and all(isinstance(item, dict) for item in lists[0]):
            return lists[0]
    return [value]


def _rows(platform: Platform, record: Any) -> list[Record] | str:
    """A record's rows, or the reason that it has none."""
    if not isinstance(record, dict):
        return "not a complete JSON record"
    try:
        return platform.rows(record) or "the record holds no post"
    except (KeyError, TypeError, AttributeError, IndexError):
        return f"not a post in the file's format, {platform.name}"


def _cells(file: File, rows: list[Record], numbers: list[int]) -> pd.DataFrame:
    names = dict.fromkeys(name for shape in dict.fromkeys(map(tuple, rows)) for name in shape)
    limits.check(file.name, len(names), limits.COLUMNS, _TOO_WIDE)
    with file.parsing_as("JSON", orjson.JSONEncodeError):
        cells = {
            name: pd.array([v if type(v := row.get(name, "")) is str else as_text(v) for row in rows], "str")
            for name in names
        }
    return pd.DataFrame(cells, index=pd.Index(numbers, dtype="int64"))
