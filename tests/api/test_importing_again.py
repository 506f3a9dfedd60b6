"""A row belongs to every import that holds it, and counts once."""

import json

import pandas as pd
import pytest

from stance_core.errors import InputError
from tests.support.tables import on_disk, stored, table

LONG = 1234280261883486209
SHEET = "author date text stance"


def named(name, columns, *rows):
    frame = table(columns, *rows)
    frame.attrs["name"] = name
    return frame


def labels(workspace):
    return stored(workspace, "SELECT text, stance FROM agreed_labels JOIN posts ON id = post_id")


@pytest.mark.parametrize("rounded_first", [False, True])
def test_ids_that_a_spreadsheet_rounded_add_no_post_and_lose_no_id(workspace, rounded_first):
    rows = [f"{LONG + n}|kit|2020-04-01 10:00:{n}0|Stay home https://t.co/{n}" for n in range(3)]
    whole = table("id author date text", *rows)
    rounded = whole.assign(id="1.23428E+18", date="2020-04-01 10:00")
    first, second = (rounded, whole) if rounded_first else (whole, rounded)
    assert [report.added for report in workspace.import_posts(first, second)] == [3, 0]
    assert stored(workspace, "SELECT id FROM posts") == [[str(LONG + n)] for n in range(3)]


def test_the_same_file_under_other_options_adds_no_post_and_no_edge(workspace):
    file = table("author date text", "kit|2020-04-01 10:00|Hello @lee", "kit|2020-04-01 11:00|Hello @lee")
    workspace.import_posts(file)
    (again,) = workspace.import_posts(file, target="t", time_zone="Asia/Tokyo")
    assert (again.added, again.edges, workspace.counts("t")["posts"]) == (0, 0, 2)
    assert stored(workspace, "FROM edges") == [["kit", "lee", "mentions", 2]]
    assert "--replace 1" in str(again)


@pytest.mark.parametrize("later", ["2020-04-01 10:00", "2020-04-01"])
def test_a_sheet_that_grew_and_is_read_in_another_zone_or_by_day_adds_only_its_new_rows(workspace, later):
    rows = pd.DataFrame({"author": "kit", "date": "2020-04-01 10:00", "text": ["one", "two", "three"]})
    workspace.import_posts(rows[:2], time_zone="America/New_York")
    assert workspace.import_posts(rows.assign(date=later))[0].added == 1


def test_two_posts_with_one_id_author_and_day_stay_two(workspace):
    rows = "1|ann|2020-01-01|I am for the toll|favor", "1|ann|2020-01-01|I am not for the toll|against"
    for name, part in (("a.csv", rows[:1]), ("b.csv", rows[1:]), ("c.csv", rows)):
        workspace.import_posts(named(name, f"id {SHEET}", *part), target="t")
    assert (workspace.contents()["posts"], workspace.contents()["labels"]) == (2, 2)


def test_importing_an_earlier_version_again_brings_its_labels_back(workspace):
    for stance in ("favor", "against", "favor"):
        workspace.import_posts(table("id text stance", f"1|a|{stance}"), target="t")
    assert labels(workspace) == [["a", "favor"]]


def test_edges_count_once_however_they_were_saved(workspace, tmp_path):
    (tmp_path / "a.csv").write_bytes(b"source,target\n1,2\n2,3\n")
    (tmp_path / "b.csv").write_bytes(b"\xef\xbb\xbfsource,target\r\n1,2\r\n2,3\r\n")
    first, second = workspace.import_edges(tmp_path / "a.csv", tmp_path / "b.csv")
    (third,) = workspace.import_edges(tmp_path / "a.csv", relation="follows")
    assert (first.added, second.added, third.added, workspace.contents()["edges"]) == (2, 0, 0, 2)
    assert str(workspace.remove_import(first.id)) == "Nothing was lost."
    assert workspace.coverage()["edges"].tolist() == [2]


def test_a_whole_plain_text_takes_the_place_of_a_cut_one_until_its_file_goes(workspace):
    whole = "Tolls & fees will empty the shops, so I am firmly against them."
    workspace.import_posts(table("id author text", "x9001|x7001|Tolls & fees will empty the shops, so I a…"))
    (report,) = workspace.import_posts(table("id author text", f"9001|7001|{whole}"))
    assert stored(workspace, "SELECT text FROM posts") == [[whole]]
    workspace.remove_import(report.id)
    assert stored(workspace, "SELECT text FROM posts")[0][0].endswith("…")


@pytest.mark.parametrize(
    ("columns", "before", "after"),
    [
        (SHEET, "kit|2020-04-01|Masks work well|", "kit|2020-04-02|Masks work well|"),
        (SHEET, "kit|2020-04-01|Masks wrok well|", "kit|2020-04-01|Masks work well|"),
        ("text stance", "Masks wrok well|", "Masks work well|"),
        (f"id {SHEET}", "1|kit|2020-04-01|Masks wrok|", "1|kit|2020-04-01|Masks work well|"),
        ("id text stance", "1|Masks wrok well|", "1|Masks work well|"),
        ("id text stance", "1|I say masks work|", "1|Masks work well|"),
        ("id text stance", "1|Masks work well|", "2|Masks work well|"),
    ],
)
def test_a_corrected_file_replaces_its_rows_and_keeps_the_labels_given_in_the_app(
    workspace, columns, before, after
):
    (first,) = workspace.import_posts(table(columns, before), target="t")
    workspace.label("t", stored(workspace, "SELECT id FROM posts")[0][0], "favor")
    (second,) = workspace.import_posts(table(columns, after), replace=first.id)
    assert labels(workspace) == [["Masks work well", "favor"]]
    assert (workspace.counts("t")["posts"], workspace.imports()["id"].tolist()) == (1, [second.id])


def test_replacing_does_not_carry_a_label_to_another_post_that_took_its_row_number(workspace):
    (first,) = workspace.import_posts(table("id text", "1|Masks work well"), target="t")
    workspace.label("t", "1", "favor")
    workspace.import_posts(table("id text", "1|Open the schools now", "2|Masks work well"), replace=first.id)
    assert labels(workspace) == [["Masks work well", "favor"]]
    assert stored(workspace, "SELECT id, text FROM posts") == [
        ["1", "Open the schools now"],
        ["2", "Masks work well"],
    ]


def test_a_corrected_label_does_not_disagree_with_itself_and_the_report_offers_to_replace(workspace):
    workspace.import_posts(named("a.csv", "id text stance", "1|a|favor", "2|b|favor"), target="t")
    corrected = named("a.csv", "id text stance", "1|a|against", "2|b|favor")
    (report,) = workspace.import_posts(corrected, target="t")
    assert labels(workspace) == [["a", "against"], ["b", "favor"]]
    assert (report.resembles, report.changes) == (1, "1 row changed")
    workspace.import_posts(corrected, target="t", replace=1)
    assert workspace.imports()["id"].tolist() == [2]


def test_replacing_after_the_corrected_file_is_in_beside_the_old_keeps_the_labels(workspace):
    workspace.import_posts(table(SHEET, "kit|2020-04-01|Masks work|"), target="t")
    workspace.label("t", stored(workspace, "SELECT id FROM posts")[0][0], "favor")
    for replace in (None, 1):
        workspace.import_posts(table(SHEET, "kit|2020-04-02|Masks work|"), target="t", replace=replace)
    assert (labels(workspace), workspace.contents()["posts"]) == ([["Masks work", "favor"]], 1)


def test_a_failed_replacement_loses_nothing(workspace):
    (first,) = workspace.import_posts(table("text", "a"))
    for verb, file in (
        (workspace.import_posts, table("text", " ")),
        (workspace.import_edges, table("source target", "a|b")),
    ):
        with pytest.raises(InputError):
            verb(file, replace=first.id)
    assert workspace.contents()["posts"] == 1


def test_labels_and_events_go_with_the_last_import_that_holds_them(workspace):
    workspace.import_posts(table("id text", "1|a", "2|b", "3|c"), target="t")
    rows = ["1|favor|kit", "2|against|kit", "3|none|kit"]
    few, more = workspace.import_labels(*(table("id stance coder", *rows[:n]) for n in (2, 3)), target="t")
    days = [f"2020-04-0{n}|Event {n}" for n in (1, 2, 3)]
    early, late = workspace.import_events(*(table("date title", *days[:n]) for n in (2, 3)))
    for report in (few, early):
        workspace.remove_import(report.id)
    assert (workspace.contents()["labels"], len(workspace.events()), more.added) == (3, 3, 1)
    assert str(workspace.remove_import(late.id)) == "Removed 3 events."


def test_a_file_of_labels_imports_again_once_its_posts_are_back(workspace):
    posts, file = table("id text", "1|a"), table("id stance", "1|favor")
    (first,) = workspace.import_posts(posts)
    workspace.import_labels(file, target="t")
    workspace.remove_import(first.id)
    workspace.import_posts(posts)
    assert workspace.import_labels(file, target="t")[0].added == 1


def test_real_posts_do_not_join_the_demo(workspace):
    workspace.import_posts(table("author text", "demo_otter|Invented"), synthetic=True)
    with pytest.raises(InputError, match="new workspace"):
        workspace.import_posts(table("author text", "kit|Real"))
    assert workspace.import_posts(table("author text", "demo_otter|Also invented"))[0].added == 1


def test_the_first_import_sets_the_time_zone_and_a_command_changes_it(workspace, stance):
    file = table("date text stance", "2020-04-01 23:00|a|favor")
    workspace.import_posts(file, target="t", time_zone="america/new_york")
    assert str(workspace.timeline("t")["date"][0].date()) == "2020-04-01"
    assert "Time zone: America/New_York." in stance("timeline", "--target", "t").stderr
    assert stance("time-zone", "UTC").stdout == "UTC\n"
    assert str(workspace.timeline("t")["date"][0].date()) == "2020-04-02"


def test_how_labels_were_drawn_is_declared_kept_by_a_correction_and_changed(workspace):
    (first,) = workspace.import_posts(table("text stance", "a|favor"), target="t", sample="by-class")
    (second,) = workspace.import_posts(table("text stance", "a|against"), replace=first.id)
    assert workspace.imports()["sample"].tolist() == ["by-class"]
    workspace.set_sample(second.id, "random")
    assert workspace.imports()["sample"].tolist() == ["random"]
    with pytest.raises(InputError, match="by-class"):
        workspace.set_sample(second.id, "balanced")


def test_new_york_as_a_spreadsheet_saves_it_adds_nothing(workspace, corpora):
    rows = pd.read_csv(corpora / "new_york" / "lockdown.csv", dtype="str")
    workspace.import_posts(rows)
    saved = rows.assign(
        id=rows["id"].astype(float).map("{:.5E}".format), created_at=rows["created_at"].str[:16]
    )
    (report,) = workspace.import_posts(saved)
    assert (report.added, report.edges, report.resembles) == (0, 0, None)


def test_a_post_that_a_later_file_says_was_deleted_is_erased(workspace, tmp_path):
    def event(operation, rkey, text=""):
        commit = {"operation": operation, "collection": "app.bsky.feed.post", "rkey": rkey}
        commit |= {"record": {"text": text, "createdAt": "2025-03-01T10:00:00Z"}} if text else {}
        return json.dumps(
            {"did": "did:plc:kit", "time_us": 1740823200000000, "kind": "commit", "commit": commit}
        )

    (tmp_path / "1.jsonl").write_text(event("create", "3ka", "qzxv"))
    (tmp_path / "2.jsonl").write_text(f"{event('delete', '3ka')}\n{event('create', '3kb', 'hello')}")
    workspace.import_posts(tmp_path / "1.jsonl")
    assert on_disk(workspace, "qzxv")
    assert "deleted them: 1" in str(workspace.import_posts(tmp_path / "2.jsonl")[0])
    workspace.import_posts(tmp_path / "1.jsonl", target="t")
    assert (on_disk(workspace, "qzxv"), workspace.contents()["posts"]) == ([], 1)
