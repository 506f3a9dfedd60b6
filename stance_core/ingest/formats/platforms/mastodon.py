"""Mastodon: the statuses of its API, which Truth Social and Gab share, and an account's `outbox.json`."""

import re

from stance_core.ingest.formats.platforms.platform import (
    NOBODY,
    Account,
    Edge,
    Item,
    Platform,
    Record,
    account,
    dig,
    post,
)
from stance_core.ingest.text import html_to_text

_ACTOR = re.compile(r"https://([^/]+)/(?:users/|@)([^/]+)")


def is_status(record: Record) -> bool:
    return "content" in record and dig(record, "account", "acct") is not None


def status(toot: Record) -> list[Item]:
    original = toot.get("reblog") or toot
    mentions = dict(map(_account, toot.get("mentions") or ()))
    replied = toot.get("in_reply_to_account_id")
    quoted = dig(toot, "quote", "quoted_status") or toot.get("quote")
    row = post(
        toot["id"],
        _account(toot["account"]),
        toot.get("created_at"),
        html_to_text(original["content"]),
        retweets=None if original is toot else _account(original.get("account")),
        quotes=_account(dig(quoted, "account")),
        replies=(replied, None),
        mentions=mentions.items(),
        lang=original.get("language"),
        content_warning=original.get("spoiler_text"),
        visibility=toot.get("visibility"),
    )
    return [row]


def _account(user: Record | None) -> Account:
    return account(user, handle_key="acct")


def is_activity(record: Record) -> bool:
    return record.get("type") in ("Create", "Announce") and {"actor", "object"} <= record.keys()


def activity(record: Record) -> list[Item]:
    """A boost names only the address of its post, so it is an edge. Direct messages are left out."""
    note, author = record["object"], _actor(record["actor"])
    if record["type"] == "Announce":
        boosted = _actor(note if isinstance(note, str) else note["id"])
        return [Edge(author[0], boosted[0], "retweets")] if boosted != NOBODY else []
    audience = [*(record.get("to") or ()), *(record.get("cc") or ())]
    if audience and not any(address.endswith(("Public", "/followers")) for address in audience):
        return [{"id": note["id"], "text": ""}]
    row = post(
        note["id"],
        author,
        note.get("published") or record.get("published"),
        html_to_text(note["content"]),
        replies=_actor(note.get("inReplyTo") or ""),
        mentions=[_actor(tag["href"]) for tag in note.get("tag") or () if tag.get("type") == "Mention"],
        lang=next(iter(note.get("contentMap") or ()), None),
        content_warning=note.get("summary"),
    )
    return [row]


def _actor(address: str) -> Account:
    """`name@server`, from the address of an account or of one of its posts."""
    if match := _ACTOR.match(address):
        return f"{match[2]}@{match[1]}", None
    return NOBODY


PLATFORMS = (
    Platform("Mastodon", status, is_status),
    Platform("Mastodon archive", activity, is_activity, has_edges=True),
)
