"""Reddit: the comments and submissions of the Pushshift and Arctic Shift dumps, and of its own listings."""

import re
from xml.sax.saxutils import unescape

from stance_core.ingest.formats.platforms.platform import Item, Platform, Record, dig
from stance_core.ingest.text import NOTICE, decode_entities

_NOTICE = re.compile(NOTICE, re.IGNORECASE)


def matches(record: Record) -> bool:
    record = _unwrapped(record)
    return "created_utc" in record and bool({"body", "title"} & record.keys())


def rows(record: Record) -> list[Item]:
    record = _unwrapped(record)
    parts = [record["body"]] if record.get("body") is not None else [record["title"], record.get("selftext")]
    # Comments and submissions are numbered apart, so only the prefix keeps their ids distinct.
    prefix = "t1_" if len(parts) == 1 else "t3_"
    written = [part for part in parts if part and not _NOTICE.fullmatch(part)]
    row = {
        "id": f"{prefix}{record['id']}" if record.get("id") else "",
        "author": record.get("author"),
        "created_at": record["created_utc"],
        "text": decode_entities(unescape("\n\n".join(written) or parts[0] or "")),  # Markdown, escaped again
        "subreddit": record.get("subreddit"),
        "parent_id": record.get("parent_id"),
    }
    replies = dig(record, "replies", "data", "children") or ()
    return [row, *(found for reply in replies if matches(reply) for found in rows(reply))]


def _unwrapped(record: Record) -> Record:
    return (
        record["data"]
        if record.get("kind") in ("t1", "t3") and isinstance(record.get("data"), dict)
        else record
    )


PLATFORMS = (Platform("Reddit", rows, matches),)
