"""Bluesky: post views, feed items and Jetstream events."""

from stance_core.ingest.formats.platforms.platform import Platform, Record


def matches(record: Record) -> bool:
    post = record.get("post", record)
    is_view = isinstance(post, dict) and "uri" in post and isinstance(post.get("record"), dict)
    return is_view or {"did", "commit"} <= record.keys()


def rows(item: Record) -> list[Record]:
    post = _from_jetstream(item) if "commit" in item else item.get("post", item)
    record, author = post["record"], post.get("author") or {}
    quoted = (record.get("embed") or {}).get("record") or {}
    features = (feature for facet in record.get("facets") or () for feature in facet["features"])
    row = {
        "id": post["uri"],
        "author_id": author.get("did") or _account(post),
        "username": author.get("handle"),
        "created_at": record.get("createdAt") or record.get("created_at"),
        "text": record["text"],
        "lang": (record.get("langs") or [""])[0],
        "is_retweet": "",
        "retweeted_user_id": "",
        "quoted_user_id": _account(quoted.get("record", quoted)),
        "in_reply_to_user_id": _account((record.get("reply") or {}).get("parent") or {}),
        "mentioned_user_ids": ",".join(feature["did"] for feature in features if "did" in feature),
    }
    if by := (item.get("reason") or {}).get("by"):
        row |= {
            "id": f"{post['uri']}#reposted-by-{by['did']}",
            "author_id": by["did"],
            "username": by.get("handle"),
            "created_at": item["reason"].get("indexedAt"),
            "is_retweet": "true",
            "retweeted_user_id": row["author_id"],
        }
    return [row]


def _from_jetstream(event: Record) -> Record:
    commit = event["commit"]
    return {"uri": f"at://{event['did']}/{commit['collection']}/{commit['rkey']}", "record": commit["record"]}


def _account(reference: Record) -> str:
    """The account in an address such as `at://did:plc:abc/app.bsky.feed.post/3k`."""
    return reference.get("uri", "").removeprefix("at://").partition("/")[0]


PLATFORMS = (Platform("Bluesky", rows, matches),)
