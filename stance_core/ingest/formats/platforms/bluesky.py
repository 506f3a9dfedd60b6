"""Bluesky: the replies of its API, and the events of Jetstream (both versions) and of Tap."""

from contextlib import suppress
from datetime import UTC, datetime, timedelta

from stance_core.ingest.formats.platforms.platform import (
    NOBODY,
    Account,
    Deleted,
    Edge,
    Item,
    Name,
    Platform,
    Record,
    account,
    dig,
    post,
)

_POSTS = "app.bsky.feed.post"
_RELATIONS = {
    "app.bsky.graph.follow": "follows",
    "app.bsky.feed.like": "likes",
    "app.bsky.feed.repost": "retweets",
}
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_SMALLEST_TIME_US = 1e15  # a smaller number counts events


def is_view(record: Record) -> bool:
    view = dig(record, "thread", "post") or record.get("post", record)
    return str(dig(view, "uri")).startswith("at://") and isinstance(view.get("record"), dict)


def view(item: Record) -> list[Item]:
    """A post view, a feed item, or a thread with the posts above and below it."""
    item = item.get("thread", item)
    shown = item.get("post", item)
    row = _post(shown["uri"], shown["record"], _indexed_at(shown), _account(shown.get("author")))
    if by := dig(item, "reason", "by"):
        author, reposted = (row["author_id"], row["username"]), _indexed_at(item["reason"])
        repost_id = f"{shown['uri']}#reposted-by-{by['did']}"
        row = post(repost_id, _account(by), reposted, row["text"], retweets=author, lang=row["lang"])
    quoted = dig(shown, "embed", "record")
    named = [dig(quoted, "author"), dig(quoted, "record", "author"), dig(item, "reply", "parent", "author")]
    around = [other for other in (item.get("parent"), *(item.get("replies") or ())) if dig(other, "post")]
    return [row, *_names(named), *(found for other in around for found in view(other))]


def is_listing(record: Record) -> bool:
    if "likes" in record:
        return str(record.get("uri")).startswith("at://") and isinstance(record["likes"], list)
    return bool(dig(record, "subject", "did") and {"follows", "followers"} & record.keys())


def listing(page: Record) -> list[Item]:
    """A page of getFollows, getFollowers or getLikes."""
    if "likes" in page:
        others = [like["actor"] for like in page["likes"]]
        return [*(Edge(other["did"], _owner(page), "likes") for other in others), *_names(others)]
    subject, follows, followers = page["subject"], page.get("follows") or [], page.get("followers") or []
    return [
        *(Edge(subject["did"], other["did"], "follows") for other in follows),
        *(Edge(other["did"], subject["did"], "follows") for other in followers),
        *_names([subject, *follows, *followers]),
    ]


def is_event(record: Record) -> bool:
    if str(record.get("uri")).startswith("at://"):
        return isinstance(record.get("value"), dict)
    return {"did", "collection", "rkey"} <= _change(record).keys()


def event(frame: Record) -> list[Item]:
    """A change to an account's records, or one such record as listRecords gives it."""
    if "value" in frame:
        return _created(frame["uri"], frame["value"], None)
    change = _change(frame)
    if "collection" not in change:
        return _names([change.get("identity", change)])
    uri = f"at://{change['did']}/{change['collection']}/{change['rkey']}"
    if "delete" in (change.get("operation"), change.get("action")):
        return [Deleted(uri, is_post=change["collection"] == _POSTS)]
    seen = change.get("time")
    if (microseconds := change.get("time_us") or 0) >= _SMALLEST_TIME_US:
        seen = (_EPOCH + timedelta(microseconds=microseconds)).isoformat()
    return _created(uri, change["record"], seen)


def _change(frame: Record) -> Record:
    """Jetstream v1 has part of a change in `commit`; v2 has all of it in `payload`, and Tap in `record`."""
    if isinstance(frame.get("commit"), dict):
        return frame | frame["commit"]
    inner = frame.get("record" if frame.get("type") == "record" else "payload")
    return inner if isinstance(inner, dict) else frame


def _created(uri: str, record: Record, seen: str | None) -> list[Item]:
    did, collection, _ = uri.removeprefix("at://").split("/")
    if collection == _POSTS:
        return [_post(uri, record, seen, NOBODY)]
    if collection not in _RELATIONS:
        return []
    subject = record["subject"]
    return [Edge(did, subject if isinstance(subject, str) else _owner(subject), _RELATIONS[collection], uri)]


def _post(uri: str, record: Record, seen: str | None, author: Account) -> Record:
    embedded = dig(record, "embed", "record") or {}
    embedded = embedded.get("record", embedded)  # one level deeper beside an image
    features = (feature for facet in record.get("facets") or () for feature in facet["features"])
    return post(
        uri,
        (author[0] or _owner({"uri": uri}), author[1]),
        _earlier(record.get("createdAt") or record.get("created_at"), seen),
        record["text"],
        quotes=(_owner(embedded), None) if f"/{_POSTS}/" in embedded.get("uri", "") else NOBODY,
        replies=(_owner(dig(record, "reply", "parent") or {}), None),
        mentions=[(feature["did"], None) for feature in features if feature.get("did")],
        lang=(record.get("langs") or [""])[0],
    )


def _earlier(claimed: str | None, seen: str | None) -> str | None:
    """A post's own time is its client's claim. It cannot be later than the server saw the post."""
    with suppress(ValueError, TypeError):
        return min(claimed, seen, key=datetime.fromisoformat) if claimed and seen else claimed or seen
    return seen


def _indexed_at(shown: Record) -> str | None:
    return shown.get("indexedAt") or shown.get("indexed_at")  # the Python SDK renames fields


def _account(profile: Record | None) -> Account:
    did, handle = account(profile, "did", "handle")
    return did, None if handle == "handle.invalid" else handle


def _names(profiles: list[Record]) -> list[Item]:
    return [Name(*names) for names in map(_account, profiles) if all(names)]


def _owner(reference: Record) -> str:
    """The account in an address such as `at://did:plc:abc/app.bsky.feed.post/3k`."""
    return reference.get("uri", "").removeprefix("at://").partition("/")[0]


PLATFORMS = (
    Platform("Bluesky", view, is_view),
    Platform("Bluesky", event, is_event, has_edges=True),
    Platform("Bluesky", listing, is_listing, has_edges=True),
)
