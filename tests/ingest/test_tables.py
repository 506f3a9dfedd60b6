"""Tables as people, Windows and spreadsheets save them."""

import bz2
import datetime
import gzip
import io
import zipfile

import pandas as pd
import pytest
import xlsxwriter

from stance_core.errors import InputError
from stance_core.ingest import read_posts
from stance_core.ingest.archives import zstd

CLEAN = pd.DataFrame(
    {
        "id": ["1245141398623596545", "1245141398623596546", "3"],
        "author": ["NA", "null", "zoë"],
        "created_at": ["2020-04-01T10:00:00Z", "2020-04-13T23:30:00Z", "2020-04-02T00:00:00Z"],
        "text": ['Masks, "obviously"; café', "two\nlines\rand a CR", " it’s fine"],
        "target": "masks",
        "stance": ["favor", "none", None],
    }
)
EXPECTED = CLEAN.assign(created_at=pd.to_datetime(CLEAN["created_at"]).dt.tz_convert(None))


def csv(frame=CLEAN, **options):
    return frame.to_csv(index=False, **{"lineterminator": "\r\n", **options})


def zipped(**members):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return packed.getvalue()


SAVED_AS = {
    "semicolons": csv(sep=";"),
    "sep line": "sep=;\r\n" + csv(sep=";"),
    "bars": csv(sep="|"),
    "Excel UTF-8": csv().encode("utf-8-sig"),
    "Excel Windows": csv().encode("cp1252"),
    "Excel Unicode text": csv(sep="\t").encode("utf-16"),
    "title and empty rows": "Export of 3 May, all posts\n\n,,,,,\n" + csv() + ",,,,,\n \n",
    "other names": csv(
        CLEAN.set_axis(["Tweet ID", " User", "DATE", "Full Text", "Target", "Stance"], axis=1).replace(
            {"favor": "Support ", "none": "None"}
        )
    ),
    "two files joined": csv(CLEAN[:1]) + csv(CLEAN[1:]),
    "JSON lines": CLEAN.to_json(orient="records", lines=True),
    "JSON array": CLEAN.to_json(orient="records", indent=2),
    "JSON in a wrapper": '{"posts": ' + CLEAN.to_json(orient="records") + "}",
    "JSON by column": CLEAN.to_json(),
    "Parquet": EXPECTED.to_parquet(),
    "gzip": gzip.compress(csv().encode()),
    "bzip2": bz2.compress(csv().encode()),
    "bzip2, level 1": bz2.compress(csv().encode(), 1),
    "zstd after a skippable frame": b"\x50\x2a\x4d\x18\x02\0\0\0ab" + zstd.compress(csv().encode()),
    "JSON in two lists": f'{{"train": {CLEAN[:2].to_json(orient="records")}, "test": '
    + CLEAN[2:].drop(columns="stance").to_json(orient="records")
    + "}",
    "JSON by row number": CLEAN.to_json(orient="index"),
    "JSON deep in a reply": '{"id": 7, "message": "ok", "result": {"tags": [{"a": 1}], "items": '
    + CLEAN.to_json(orient="records")
    + "}}",
    "JSON pages, one to a line": "".join(
        '{"message": "ok", "items": ' + part.to_json(orient="records") + "}\n"
        for part in (CLEAN[:2], CLEAN[:0], CLEAN[2:])
    ),
    "zstd": zstd.compress(csv().encode()),
    "zip of several": zipped(
        a=csv(CLEAN[:1]), README="About these files", b=gzip.compress(csv(CLEAN[1:]).encode())
    ),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_every_way_of_saving_gives_the_same_posts(write, form):
    pd.testing.assert_frame_equal(read_posts(write(SAVED_AS[form], "export")), EXPECTED)


def test_a_workbook_is_read_from_the_sheet_that_holds_posts(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "a.xlsx") as book:
        book.add_worksheet("About").write(0, 0, "Collected in May")
        sheet = book.add_worksheet("Data")
        sheet.write_row(2, 1, ["id", "date", "text"])
        sheet.write_row(3, 1, [12, None, "Open up"])
        sheet.write_datetime(
            3, 2, datetime.datetime(2020, 4, 3, 9, 30), book.add_format({"num_format": "d/m/yy h:mm"})
        )
    (post,) = read_posts(tmp_path / "a.xlsx").itertuples()
    assert (post.id, post.created_at, post.text) == ("12", pd.Timestamp("2020-04-03 09:30"), "Open up")


def test_an_accent_far_down_a_file_still_decides_its_encoding(write):
    file = write(("text\n" + "plain words\n" * 30_000 + "un café très fort\n").encode("cp1252"))
    assert read_posts(file)["text"].iloc[-1] == "un café très fort"


def test_a_tab_file_with_no_quoting_keeps_its_quotes_and_its_rows(write):
    file = write('ID\tTweet\tStance\n1\t"Stay home\tFAVOR\n2\tNo\tAGAINST\n3\tthey say"\tNONE\n')
    assert read_posts(file)["text"].tolist() == ['"Stay home', "No", 'they say"']


def test_a_quoted_tab_file_may_hold_tabs_and_newlines(write):
    assert read_posts(write('text\tstance\n"a\nb\tc"\tfavor\n'))["text"].tolist() == ["a\nb\tc"]


def test_one_column_of_text_is_not_cut_at_commas(write):
    assert read_posts(write("text\nyes, please\nno, thanks\n"))["text"].tolist() == [
        "yes, please",
        "no, thanks",
    ]


@pytest.mark.parametrize("last", ['3,"c"', "3,c"])
def test_an_unclosed_quote_costs_only_its_row(write, workspace, imported, last):
    report, posts, _ = imported(write(f'id,text\n0,"two\nlines"\n1,"open\n2,b\n{last}\n'))
    assert posts["text"].to_dict() == {"0": "two\nlines", "2": "b", "3": "c"}
    assert workspace.skipped_rows(report.id)[["row", "content"]].to_numpy().tolist() == [[3, '1,"open\n']]


def test_rows_keep_their_lines_and_numbers_all_through_a_long_file(write, workspace):
    rows = [f'{n},"one\ntwo\nthree {n}"' for n in range(20_000)]
    rows[15_000] = '15000,"open'
    (report,) = workspace.import_posts(write("\n".join(["id,text", *rows])))
    assert (report.added, workspace.skipped_rows(report.id)["row"].tolist()) == (19_999, [15_002])


def test_the_lines_of_a_post_that_a_file_ends_in_are_not_posts(write):
    assert read_posts(write('text,id\na,1\n"cut in\nits second line'))["text"].tolist() == ["a"]


def test_long_ids_beside_a_blank_stay_exact(write):
    ids = pd.array([1245141398623596545, None], "Int64")
    table = pd.DataFrame({"id": ids, "text": ["a", "b"]})
    for file in (table, write(csv(table)), write(table.to_parquet(), "p")):
        assert read_posts(file)["id"][0] == "1245141398623596545"


def test_sentiment140_has_no_header_and_its_sentiment_is_no_stance(write):
    file = write('"4","16","Sat May 02 22:39:12 PDT 2009","NO_QUERY","kit","Good night"\n')
    (post,) = read_posts(file).itertuples()
    assert (post.author, post.created_at) == ("kit", pd.Timestamp("2009-05-03 05:39:12"))
    assert pd.isna(post.stance)
    assert read_posts(file, columns={"stance": "sentiment"}, stances={4: "favor"})["stance"][0] == "favor"


def test_number_codes_are_asked_about(write):
    file = write("text,label\na,0\nb,1\nc,\n")
    with pytest.raises(InputError, match=r"holds 0, 1.*--stance 0=against"):
        read_posts(file)
    stances = read_posts(file, stances={"0": "none", "1": "against"})["stance"]
    assert stances.fillna("unlabelled").tolist() == ["none", "against", "unlabelled"]


def test_an_unknown_text_column_is_asked_about(write):
    file = write("id,when,msg\n1,x,hello\n", "tweets.csv")
    with pytest.raises(InputError) as raised:
        read_posts(file)
    assert (
        str(raised.value)
        == "tweets.csv: no text column. Found: id, when, msg. Name it with --column text=msg."
    )
    assert read_posts(file, columns={"text": "MSG"})["text"][0] == "hello"


def test_target_names_every_row_unless_the_file_holds_several(write):
    assert set(read_posts(write("text,target\na,Masks\nb,masks.\n"), "face masks")["target"]) == {
        "face masks"
    }
    with pytest.raises(InputError, match="several targets"):
        read_posts(write("text,target\na,masks\nb,schools\n"), "masks")


def test_ids_made_from_content_do_not_depend_on_order_and_keep_equal_rows_apart(write):
    one, other = (read_posts(write(f"text\n{rows}")) for rows in ("a\nb\na\n", "b\na\n"))
    assert one["id"].is_unique
    assert one["id"][:2].tolist() == other["id"][::-1].tolist()


def test_published_corpora_have_their_row_counts(corpora):
    counts = {
        "semeval2016/train_as_published.csv": 2914,
        "semeval2016/test.txt": 1249,
        "pstance/raw_test_trump.csv": 777,
        "sentiment140/sample.csv": 11352,
        "governors/New York.json": 793,
    }
    assert {name: len(read_posts(corpora / name)) for name in counts} == counts


def test_one_stray_byte_does_not_garble_a_utf8_file(write, workspace):
    file = write("text\ncafé\n".encode() + b"it\x92s\n")
    assert read_posts(file)["text"].tolist() == ["café", "it\ufffds"]
    assert "could not be decoded" in str(workspace.import_posts(file)[0])


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Маски не работают совсем", "cp1251"),
        ("マスクは必要だと思います", "cp932"),
        ("Son útiles, señor", "mac-roman"),
    ],
)
def test_other_encodings_are_recognised(write, text, encoding):
    assert read_posts(write(f"text\n{text}\n".encode(encoding)))["text"].tolist() == [text]


def test_a_mistyped_option_or_encoding_is_named(write):
    with pytest.raises(InputError, match='Did you mean "time_zone"'):
        read_posts(write("text\na\n"), timezone="UTC")
    with pytest.raises(InputError, match='No encoding "klingon"'):
        read_posts(write("text\na\n"), encoding="klingon")


def test_entities_are_decoded_once_and_tags_kept_unless_the_text_is_html(write):
    texts = {
        "R&amp;D &#39;x&#39; &amp;lt; a.org/?b&copy=1 &nosuch;": "R&D 'x' &lt; a.org/?b&copy=1 &nosuch;",
        "use <b> or <br>": "use <b> or <br>",
        "write &amp; inside <b>": "write &amp; inside <b>",
        'It&#39;s<br><a href="https://a.example">here</a>': "It's\nhere",
        "<p>One<br />two</p><p>1 &lt; 2</p>": "One\ntwo\n\n1 < 2",
    }
    assert read_posts(pd.DataFrame({"text": list(texts)}))["text"].tolist() == list(texts.values())


def test_cleaning_a_text_does_not_change_the_id_made_from_it(write):
    (post,) = read_posts(write("author,date,text\nkit,2020-04-01,R&amp;D\n")).itertuples()
    assert (post.id, post.text) == ("ea2ce4cdfd982f9f", "R&D")


def test_notices_are_not_posts_but_posts_about_them_are():
    notices = [
        "[ Removed by Reddit ]",
        "[deleted by user]",
        "[removed]",
        "[ Removed by Reddit on account of violating the [content policy](/help/contentpolicy). ]",
        "@kit's account has been withheld in Utopia in response to a legal demand. Learn more.",
        "RT @kit: This Tweet from @kit has been withheld in Utopia based on local law(s). Learn more.",
    ]
    posts = ["Why was it [removed]?", "Her account has been withheld in Utopia!", "[deleted] scenes [x]"]
    assert read_posts(pd.DataFrame({"text": notices + posts}))["text"].tolist() == posts


def test_every_row_that_lost_something_is_named(write, workspace):
    rows = [
        "1,7,2020-04-01,whole",
        "2,7,soon,unread date",
        "3,7,,no date",
        "4,1.29E+18,2020-04-01,rounded author",
        "1.29E+18,7,2020-04-01,rounded id",
        "6,7,2099-01-01,future",
        "7,7,1970-01-02,long ago",
    ]
    (report,) = workspace.import_posts(write("\n".join(["id,author_id,date,text", *rows])))
    named = workspace.skipped_rows(report.id)
    assert (report.added, report.skipped, sorted(named["row"])) == (7, {}, [3, 4, 5, 6, 7, 8])
    assert "could not be read" in named.set_index("row").loc[3, "reason"]


@pytest.mark.parametrize(
    ("content", "option"),
    [
        ('[{"said": "No toll, thanks", "tags": ["a"], "link": "https://a.example/a long", "n": 3}]', "said"),
        ('{"feed": {"items": [{"said": "No toll", "by": "a1"}, {"said": "Yes toll", "by": "a2"}]}}', "said"),
        ("a,b\n1,2020-04-01\n2,2020-04-02\n", "NAME"),
    ],
)
def test_only_a_column_that_fits_is_suggested(write, content, option):
    with pytest.raises(InputError, match=rf"--column text={option}\.$"):
        read_posts(write(content))


def test_columns_that_look_like_a_role_are_offered_and_not_taken(write, workspace):
    file = write("text,sent,user_joined,sender,verdict\na,2020-04-01,2010-01-01,kit,against\n")
    report = str(workspace.import_posts(file)[0])
    assert all(f"--column {it}." in report for it in ("created_at=sent", "author=sender", "stance=verdict"))


def test_a_posts_own_lists_are_not_taken_for_the_records(write):
    lines = [{"body": text, "comments": [{"id": 1, "body": "c", "author": "kit"}]} for text in "ab"]
    assert read_posts(write(lines))["text"].tolist() == ["a", "b"]
