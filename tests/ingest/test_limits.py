"""Any input gives rows or our own error, and input past a limit is refused."""

import gzip
import json
import zipfile
from contextlib import suppress

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stance_core.errors import InputError
from stance_core.ingest import limits, read_edges, read_posts
from stance_core.ingest.reading import READERS
from stance_core.ingest.staging import stage
from stance_core.ingest.table import Hints
from tests.support.oversized import TOO_LARGE, TOO_MUCH, ods, workbook, write_sparse, xls


@pytest.mark.parametrize("what", TOO_MUCH)
def test_too_much_is_refused(write, what):
    content, message = TOO_MUCH[what]
    with pytest.raises(InputError, match=message):
        read_posts(write(content()))


@pytest.mark.parametrize("what", TOO_LARGE)
def test_a_file_just_over_its_limit_is_refused_unread(tmp_path, what):
    start, megabytes = TOO_LARGE[what]
    write_sparse(file := tmp_path / "large", start, megabytes)
    with pytest.raises(InputError, match=f"over the limit of {megabytes - 1:,} MB"):
        read_edges(file)


DEEP = '{"text": "7", "more": ' + '{"a": ' * 990 + "1" + "}" * 991
WITHIN_LIMITS = {
    "xls": lambda: xls((1, 0)),
    "ods": lambda: ods("7"),
    "columns": lambda: "text" + "".join(f",c{n}" for n in range(1_999)) + "\n7" + ",a" * 1_999,
    "nesting in an array": lambda: f"[{DEEP}]",
    "nesting in lines": lambda: f"{DEEP}\n{DEEP}\n",
    "nested lists": lambda: '{"text": "7", "more": ' + "[" * 990 + "]" * 990 + "}",
}


@pytest.mark.parametrize("what", WITHIN_LIMITS)
def test_what_is_within_the_limits_is_read(write, what):
    assert set(read_posts(write(WITHIN_LIMITS[what]()))["text"]) == {"7"}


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
    xls((1, 0)),
    ods("a"),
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
