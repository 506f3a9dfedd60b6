"""Each platform's export, with invented people, through to the posts and edges in a workspace."""

import json
import zipfile

import pytest

from stance_core.errors import InputError
from stance_core.ingest.archives import zstd

LONG = "A long post that goes on " * 8 + "to its end"
WHEN = "Wed Apr 01 12:00:00 +0000 2020"


def v1(number, user, text, **more):
    return {
        "id_str": number,
        "created_at": WHEN,
        "user": {"id_str": user, "screen_name": f"u{user}"},
        "text": text,
        **more,
    }


def test_x_v1(write, imported):
    original = v1("1", "10", "cut…", extended_tweet={"full_text": LONG})
    mentions = {"user_mentions": [{"id_str": "12"}]}
    lines = [
        v1("2", "11", "RT @u10: cut…", retweeted_status=original),
        v1(
            "3", "11", "@u12 R&amp;D", in_reply_to_user_id_str="12", quoted_status=original, entities=mentions
        ),
        {"limit": {"track": 5}},
    ]
    file = write(lines)
    file.write_text(file.read_text() + '{"id_str": "4", "text": "half wri')
    report, posts, edges = imported(file)
    assert posts["text"].tolist() == [LONG, "@u12 R&D"]
    assert posts["is_retweet"].tolist() == [True, False]
    assert edges == {"11 retweets 10", "11 quotes 10", "11 replies 12", "11 mentions 12"}
    assert (report.format, report.rows, report.skipped["not a complete JSON record"]) == ("X API v1.1", 4, 1)


V2_ORIGINAL = {"id": "1", "author_id": "10", "text": "cut…", "note_tweet": {"text": LONG}}
V2_RETWEET = {"id": "2", "author_id": "11", "text": "RT @u10: cut…", "created_at": "2020-04-01T12:00:00.000Z"}
V2_PAGE = {
    "data": [V2_RETWEET | {"referenced_tweets": [{"type": "retweeted", "id": "1"}]}],
    "includes": {"users": [{"id": "11", "username": "u11"}], "tweets": [V2_ORIGINAL]},
}
V2_FLAT = V2_RETWEET | {"author": {"id": "11"}, "referenced_tweets": [{"type": "retweeted", **V2_ORIGINAL}]}
GRAPHQL_ORIGINAL = {
    "rest_id": "1",
    "legacy": {"full_text": "cut…", "user_id_str": "10"},
    "note_tweet": {"note_tweet_results": {"result": {"text": LONG}}},
}
ZEESCHUIMER = {
    "data": {
        "rest_id": "2",
        "core": {"user_results": {"result": {"rest_id": "11", "core": {"screen_name": "u11"}}}},
        "legacy": {
            "full_text": "RT…",
            "created_at": WHEN,
            "retweeted_status_result": {"result": GRAPHQL_ORIGINAL},
        },
    }
}
ONE_RETWEET = {
    "v2 pages": [{"errors": [{"title": "Not Found"}]}, V2_PAGE],
    "v2 response": json.dumps(V2_PAGE, indent=2),
    "v2 flattened": [V2_FLAT],
    "Zeeschuimer": [ZEESCHUIMER],
    "twarc-csv": "id,created_at,text,author_id,author.username,retweeted_user_id,quoted_user_id\n"
    f"2,2020-04-01T12:00:00.000Z,{LONG},11,u11,10,\n",
    "4CAT": f"id,thread_id,timestamp,body,author,is_retweet,retweeted_user,mentions\n"
    f"2,2,1585742400,{LONG},11,yes,10,x\n",
}


@pytest.mark.parametrize("form", ONE_RETWEET)
def test_a_long_retweet_has_its_full_text_and_its_edge(write, imported, form):
    _, posts, edges = imported(write(ONE_RETWEET[form]))
    (post,) = posts.itertuples()
    assert (post.Index, post.author, post.text, post.is_retweet) == ("2", "11", LONG, True)
    assert str(post.created_at) == "2020-04-01 12:00:00"
    assert edges == {"11 retweets 10"}


def test_twarc_csv_newlines_are_restored(write, imported):
    file = write("id,text,author_id,author.username,retweeted_user_id\n1,a\\nb,11,u11,\n")
    assert imported(file)[1]["text"].tolist() == ["a\nb"]


def test_an_x_archive_gives_its_owners_posts_and_follows(tmp_path, workspace, imported):
    parts = {
        "account": [{"account": {"accountId": "11"}}],
        "tweets": [{"tweet": {"id_str": "1", "created_at": WHEN, "full_text": "Hello"}}],
        "follower": [{"follower": {"accountId": "12"}}],
        "following": [{"following": {"accountId": "13"}}],
        "like": [{"like": {"tweetId": "5", "fullText": "Someone else"}}],
        "direct-messages": [{"text": "Private"}],
    }
    with zipfile.ZipFile(tmp_path / "archive.zip", "w") as archive:
        for name, records in parts.items():
            archive.writestr(
                f"data/{name}.js", f"window.YTD.{name[:6]}.part0 = {json.dumps(records, indent=2)}"
            )
        archive.extract("data/like.js", tmp_path)
    workspace.import_edges(tmp_path / "archive.zip")
    _, posts, edges = imported(tmp_path / "archive.zip")
    assert posts[["author", "text"]].to_numpy().tolist() == [["11", "Hello"]]
    assert edges == {"12 follows 11", "11 follows 13"}
    with pytest.raises(InputError, match="do not name their authors"):
        workspace.import_edges(tmp_path / "data" / "like.js")


def test_twint(write, imported):
    tweet = {
        "id": 1399863589045952518,
        "conversation_id": "1",
        "created_at": "2021-01-01 18:00:00 CST",
        "timezone": "-0500",
        "user_id": 11,
        "username": "Kit",
        "tweet": "@lee see this",
        "reply_to": [{"screen_name": "lee", "id": "12"}],
        "quote_url": "https://twitter.com/Mo/status/7",
    }
    _, posts, edges = imported(write([tweet, tweet | {"id": 2, "user_id": 13, "username": "mo"}]))
    assert str(posts.loc["1399863589045952518", "created_at"]) == "2021-01-02 00:00:00"
    assert {"11 replies 12", "11 quotes 13"} <= edges


def test_bluesky(write, imported):
    post = {
        "uri": "at://did:plc:kit/app.bsky.feed.post/3k",
        "author": {"did": "did:plc:kit", "handle": "kit.example.org"},
        "record": {
            "text": "Agreed",
            "createdAt": "2024-11-01T10:00:00.123456789Z",
            "reply": {"parent": {"uri": "at://did:plc:lee/app.bsky.feed.post/2j"}},
        },
    }
    repost = {"post": post, "reason": {"by": {"did": "did:plc:mo"}, "indexedAt": "2024-11-02T10:00:00Z"}}
    _, posts, edges = imported(write([post, repost]))
    assert posts["created_at"].dt.day.tolist() == [1, 2]
    assert edges == {"did:plc:kit replies did:plc:lee", "did:plc:mo retweets did:plc:kit"}


def test_a_reddit_dump_with_its_wide_window_and_deleted_authors(write, imported):
    lines = [
        {"id": "a", "author": "kit", "created_utc": 1585742400, "title": "Masks?", "selftext": "Discuss"},
        {"id": "a", "author": "lee", "created_utc": "1585742460", "body": "Yes", "parent_id": "t3_a"},
        {"id": "b", "author": "[deleted]", "created_utc": 1585742470, "body": "No", "parent_id": "t1_a"},
        {
            "id": "c",
            "author": "[deleted]",
            "created_utc": 1585742480,
            "body": "[removed]",
            "subreddit": "nyc",
        },
    ]
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    packed = packer.compress(write(lines).read_bytes()) + packer.flush()
    report, posts, edges = imported(write(packed, "RC.zst"))
    assert posts["text"].tolist() == ["Yes", "No", "Masks?\n\nDiscuss"]
    assert posts["author"].fillna("nobody").tolist() == ["lee", "nobody", "kit"]
    assert (edges, report.skipped) == (
        {"lee replies kit"},
        {"a notice that the post was removed or withheld": 1},
    )


@pytest.mark.parametrize(
    "content",
    [
        b"Report:,Mentions\nBrand:,Masks\n\nQuery Id,Date,Title,Snippet,Full Text,Author,Region\n"
        b"7,2020-04-01 12:00:00.0,T,Wear,Wear one,kit,Queens\n",
        "Date\tHeadline\tHit Sentence\tInfluencer\tRegion\n"
        "01-Apr-2020 12:00PM\t\tWear one\t@kit\tQueens\n".encode("utf-16"),
    ],
    ids=["Brandwatch", "Meltwater"],
)
def test_listening_tools_and_their_extra_columns(write, imported, content):
    (post,) = imported(write(content))[1].itertuples()
    assert (post.author, post.text, str(post.created_at)) == ("kit", "Wear one", "2020-04-01 12:00:00")
    assert json.loads(post.extra)["Region"] == "Queens"


def test_plain_text_gives_edges_keyed_like_the_authors(write, imported):
    rows = "author,text\nKit,hello\nlee,RT @kit: hi @mo\nlee,@KIT ask @Mo or me@example.org\n,@kit hi\n"
    _, posts, edges = imported(write(rows))
    assert edges == {"lee retweets Kit", "lee replies Kit", "lee mentions Kit", "lee mentions mo"}
    assert posts["is_retweet"].sum() == 1


def test_counts_are_not_taken_for_accounts_or_flags(write, imported):
    _, posts, edges = imported(write("author,text,Retweet,Mentions\nkit,hello,1,3\n"))
    assert (edges, posts["is_retweet"].any()) == (set(), False)


def test_json_with_nan_half_an_emoji_and_a_key_that_comes_late(write, imported):
    early = '{"text": "a", "score": NaN}\n' + '{"text": "b"}\n' * 10_000
    report, posts, _ = imported(write(early + '{"text": "cut \\ud83d", "stance": "pro"}\n'), target="masks")
    assert (report.added, report.labels) == (10_002, 1)
    assert "cut ?" in set(posts["text"])
