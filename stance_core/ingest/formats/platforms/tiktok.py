"""TikTok and Douyin, as Zeeschuimer captures them: the descriptions of videos, and comments."""

from stance_core.ingest.formats.platforms.platform import Item, Platform, Record, account, post


def is_video(record: Record) -> bool:
    return {"desc", "author"} <= record.keys() and bool({"createTime", "aweme_id"} & record.keys())


def video(record: Record) -> list[Item]:
    user = record["author"]
    if isinstance(user, str):  # embedded in a page
        user = {"id": record.get("authorId"), "uniqueId": user}
    author, handle = user.get("id") or user.get("uid"), user.get("uniqueId") or user.get("unique_id")
    tags = record.get("textExtra") or ()
    row = post(
        record.get("aweme_id") or record["id"],
        (author or handle, handle),
        record.get("createTime") or record.get("create_time"),
        record["desc"],
        mentions=[account(tag, "userId", "userUniqueId") for tag in tags if tag.get("userId")],
        lang=record.get("textLanguage"),
    )
    return [row]


def is_comment(record: Record) -> bool:
    return {"cid", "aweme_id", "text"} <= record.keys()


def comment(record: Record) -> list[Item]:
    """A comment replies to another comment, or else to its video. An id of 0 means none."""
    parents = (record.get(name) for name in ("reply_to_reply_id", "reply_id", "aweme_id"))
    row = post(
        record["cid"],
        account(record.get("user"), "uid", "unique_id"),
        record.get("create_time"),
        record["text"],
        mentions=[(tag["user_id"], None) for tag in record.get("text_extra") or () if tag.get("user_id")],
        lang=record.get("comment_language"),
        parent_id=next((parent for parent in parents if parent not in (None, "0", 0)), None),
    )
    return [row]


PLATFORMS = (Platform("TikTok", video, is_video), Platform("TikTok", comment, is_comment))
