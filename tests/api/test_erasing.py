"""Erasing an author leaves none of their words, and exports name no account."""

import multiprocessing
import os
import re
import signal

import pandas as pd
import pytest

from stance_core import Workspace
from stance_core.errors import InputError
from stance_core.store import extras, folder
from stance_core.store.pseudonyms import masked
from tests.support.tables import on_disk, stored, table

WORDS = "qzxv is what I really think of the toll"
LONG = 1234280261883486209
OTHER = table("author text", "lee|hello")


@pytest.mark.parametrize(
    "files",
    [
        [table("user_id username text", "11|Kit|hi"), table("author text", f"kit|{WORDS}")],
        [table("author text", "Kit|hi", f"KIT|{WORDS}")],
        [table("author text", f"mo|RT @Kit: {WORDS}")],
        [table("author text retweeted_user", f"mo|{WORDS}|kit")],
        [table("author text", f"kit|{WORDS}"), table("author text context", f"lee|hello|“{WORDS}”")],
        [table("author text quoted_user quoted_text", f"lee|hello|kit|{WORDS}")],
        [
            table("id author text", "1|kit|hi"),
            table("id author text", f"2|kit|{WORDS}"),
            table("id text", f"2|{WORDS} "),
        ],
        [table("author text quoted_text", "kit|qzxv &amp; more|", "lee|hello|qzxv &amp; more")],
        [table("author text", f"mo|so true RT @Kit: {WORDS}")],
        [
            table("id author text", f"{LONG}|7001|hi", f"2|7001|{WORDS}"),
            table("id author text", f"{LONG}|kit|hi"),
        ],
    ],
    ids=[
        "id and handle",
        "letter case",
        "retweeted",
        "reposted",
        "quoted",
        "only quoted",
        "in two files",
        "short quotation",
        "retweeted with a comment",
        "joined by a post",
    ],
)
def test_none_of_their_words_stay(workspace, files):
    workspace.import_posts(*files, OTHER)
    assert on_disk(workspace, "qzxv")
    workspace.remove_author("@kit")
    assert on_disk(workspace, "qzxv") == []
    assert {text for (text,) in stored(workspace, "SELECT text FROM posts")} == {"hello"}


def test_other_peoples_rows_and_columns_stay(workspace):
    (report,) = workspace.import_posts(
        table("author text region", "a1|one|north", "a1||north", "a12||south", "b|two|a1x")
    )
    workspace.remove_author("a1")
    assert workspace.skipped_rows(report.id)["content"].tolist() == ["a12 |  | south"]
    assert stored(workspace, "SELECT extra->>'region' FROM posts") == [["a1x"]]


def test_what_they_only_retweeted_and_links_that_hold_their_name_stay_in_other_posts(workspace):
    rows = f"news|RT @gov: {WORDS}||", f"lee|hello|{WORDS}|https://bbc.co.uk/news/uk-1"
    workspace.import_posts(table("author text quoted_text url", *rows))
    assert workspace.remove_author("news").quotations == 0


def test_another_id_with_the_same_handle_is_another_person(workspace):
    columns = "user_id username text"
    workspace.import_posts(table(columns, "7001|Sam|one", "7002|Sam|two", "7003|Ann|three"))
    for author in ("7001", "7003"):
        workspace.remove_author(author)
    workspace.import_posts(table(columns, "7002|Sam|four", "7004|Ann|five"))
    assert stored(workspace, "SELECT text FROM posts") == [["five"], ["four"], ["two"]]


def test_an_erased_author_does_not_return_by_an_export_a_retweet_or_a_handle_learned_later(
    workspace, tmp_path
):
    workspace.import_posts(table("author text", f"7001|{WORDS}", f"ann|{WORDS} too"), OTHER)
    workspace.export_posts(tmp_path / "out.csv")
    workspace.remove_author("7001")
    workspace.import_authors(table("user_id username party", "7001|ann|Green"))
    workspace.import_posts(tmp_path / "out.csv")
    workspace.import_posts(
        table("text", f"RT @ann: {WORDS}", "hi"), table("author text", f"Ann|{WORDS}!", "mo|ho")
    )
    assert stored(workspace, "SELECT text FROM posts") == [["hello"], ["hi"], ["ho"]]


def test_a_dry_run_says_what_would_go_and_erases_nothing(workspace):
    workspace.import_posts(table("author text stance", "kit|Hello @lee|favor"), target="t")
    before = workspace.contents()
    assert workspace.remove_author("kit", dry_run=True).listed == "1 post, 1 label, 1 edge"
    assert workspace.contents() == before


def erase_and_die(path):
    folder.rewrite = lambda store: os.kill(os.getpid(), signal.SIGKILL)
    Workspace(path).remove_author("kit")


def test_an_erasure_that_was_killed_is_finished_on_opening(workspace):
    workspace.import_posts(table("author text", f"kit|{WORDS}"), OTHER)
    process = multiprocessing.get_context("fork").Process(target=erase_and_die, args=[workspace.path])
    process.start()
    process.join()
    assert process.exitcode == -signal.SIGKILL and on_disk(workspace, "qzxv")
    assert Workspace(workspace.path).remove_author("kit").listed == ""
    assert on_disk(workspace, "qzxv") == []


def test_an_erased_author_stays_out_under_any_name_until_readmitted(workspace):
    file = table("user_id username text", f"7701|kitfinch|{WORDS}", "12|lee|hello @KitFinch")
    workspace.import_posts(file)
    workspace.remove_author("7701")
    (again,) = workspace.import_posts(file, target="t")
    workspace.import_posts(table("author text", f"KITFINCH|{WORDS} again", "lee|bye"))
    workspace.import_edges(table("source target", "7701|12", "12|13"))
    assert (again.added, again.erased, "erased" in str(again)) == (0, 1, True)
    assert (workspace.contents()["posts"], workspace.contents()["edges"]) == (2, 1)
    assert on_disk(workspace, "qzxv") == on_disk(workspace, "kitfinch") == []

    workspace.readmit_author("@kitfinch")
    assert workspace.import_posts(file)[0].added == 1
    with pytest.raises(InputError, match="No erased author"):
        workspace.readmit_author("7701")


NAMED = table(
    "id author date text stance reply_to_user display_name region",
    "at://did:plc:kitfinch/app.bsky.feed.post/3ka|did:plc:kitfinch|2020-04-01 10:00|"
    "Ask @odo.bsky.social|favor||Kit Finch|north",
    "2|leewren|2020-04-01 11:00|RT @mopell: see https://twitter.com/odolark/status/5 and @Leewren|"
    "against|nedcrow|Lee Wren|south",
)


@pytest.mark.parametrize("ending", ["csv", "jsonl"])
def test_a_default_export_names_no_account_and_imports_again(workspace, tmp_path, ending):
    posts, labels = tmp_path / f"posts.{ending}", tmp_path / f"labels.{ending}"
    workspace.import_posts(NAMED, target="t")
    workspace.export_posts(posts)
    workspace.export_labels(labels)
    written = (posts.read_text("utf-8") + labels.read_text("utf-8")).lower()
    assert [name for name in ("finch", "odo", "wren", "mopell", "nedcrow") if name in written] == []
    assert "north" in written

    before = workspace.contents()
    assert workspace.import_posts(posts)[0].added == workspace.import_labels(labels)[0].added == 0
    assert workspace.contents() == before
    assert stored(workspace, "SELECT text FROM posts") == [[text] for text in NAMED["text"]]
    other = Workspace(tmp_path / "other")
    other.import_posts(posts)
    assert other.import_labels(labels)[0].skipped == {}
    assert (other.contents()["posts"], other.contents()["labels"]) == (2, 2)
    assert ["anon"] not in stored(other, "SELECT target FROM edges")


def test_a_mention_has_the_pseudonym_of_its_author_and_imported_columns_are_exported(workspace, tmp_path):
    workspace.import_posts(table("user_id username text id_str id", "11|kit|Hi @LEE|1|a", "12|lee|Hi|2|b"))
    workspace.import_authors(table("user_id party", "11|Green"))
    workspace.export_posts(tmp_path / "out.csv")
    rows = pd.read_csv(tmp_path / "out.csv", dtype="str")
    assert rows["text"][0] == f"Hi @{rows['author'][1]}"
    assert list(rows.columns[10:]) == ["community", "author's party", "id (imported)", "username"]
    assert rows["author's party"][0] == "Green"


def test_a_timeline_file_hides_groups_that_are_accounts_but_not_a_region_with_one_author(workspace):
    workspace.import_posts(NAMED.assign(to_user="nedcrow", in_reply_to_name="@nedcrow"), target="t")
    for split in ("reply_to_user", "to_user", "in_reply_to_name", "display_name", "region"):
        if split in workspace.services.opinions.timeline_splits():
            written = workspace.services.reports.timeline_csv("t", split=split).decode()
            assert "nedcrow" not in written and "Finch" not in written
    assert "north" in written


def test_columns_that_name_people_are_told_from_ordinary_ones(workspace):
    people = [
        "Name (click to view profile)",
        "replying_to",
        "rt_from",
        "mentions_list",
        "creator",
        "channelTitle",
    ]
    ordinary = {"verified_user": "True", "n_mentions": "2", "geo": '{"lat": 1}', "user_location": "Queens"}
    states = [f"State{letter}" for letter in "abcdefghijklmnopqrstuvwxy"]
    posts = pd.DataFrame({"author": [f"u{n}" for n in range(25)], "text": "hi", "state": states})
    workspace.import_posts(posts.assign(**ordinary, **dict.fromkeys(people, "pell")))
    store = workspace.services.store
    assert store.fetch(extras.identifying) == set(people) & set(store.fetch(extras.columns)) != set()
    texts = ["@gus.smith @hal-jones, joe@example.org instagram.com/dora facebook.com/profile.php?id=1000123"]
    assert not re.search("gus|smith|jones|joe|dora|1000123", masked(store, texts)[0])


def test_an_exported_graph_imports_again_as_the_same_edges(workspace, tmp_path):
    workspace.import_edges(table("source target", "kit|Lee", "Lee|mo"))
    workspace.export_graph(tmp_path / "graph.graphml")
    assert workspace.import_edges(tmp_path / "graph.graphml")[0].added == 0
