"""Instagram and Threads, as Zeeschuimer captures them. A post's text is its caption."""

from stance_core.ingest.formats.platforms.platform import Account, Item, Platform, Record, dig, post


def matches(record: Record) -> bool:
    return {"code", "caption", "taken_at"} <= record.keys() or "edge_media_to_caption" in record


def rows(record: Record) -> list[Item]:
    """The site serves posts in two forms; the older has the caption in a list of `edges`."""
    captions = dig(record, "edge_media_to_caption", "edges") or [{"node": record.get("caption")}]
    thread = record.get("text_post_app_info")
    row = post(
        record.get("code") or record["shortcode"],
        _account(record.get("user") or record.get("owner")),
        record.get("taken_at") or record.get("taken_at_timestamp"),
        dig(captions[0], "node", "text"),
        quotes=_account(dig(thread, "share_info", "quoted_post", "user")),
        replies=_account(dig(thread, "reply_to_author")),
    )
    return [row]


def _account(user: Record | None) -> Account:
    return dig(user, "pk") or dig(user, "id"), dig(user, "username")


PLATFORMS = (Platform("Instagram or Threads", rows, matches),)
