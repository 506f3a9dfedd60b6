"""Bluesky's replies and streams, as they are saved."""

import json

import pytest

from stance_core.ingest import read_edges, read_posts
from stance_core.ingest.preview import preview
from stance_core.ingest.table import Hints

NOON = "2025-03-01T12:00:00.000Z"


def address(name, key="3k", collection="feed.post"):
    return f"at://did:plc:{name}/app.bsky.{collection}/{key}"


def profile(name):
    return {"did": f"did:plc:{name}", "handle": f"{name}.example.org"}


def view(name, **record):
    record = {"text": f"R&amp;D, says {name}", "createdAt": NOON, **record}
    return {"uri": address(name), "author": profile(name), "record": record, "indexedAt": NOON}


def short(edges):
    return {edge.replace("did:plc:", "") for edge in edges}


REPLY = view("odo", reply={"parent": {"uri": address("pell")}})
PAGES = {
    "search": [{"posts": [view("pell")], "cursor": "1"}, {"posts": [], "cursor": "2"}, {"posts": [REPLY]}],
    "feed": [{"feed": [{"post": view("pell")}]}, {"feed": [{"post": REPLY}]}],
    "thread": json.dumps(
        {"thread": {"post": view("pell"), "replies": [{"post": REPLY}, {"notFound": True}]}}
    ),
    "records": [{"records": [{"uri": it["uri"], "value": it["record"]} for it in (view("pell"), REPLY)]}],
}


@pytest.mark.parametrize("form", PAGES)
def test_pages(write, imported, form):
    report, posts, edges = imported(write(PAGES[form]))
    assert posts["text"].tolist() == ["R&amp;D, says odo", "R&amp;D, says pell"]  # Bluesky escapes nothing
    assert (short(edges), report.skipped) == ({"odo replies pell"}, {})


def test_a_quote_is_of_a_post_and_not_of_a_list(write, imported):
    beside_image = view("odo", embed={"media": {}, "record": {"record": {"uri": address("pell")}}})
    of_a_list = view("tam", embed={"record": {"uri": address("pell", collection="graph.list")}})
    assert short(imported(write([beside_image, of_a_list]))[2]) == {"odo quotes pell"}


def change(name, collection, key, record=None):
    fields = {"did": f"did:plc:{name}", "collection": f"app.bsky.{collection}", "rkey": key}
    return fields | ({"operation": "create", "record": record} if record else {"operation": "delete"})


LIKE = change("odo", "feed.like", "1", {"subject": {"uri": address("pell")}})
CHANGES = [
    LIKE,
    LIKE,
    change("pell", "feed.post", "1", {"text": "No toll", "createdAt": "2099-01-01T00:00:00Z"}),
    change("pell", "feed.post", "2", {"text": "Oops", "createdAt": NOON}),
    change("odo", "graph.follow", "1", {"subject": "did:plc:pell"}),
    change("odo", "graph.follow", "2", {"subject": "did:plc:tam"}),
    change("tam", "feed.repost", "1", {"subject": {"uri": address("pell")}}),
    change("pell", "feed.post", "2"),
    change("odo", "graph.follow", "2"),
]
STREAMS = {
    "v1": [
        {"did": "did:plc:odo", "kind": "identity", "identity": profile("odo")},
        *({"did": it["did"], "time_us": 1740830400000000, "kind": "commit", "commit": it} for it in CHANGES),
    ],
    "v2": [{"$type": "message", "payload": it | {"time": NOON}} for it in CHANGES],
}


@pytest.mark.parametrize("version", STREAMS)
def test_jetstream(write, imported, version):
    file = write(STREAMS[version])
    assert read_posts(file)[["text", "created_at"]].astype("str").to_numpy().tolist() == [
        ["No toll", "2025-03-01 12:00:00"]
    ]
    assert read_edges(file)["relation"].tolist() == ["likes", "follows", "retweets"]
    assert short(imported(file)[2]) == {"odo likes pell", "odo follows pell", "tam retweets pell"}


def test_the_workspace_leaves_out_a_post_that_the_stream_deletes(write, imported):
    assert imported(write(STREAMS["v2"]))[1]["text"].tolist() == ["No toll"]


def test_pages_of_follows_and_likes_are_edges(write, tmp_path, workspace, stored):
    pages = [
        {"subject": profile("odo"), "follows": [profile("pell")]},
        {"subject": profile("odo"), "followers": [profile("tam")]},
        {"uri": address("pell"), "likes": [{"actor": profile("tam")}]},
    ]
    assert preview(write(pages), None, Hints(), tmp_path).kind == "edges"
    workspace.import_edges(write(pages))
    assert short(stored()[1]) == {"odo follows pell", "tam follows odo", "tam likes pell"}
