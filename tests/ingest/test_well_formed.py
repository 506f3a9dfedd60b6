"""Arrow reads what is well formed and `csv` the rest. A file must not depend on which one read it."""

import io
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stance_core.ingest.columns import POSTS
from stance_core.ingest.files import File
from stance_core.ingest.formats import delimited, well_formed
from stance_core.ingest.grid import UnevenError
from stance_core.ingest.table import Hints

GOOD = [
    "a",
    "é😷",
    "",
    " ",
    "NA",
    "007",
    "\\",
    "a\0" + "b" * 60,
    '"a{s}b"',
    '"a\nb"',
    '"a\r\nb\r"',
    '"a""b"',
    '""',
]
CELLS = st.sampled_from(GOOD * 6 + ['5" tall', '"open', '"a"b', '"a" ', "{s}", "\n", "\n\n"])
ROWS = st.tuples(CELLS, CELLS, st.sampled_from(["\n", "\n", "\r\n", "\r", "\n\n"]))


def read(path):
    (opener,) = delimited.tables(File(path.name, path), POSTS, Hints())
    batches = list(opener().batches())
    rows = [row for batch in batches for row in batch.cells.itertuples(name=None)]
    return rows, [row for batch in batches for row in batch.broken]


def three_lines_at_a_time(file):
    lines = io.StringIO(file.path.read_bytes().decode(), newline="").readlines()
    return (lines[start : start + 3] for start in range(0, len(lines), 3))


@settings(max_examples=150, suppress_health_check=list(HealthCheck))
@given(rows=st.lists(ROWS, max_size=12), separator=st.sampled_from(",;\t|"), has_last_end=st.booleans())
def test_both_readers_give_the_same_rows_and_faults(write, rows, separator, has_last_end):
    body = "".join(f"{first}{{s}}{second}{end}" for first, second, end in rows)
    content = "id{s}text\n" + (body if has_last_end else body.rstrip("\r\n"))
    path = write(content.replace("{s}", separator))
    with patch.object(File, "line_blocks", three_lines_at_a_time), patch.object(well_formed, "_CHUNK", 20):
        quick = read(path)
        with patch.object(well_formed, "chunks", side_effect=UnevenError):
            assert quick == read(path)


def test_arrow_reads_a_clean_file_to_its_end_and_stops_at_a_faulty_quote(write):
    clean = "A title\nid,text\n" + '1,"two\nlines, ""quoted"""\n' * 20_000
    chunks = list(well_formed.chunks(File("clean", write(clean)), ",", True, 2, 2))
    assert len(chunks) > 1
    assert [text for chunk in chunks for text in chunk[1].to_pylist()] == ['two\nlines, "quoted"'] * 20_000
    with pytest.raises(UnevenError):
        list(well_formed.chunks(File("faulty", write(clean + '2,"a"b\n')), ",", True, 2, 2))
