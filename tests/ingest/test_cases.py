"""Invented files in the shape of real exports, each of which was once misread or refused."""

from pathlib import Path

import pytest

from stance_core.errors import InputError
from stance_core.ingest import read_edges, read_posts

CASES = Path(__file__).with_name("cases")


def times(posts):
    return posts["created_at"].astype("str").tolist()


def test_an_x_archives_long_post_is_whole():
    (text,) = read_posts(CASES / "x-archive-long-post-in-note-tweet.zip")["text"]
    assert (len(text), text[-24:]) == (330, "firmly against the toll.")


def test_rtweet(imported):
    _, posts, edges = imported(CASES / "rtweet-cut-retweet-and-x-ids.csv", target="toll")
    assert posts.loc["x9001", "text"].endswith("firmly against it.")
    assert posts.loc["x9002", "text"] == "Ask @pell_marsh & @tam_reed about the toll"
    assert edges == {"x7001 retweets x7002", "x7002 mentions x7001", "x7002 mentions x7003"}


def test_plain_ids_reach_rtweets_posts_and_authors(workspace):
    workspace.import_posts(CASES / "rtweet-cut-retweet-and-x-ids.csv", target="toll")
    assert workspace.import_labels(CASES / "rtweet-labels-with-plain-ids.csv", target="toll")[0].added == 2
    assert "3 of the posts' 3" in str(workspace.import_edges(CASES / "rtweet-follows-with-plain-ids.csv")[0])


def test_gml_is_not_read_as_a_list_of_edges():
    with pytest.raises(InputError, match="GML graph is not read"):
        read_edges(CASES / "gml-graph-read-as-edge-list.gml")


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("label-studio-own-date-loses-to-annotation-time.csv", ["2020-04-01 10:00:00"]),
        ("bluesky-future-createdat.jsonl", ["2025-03-01 10:00:00"] * 3),
        ("twitwi-x-timestamp-utc.csv", ["2023-04-30 10:00:00"]),
        ("dotted-times.csv", ["2015-02-24 11:35:00", "2015-02-03 09:05:00"]),
    ],
)
def test_dates(name, expected):
    assert times(read_posts(CASES / name)) == expected


def test_a_windows_zone_name_is_asked_about():
    file = CASES / "twint-windows-zone-name.csv"
    with pytest.raises(InputError, match=r'"Turkey Standard Time".*--time-zone'):
        read_posts(file)
    assert times(read_posts(file, time_zone="Europe/Istanbul")) == ["2012-09-08 22:30:00"]


def test_mastodon(imported):
    _, posts, edges = imported(CASES / "mastodon-html-reply-boost.json")
    assert posts["text"].tolist() == ["I don't want the toll", "@pell nor do I", "I don't want the toll"]
    assert edges == {"72 replies 71", "72 mentions 71", "73 retweets 71"}


def test_a_mention_by_handle_and_by_id_is_one_edge(imported):
    imported(CASES / "twarc-csv-entities-and-mentions.csv")
    _, posts, edges = imported(CASES / "twarc-same-post-as-the-csv.jsonl")
    assert posts["text"].tolist() == ["Buses & ferries first says @odo_finch"]
    assert edges == {"7001 mentions 7002"}


def test_ids_that_excel_filled_with_zeros_get_a_warning(imported):
    report = str(imported(CASES / "excel-zero-filled-ids.csv")[0])
    assert "Kept 2, but an id has 15 digits and then zeros" in report
    assert report.count("15 digits") == 1


def test_twitwis_edges_go_to_ids(imported):
    assert imported(CASES / "twitwi-x-timestamp-utc.csv")[2] == {"7001 replies 7002", "7001 mentions 7002"}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("exportcomments-profile-id.xlsx", [["7001", "Scrap the toll"]]),
        ("twscrape-rawcontent.jsonl", [["7001", "Scrap the toll"], ["7001", "Still no toll, please"]]),
        ("zeeschuimer-tiktok.ndjson", [["71", "No toll"], ["71", "Yes toll"]]),
        ("bluesky-tap-events.json", [["did:plc:pell", "No toll"]]),
        ("telegram-result.json", [["user71", "Scrap the toll"], ["user72", "I say keep it"]]),
    ],
)
def test_authors_and_texts(name, expected):
    posts = read_posts(CASES / name)
    assert posts[["author", "text"]].to_numpy().tolist() == expected
    assert posts["created_at"].notna().all()


def test_a_telegram_chat_has_its_reply_and_is_never_one_post(imported):
    assert imported(CASES / "telegram-result.json")[2] == {"user72 replies user71"}
    with pytest.raises(InputError, match='no column "messages"'):
        read_posts(CASES / "telegram-result.json", columns={"text": "messages"})


def test_policy_levels_are_not_events(workspace):
    with pytest.raises(InputError, match=r"daily policy levels.*stance import levels"):
        workspace.import_events(CASES / "oxcgrt-daily-policy-levels.csv")


def test_a_decimal_comma_settles_what_a_point_means():
    assert read_edges(CASES / "edges-thousands-and-decimal-comma.csv")["weight"].tolist() == [1, 2.5, 1200, 3]


def test_an_ods_file_of_repeated_cells_is_refused():
    with pytest.raises(InputError, match="spans over 30,000,000 cells"):
        read_posts(CASES / "forty-million-repeated-cells.ods")
