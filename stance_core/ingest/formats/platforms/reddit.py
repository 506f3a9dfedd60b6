"""Reddit: the comments and submissions of the Pushshift and Arctic Shift dumps."""

from stance_core.ingest.formats.platforms.platform import Platform, Record

_GONE = ("[deleted]", "[removed]")


def matches(record: Record) -> bool:
    return "created_utc" in record and bool({"body", "title"} & record.keys())


def rows(record: Record) -> list[Record]:
    parts = [record["body"]] if "body" in record else [record["title"], record.get("selftext")]
    # Comments and submissions are numbered apart, so only the prefix keeps their ids distinct.
    prefix = "t1_" if "body" in record else "t3_"
    row = {
        "id": f"{prefix}{record['id']}" if record.get("id") else "",
        "author": record.get("author"),
        "created_at": record["created_utc"],
        "text": "\n\n".join(part for part in parts if part and part not in _GONE),
        "subreddit": record.get("subreddit"),
        "parent_id": record.get("parent_id"),
    }
    return [row]


PLATFORMS = (Platform("Reddit", rows, matches),)
