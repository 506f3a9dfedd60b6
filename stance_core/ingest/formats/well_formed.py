"""Delimited text through Arrow's CSV reader, for as long as its rows are even and its quotes pair up.

Arrow is several times faster than `csv`, but it cannot say which row is at fault and it accepts quotes
that `csv` refuses. So it gets only text on which the two agree, and `delimited.py` reads the rest.
"""

import csv
import re
from collections.abc import Iterator
from itertools import islice

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from stance_core.ingest.files import File
from stance_core.ingest.grid import UnevenError

_CHUNK = 6 << 20  # characters


def chunks(file: File, separator: str, quoted: bool, above: int, width: int) -> Iterator[pa.Table]:
    """The rows after the first `above`. Raises `UnevenError` at the first chunk that holds a faulty one."""
    ends = rf"{re.escape(separator)}\r\n"
    grammar = rf'^(?:(?:"(?:[^"]|"")*"|[^"{ends}][^{ends}]*)?(?:[{ends}]|$))*$'
    names = list(map(str, range(width)))
    parsing = pyarrow.csv.ParseOptions(
        delimiter=separator, quote_char=quoted and '"', newlines_in_values=True, ignore_empty_lines=False
    )
    as_text = pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string()))
    for text in _whole_rows(file, separator, quoted, above):
        if quoted and '"' in text and not pc.match_substring_regex(text, grammar).as_py():
            raise UnevenError
        content = text.encode()
        reading = pyarrow.csv.ReadOptions(column_names=names, block_size=len(content) + 1, use_threads=False)
        try:
            yield pyarrow.csv.read_csv(pa.py_buffer(content), reading, parsing, as_text)
        except pa.ArrowInvalid as error:
            raise UnevenError from error


def _whole_rows(file: File, separator: str, quoted: bool, above: int) -> Iterator[str]:
    """Pieces that end outside quotes. The first is short, for a quick preview."""
    blocks = file.line_blocks()
    top = iter(next(blocks, []))
    rows = csv.reader(top, delimiter=separator, quotechar='"' if quoted else None, strict=True)
    try:
        skipped = len(list(islice(rows, above)))
    except csv.Error as error:
        raise UnevenError from error
    lines = list(top)
    if skipped < above or not lines:
        raise UnevenError
    while lines:
        text, rest = "".join(lines), []
        quotes = text.count('"') if quoted else 0
        while quotes % 2:
            rest.append(lines.pop())
            quotes -= rest[-1].count('"')
        if not lines:
            raise UnevenError
        yield text[: len(text) - sum(map(len, rest))]
        lines, size = rest[::-1], 0
        while size < _CHUNK and (block := next(blocks, None)):
            lines += block
            size += sum(map(len, block))
