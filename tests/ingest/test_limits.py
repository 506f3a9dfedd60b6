"""Any input gives rows or our own error, and input past a limit is refused."""

import gzip
import io
import json
import zipfile
from contextlib import suppress

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import xlsxwriter
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stance_core.errors import InputError
from stance_core.ingest import limits, read_edges, read_posts
from stance_core.ingest.reading import READERS
from stance_core.ingest.staging import stage
from stance_core.ingest.table import Hints


def workbook(*cells):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        for cell in cells:
            sheet.write(*cell)
    return content.getvalue()


def repeated_cell():
    text = "a" * 32_000
    return workbook(*((row, 0, text) for row in range(34_000)))


def repeated_value():
    content, text = io.BytesIO(), pa.DictionaryArray.from_arrays([0] * 100_000, ["a" * 90_000])
    pq.write_table(pa.table({"text": text}), content, store_schema=False)
    return content.getvalue()


TOO_MUCH = {
    "unpacked size": (lambda: gzip.compress(bytes(limits.UNPACK_ALLOWANCE + 1), 1), "unpacks to more"),
    "archives in archives": (
        lambda: gzip.compress(gzip.compress(gzip.compress(gzip.compress(b"a")))),
        "nested",
    ),
    "line": (lambda: b"text\n" + b"a" * 2 * limits.LINE_BYTES, "line is over"),
    "JSON record": (lambda: b'[{"text": "' + b"a" * 3 * limits.LINE_BYTES, "over the limit"),
    "nested arrays": (lambda: b"[" * 100_000, "nested"),
    "nested objects": (lambda: b'{"text": "a"}\n' + b'{"a":' * 100_000, "nested"),
    "nested XML": (lambda: b"<graphml>" + b"<a>" * 100_000, "nested"),
    "XML entities": (lambda: b'<!DOCTYPE a [<!ENTITY b "c">]><graphml/>', "entity"),
    "columns": (lambda: b"text" + b",a" * 100_000, "columns"),
    "sheet": (lambda: workbook((0, 0, "text"), (1_000_000, 16_000, "a")), "spans over"),
    "one cell many times": (repeated_cell, "MB of text"),
    "one value many times": (repeated_value, "unpacks to over"),
    "targets": (lambda: "text,target\n" + "".join(f"a,{n}\n" for n in range(600)), "500 targets"),
    "cut archive": (lambda: gzip.compress(b"text\nhello\n")[:-9], "cannot be unpacked"),
}


@pytest.mark.parametrize("what", TOO_MUCH)
def test_too_much_is_refused(write, what):
    content, message = TOO_MUCH[what]
    with pytest.raises(InputError, match=message):
        read_posts(write(content()))


def test_a_file_over_the_limit_is_refused_unread(write, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    with pytest.raises(InputError, match="over the limit"):
        read_edges(write("source,target\n1,2\n"))


def test_an_overlong_post_is_skipped_with_its_reason(workspace):
    (report,) = workspace.import_posts(pd.DataFrame({"text": ["a", "b" * (limits.POST_CHARACTERS + 1)]}))
    assert report.skipped == {"over the limit of 100,000 characters": 1}


def test_a_name_in_an_archive_cannot_choose_where_it_is_written(tmp_path, workspace):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("../../../escaped.csv", "text\nhello\n")
    assert workspace.import_posts(tmp_path / "a.zip")[0].added == 1
    assert not list(tmp_path.rglob("escaped.csv"))


NAMES = st.sampled_from(
    """id text author date created_at time timezone target stance source weight relation type title mentions
    retweeted_user_id parent_id id_str user data includes uri record created_utc body tweet rest_id legacy
    """.split()  # noqa: SIM905
)
CELLS = st.text(max_size=6) | st.sampled_from(
    [
        "",
        "favor",
        "1",
        "1.2E+18",
        "2020-04-01",
        "13/4/20 9:00 PM",
        "0001-01-01T00:00:00Z",
        "RT @a: @b",
        '"',
        "٣/٤/٢٠",
    ]
)
TABLES = st.builds(
    lambda header, rows, separator: "\n".join(map(separator.join, [header, *rows])).encode(),
    st.lists(NAMES, min_size=1, max_size=9),
    st.lists(st.lists(CELLS, max_size=9), max_size=5),
    st.sampled_from(",;\t "),
)
VALUES = st.recursive(
    CELLS | st.none() | st.integers() | st.floats() | st.booleans(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(NAMES, inner, max_size=4),
    max_leaves=6,
)
RECORDS = st.lists(st.dictionaries(NAMES, VALUES, max_size=9), max_size=3).map(
    lambda records: "\n".join(map(json.dumps, records)).encode()
)
WHOLE = [
    pd.DataFrame({"text": ["a", "b"]}).to_parquet(),
    workbook((0, 0, "text"), (1, 0, "a")),
    gzip.compress(b"text\na\n", mtime=0),
    b'<graphml><graph><edge source="a" target="b"/></graph></graphml>',
]
DAMAGED = st.builds(
    lambda whole, at, noise: (
        whole[: int(at * len(whole))] + noise + whole[int(at * len(whole)) + len(noise) :]
    ),
    st.sampled_from(WHOLE),
    st.floats(0, 1),
    st.binary(min_size=1, max_size=4),
)


@settings(max_examples=60, suppress_health_check=list(HealthCheck))
@given(content=TABLES | RECORDS | DAMAGED | st.binary())
def test_any_input_gives_rows_or_our_own_error(write, tmp_path, content):
    for kind in READERS:
        with suppress(InputError):
            assert stage(write(content), kind, Hints(), tmp_path).rows > 0
