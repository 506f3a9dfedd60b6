"""The exports of scrapers and labelling tools, with invented people, under the tools' own field names."""

import json
import zipfile

import pandas as pd
import pytest

from stance_core.ingest import limits, read_posts

LONG = "A long post that goes on " * 8 + "to its end"
NOON, SECONDS, X_NOON = "2020-04-01T12:00:00+00:00", 1585742400, "Wed Apr 01 12:00:00 +0000 2020"
TEXT = "@odo R&D first, @tam"
ESCAPED = TEXT.replace("&", "&amp;")


def table(*rows):
    return pd.DataFrame(rows, dtype=object).to_csv(index=False)


def captured(site, *items):
    return [{"item_id": "0", "source_platform": site, "timestamp_collected": 1, "data": it} for it in items]


def user(number, name):
    return {"_type": "snscrape.modules.twitter.User", "username": name, "id": number}


SNSCRAPE = {
    "url": "https://twitter.com/pell/status/1",
    "date": NOON,
    "rawContent": ESCAPED,
    "id": 1,
    "user": user(71, "pell"),
    "conversationId": 1,
    "retweetedTweet": None,
    "quotedTweet": {"url": "https://twitter.com/tam/status/9", "id": 9, "user": user(73, "tam")},
    "inReplyToUser": user(72, "odo"),
    "mentionedUsers": [user(72, "odo"), user(73, "tam")],
}
V1 = {
    "id_str": "1",
    "created_at": X_NOON,
    "full_text": ESCAPED,
    "user": {"id_str": "71", "screen_name": "pell"},
    "in_reply_to_user_id_str": "72",
    "is_quote_status": True,
    "quoted_status_permalink": {"expanded": "https://twitter.com/Tam/status/9"},
    "entities": {
        "user_mentions": [{"id_str": "72", "screen_name": "odo"}, {"id_str": "73", "screen_name": "tam"}]
    },
}
MASTODON = {
    "id": 1,
    "created_at": NOON,
    "content": f"<p>{ESCAPED}</p>",
    "account": {"id": 71, "acct": "pell"},
    "in_reply_to_account_id": 72,
    "mentions": [{"id": 72, "acct": "odo"}, {"id": 73, "acct": "tam@town.example"}],
    "quote": {"state": "accepted", "quoted_status": {"account": {"id": 73, "acct": "tam@town.example"}}},
}
# In each, 71 replies to 72, quotes 73 and mentions both.
ONE_REPLY = {
    "snscrape": [SNSCRAPE],
    "snscrape, older": [{key.replace("rawC", "c"): value for key, value in SNSCRAPE.items()}],
    "snscrape through pandas": table(SNSCRAPE),
    "v1.1 pages": [{"statuses": [], "search_metadata": {}}, {"statuses": [V1], "search_metadata": {}}],
    "v2 with the newer names": [
        {
            "data": [
                {
                    "id": "1",
                    "author_id": "71",
                    "created_at": NOON,
                    "text": "@odo R…",
                    "note_post": {"text": ESCAPED, "entities": {"mentions": [{"username": "Tam"}]}},
                    "entities": {"mentions": [{"username": "odo", "id": "72"}]},
                    "referenced_posts": [{"type": "replied_to", "id": "8"}, {"type": "quoted", "id": "9"}],
                }
            ],
            "includes": {
                "posts": [{"id": "8", "author_id": "72"}, {"id": "9", "author_id": "73"}],
                "users": [{"id": "73", "username": "tam"}],
            },
        }
    ],
    "Zeeschuimer, older": captured(
        "twitter.com", {"id": "1", "type": "adaptive", "legacy": V1, "user": V1["user"]}
    ),
    "rtweet": table(
        {
            "user_id": "71",
            "status_id": "1",
            "created_at": "2020-04-01 12:00:00",
            "screen_name": "pell",
            "text": ESCAPED,
            "reply_to_user_id": "72",
            "is_retweet": "FALSE",
            "mentions_user_id": 'c("72", "73")',
            "mentions_screen_name": 'c("odo", "tam")',
            "quoted_user_id": "73",
            "retweet_text": "NA",
            "retweet_user_id": "NA",
        }
    ),
    "twitwi": table(
        {
            "id": "1",
            "timestamp_utc": SECONDS,
            "local_time": "2020-04-01T14:00:00",
            "user_screen_name": "pell",
            "text": TEXT,
            "to_username": "odo",
            "to_userid": "72",
            "user_id": "71",
            "user_name": "Pell Marsh",
            "user_created_at": "2010-01-01T00:00:00",
            "retweeted_user_id": "",
            "quoted_user": "tam",
            "quoted_user_id": "73",
            "mentioned_names": "odo|tam",
            "mentioned_ids": "72|73",
        }
    ),
    "Mastodon": [MASTODON],
    "Truth Social": captured("truthsocial.com", MASTODON),
}


@pytest.mark.parametrize("form", ONE_REPLY)
def test_a_reply_has_its_plain_text_its_time_and_its_edges_by_id(write, imported, form):
    _, posts, edges = imported(write(ONE_REPLY[form]))
    (post,) = posts.itertuples()
    assert (post.Index, post.author, post.text, str(post.created_at)) == (
        "1",
        "71",
        TEXT,
        "2020-04-01 12:00:00",
    )
    assert edges == {"71 replies 72", "71 quotes 73", "71 mentions 72", "71 mentions 73"}


@pytest.mark.parametrize("form", ["twitwi", "snscrape", "snscrape through pandas", "Mastodon", "v1.1 pages"])
def test_a_handle_in_another_file_reaches_the_account(write, workspace, stored, form):
    workspace.import_posts(write(ONE_REPLY[form]))
    workspace.import_edges(write("source,target\nPell,ODO\n", "follows.csv"))
    assert "71 follows 72" in stored()[1]


def test_authors_can_be_keyed_by_handle(write, imported):
    _, posts, edges = imported(write([SNSCRAPE]), columns={"author": "username"})
    assert (posts["author"].tolist(), "pell replies odo" in edges) == (["pell"], True)


def test_a_field_that_the_platform_does_not_read_can_be_named(write):
    posts = read_posts(write([V1 | {"coding": {"final": "pro"}}]), columns={"stance": "coding.final"})
    assert posts[["text", "stance"]].to_numpy().tolist() == [[TEXT, "favor"]]


def test_a_retweet_from_twscrape_or_from_a_flattened_table_is_whole(write, imported):
    original = {"rawContent": LONG, "user": user(72, "odo")}
    imported(write([SNSCRAPE | {"rawContent": "RT @odo: A long…", "retweetedTweet": original}]))
    flat = {"id": 2, "user.id": 73, "text": "RT @odo: A long…", "retweeted_status.full_text": LONG}
    _, posts, edges = imported(write(table(flat)))
    assert (posts["text"].tolist(), edges) == ([LONG, LONG], {"71 retweets 72", "73 retweets 72"})


def test_each_post_of_an_archived_thread_gets_its_own_note(tmp_path, imported):
    notes = [f"{LONG[:60]} {word} {LONG}" for word in ("first", "second")]
    tweets = [f"{notes[0][:90]}… https://t.co/a", f"@odo {notes[1][:90]}… https://t.co/b", "Short"]
    quote = {"urls": [{"expanded_url": "https://x.com/tam/status/9"}]}
    parts = {
        "account": [{"account": {"accountId": "71", "username": "pell"}}],
        "tweets": [
            {"tweet": {"id_str": str(n), "created_at": X_NOON, "full_text": text, "entities": quote}}
            for n, text in enumerate(tweets)
        ],
        "note-tweet": [{"noteTweet": {"createdAt": NOON, "core": {"text": text}}} for text in notes],
    }
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        for name, records in parts.items():
            archive.writestr(f"data/{name}.js", f"window.YTD.{name[:4]}.part0 = {json.dumps(records)}")
        archive.extractall(tmp_path)
    for file in ("a.zip", "data/tweets.js"):
        assert read_posts(tmp_path / file)["text"].tolist() == [notes[0], f"@odo {notes[1]}", "Short"]
    assert "71 quotes tam" in imported(tmp_path / "a.zip")[2]


def test_bluesky_from_minet_has_its_reposts(write, imported):
    post = {
        "cid": "c",
        "did": "3k",
        "uri": "at://did:plc:pell/app.bsky.feed.post/3k",
        "timestamp_utc": SECONDS,
        "user_did": "did:plc:pell",
        "user_handle": "pell.example.org",
        "text": "No toll",
        "to_user_did": "did:plc:odo",
        "repost_by_user_did": "",
    }
    repost = post | {"repost_by_user_did": "did:plc:tam", "repost_timestamp_utc": SECONDS + 86_400}
    _, posts, edges = imported(write(table(post, repost)))
    assert (posts["author"].tolist(), posts["created_at"].dt.day.tolist()) == (
        ["did:plc:pell", "did:plc:tam"],
        [1, 2],
    )
    assert edges == {"did:plc:pell replies did:plc:odo", "did:plc:tam retweets did:plc:pell"}


@pytest.mark.parametrize(
    ("columns", "author"),
    [
        (
            {
                "Page Name": "Pell",
                "User Name": "",
                "Facebook Id": 71,
                "Message": "No toll",
                "Description": "A link",
            },
            "71",
        ),
        ({"Account": "Pell Marsh", "User Name": "pell", "Description": "No toll"}, "pell"),
    ],
    ids=["Facebook", "Instagram"],
)
def test_crowdtangle(write, columns, author):
    dates = {"Page Created": "2010-01-01 00:00:00", "Post Created": "2020-04-01 08:00:00 EDT"}
    (post,) = read_posts(write(table(columns | {"Followers at Posting": 5} | dates))).itertuples()
    assert (post.author, post.text, str(post.created_at)) == (author, "No toll", "2020-04-01 12:00:00")


def annotation(coder, choice, **more):
    result = [{"from_name": "sentiment", "type": "choices", "value": {"choices": [choice]}}]
    return {"completed_by": coder, "result": result, "created_at": "2022-10-27T11:00:00Z", **more}


def test_label_studio_tasks_give_posts_and_each_coders_labels(write, workspace):
    tasks = [
        {
            "id": number,
            "created_at": "2022-10-01T00:00:00Z",
            "data": {"tweet_id": f"90{number}", "text": f"Post {number}", "created_at": NOON},
            "annotations": annotations,
            "predictions": [annotation(0, "Favor")],
        }
        for number, annotations in enumerate(
            [
                [annotation(3, "Against"), annotation(4, "Against")],
                [annotation(3, "Favor", was_cancelled=True)],
            ]
        )
    ]
    file = write(json.dumps(tasks))
    posts = read_posts(file).fillna({"stance": ""})
    assert posts[["id", "stance"]].to_numpy().tolist() == [["900", "against"], ["901", ""]]
    assert set(posts["created_at"].dt.year) == {2020}
    workspace.import_posts(file, target="toll", columns={"stance": ""})
    assert workspace.import_labels(file, target="toll")[0].added == 2


def test_a_labelling_tools_own_time_is_not_the_posts(write):
    own = {"annotation_id": 1, "annotator": 3, "created_at": NOON, "lead_time": 4.2}
    (post,) = read_posts(write(table(own | {"id": 1, "sentiment": "Against", "text": "No"}))).itertuples()
    assert (post.stance, post.created_at) == ("against", pd.NaT)
    crowd = {"_unit_id": 1, "_created_at": "2022-10-27", "tweet_created": NOON, "text": "No"}
    assert read_posts(write(table(crowd)))["created_at"][0].year == 2020


SUBMISSION = {"id": "a", "author": "pell", "created_utc": SECONDS, "subreddit": "town"}
REDDIT = [
    SUBMISSION | {"title": "Tolls &amp; ferries", "selftext": "[ Removed by Reddit ]"},
    SUBMISSION | {"id": "b", "title": "[deleted by user]", "selftext": "[removed]"},
    SUBMISSION | {"id": "c", "author": "odo", "body": "&gt; No toll", "parent_id": "t3_a"},
]
LISTING = {
    "kind": "Listing",
    "data": {"children": [{"kind": "t1" if "body" in it else "t3", "data": it} for it in REDDIT]},
}


@pytest.mark.parametrize(
    "content", [REDDIT, table(*REDDIT), json.dumps(LISTING)], ids=["dump", "CSV", "listing"]
)
def test_reddit_without_its_notices_and_entities(write, imported, content):
    _, posts, edges = imported(write(content))
    assert (set(posts["text"]), edges) == ({"Tolls & ferries", "> No toll"}, {"odo replies pell"})


def test_a_mastodon_archive_gives_public_posts_and_boosts(write, imported):
    own, other = "https://town.example/users/pell", "https://far.example/users/odo"
    note = {
        "id": f"{own}/statuses/1",
        "published": NOON,
        "content": "<p>No</p>",
        "inReplyTo": f"{other}/statuses/9",
    }
    items = [
        {
            "type": "Create",
            "actor": own,
            "to": ["https://www.w3.org/ns/activitystreams#Public"],
            "object": note,
        },
        {"type": "Create", "actor": own, "to": [other], "object": note | {"id": "2", "content": "Private"}},
        {"type": "Announce", "actor": own, "object": f"{other}/statuses/8"},
    ]
    _, posts, edges = imported(write(json.dumps({"id": "outbox.json", "orderedItems": items})))
    assert posts["text"].tolist() == ["No"]
    assert edges == {f"pell@town.example {relation} odo@far.example" for relation in ("replies", "retweets")}


def chat(number, first, second, filler=0):
    def message(number, sender, text, **more):
        return {"id": number, "type": "message", "date": NOON, "from_id": sender, "text": text, **more}

    messages = [
        {"id": 9, "type": "service", "date": NOON, "actor_id": first, "action": "pin_message", "text": ""},
        message(1, first, "No toll"),
        message(2, second, ["Why ", {"type": "bold", "text": "not"}], reply_to_message_id=1),
        *(message(10 + n, first, "long " * 2_000) for n in range(filler)),
    ]
    return {"name": "Harbour", "type": "private_group", "id": number, "messages": messages}


@pytest.mark.parametrize("filler", [0, 350], ids=["loaded", "streamed"])
def test_replies_stay_within_their_telegram_chat(write, imported, monkeypatch, filler):
    monkeypatch.setattr(limits, "LINE_BYTES", 3 * limits.MB)
    chats = [chat(44, "user1", "user2", filler), chat(55, "user3", "user4")]
    export = {"contacts": {"list": [{"first_name": "Kit"}]}, "chats": {"about": "Chats", "list": chats}}
    _, posts, edges = imported(write(json.dumps(export)))
    assert (len(posts), posts.loc["55/2", "text"]) == (4 + filler, "Why not")
    assert edges == {"user2 replies user1", "user4 replies user3"}


CAPTION = {
    "code": "1",
    "taken_at": SECONDS,
    "caption": {"text": "No toll"},
    "user": {"pk": "71", "username": "pell"},
}
OTHER_SITES = {
    "Instagram": captured("instagram.com", CAPTION),
    "TikTok comments": captured(
        "tiktok-comments",
        {"cid": "1", "aweme_id": "9", "text": "No toll", "create_time": SECONDS, "user": {"uid": "71"}},
    ),
    "a site that is not known": captured(
        "a.example", {"id": "1", "text": "No toll", "date": NOON, "user": {"id": 71}}
    ),
    "Telethon": [
        {
            "id": 1,
            "date": NOON,
            "message": "No toll",
            "peer_id": {"channel_id": 4},
            "from_id": {"user_id": 71},
        }
    ],
    "4CAT": table(
        {
            "id": 1,
            "thread_id": 9,
            "author": 71,
            "body": "No toll",
            "timestamp": "2020-04-01 14:00:00",
            "unix_timestamp": SECONDS,
            "post_id": 9,
        }
    ),
}


@pytest.mark.parametrize("form", OTHER_SITES)
def test_other_sites(write, form):
    (post,) = read_posts(write(OTHER_SITES[form])).itertuples()
    assert (post.id.removeprefix("4/"), post.author.removeprefix("user")) == ("1", "71")
    assert (post.text, str(post.created_at)) == ("No toll", "2020-04-01 12:00:00")


def test_4cats_telegram_replies_name_a_message(write, imported):
    message = {
        "id": "town-1",
        "thread_id": "town",
        "chat": "town",
        "author": 71,
        "body": "No",
        "reply_to": "",
    }
    reply = message | {"id": "town-2", "author": 72, "reply_to": 1}
    assert imported(write(table(message, reply)))[2] == {"72 replies 71"}


def test_a_flattened_table_of_mastodon_statuses_has_its_boosts(imported):
    boost = {
        "id": 2,
        "created_at": NOON,
        "content": "",
        "account": {"id": 74, "acct": "kit"},
        "reblog": MASTODON,
    }
    _, posts, edges = imported(pd.json_normalize([MASTODON, boost]))
    assert posts["text"].tolist() == [TEXT, TEXT]
    assert edges == {"71 replies 72", "71 mentions 72", "71 mentions 73", "74 retweets 71"}
