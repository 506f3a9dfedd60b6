"""Telegram: the `result.json` of Telegram Desktop, and messages as Telethon gives them.

Each chat numbers its messages from one, so a post's id is the chat's and the message's, as in `4400/17`.
"""

import re

from stance_core.ingest.formats.platforms.platform import ENCLOSING, Item, Platform, Record, dig, post


def is_exported(record: Record) -> bool:
    has_sender = bool({"from_id", "actor_id", "date_unixtime"} & record.keys())
    return record.get("type") in ("message", "service") and "date" in record and has_sender


def exported(message: Record) -> list[Item]:
    if message["type"] != "message":
        return []
    chat, text = message.get(ENCLOSING, {}), message["text"]
    parts = [
        part if isinstance(part, dict) else {"text": part}
        for part in ([text] if isinstance(text, str) else text)
    ]
    parent = None if "reply_to_peer_id" in message else message.get("reply_to_message_id")
    row = post(
        _post_id(chat.get("id"), message["id"]),
        (message.get("from_id") or message.get("from"), None),
        message.get("date_unixtime") or message["date"],  # `date` is on the exporter's clock
        "".join(part["text"] for part in parts),
        retweets=(message.get("forwarded_from_id"), None) if "forwarded_from" in message else None,
        mentions=[(f"user{part['user_id']}", None) for part in parts if part.get("user_id")],
        parent_id=_post_id(chat.get("id"), parent),
        chat=chat.get("name"),
    )
    return [row]


def is_telethon(record: Record) -> bool:
    return {"id", "date", "message"} <= record.keys() and isinstance(record.get("peer_id"), dict)


def telethon(message: Record) -> list[Item]:
    chat = _peer(message["peer_id"]) or ""
    number = re.sub(r"\D", "", chat)
    row = post(
        _post_id(number, message["id"]),
        (_peer(message.get("from_id")) or chat, dig(message, "_sender", "username")),
        message["date"],
        message["message"],
        retweets=(_peer(message["fwd_from"].get("from_id")), None) if message.get("fwd_from") else None,
        parent_id=_post_id(number, dig(message, "reply_to", "reply_to_msg_id")),
        chat=dig(message, "_chat", "title") or chat,
    )
    return [row]


def _peer(peer: Record | None) -> str | None:
    """An account as Telegram Desktop names it: `user71`, `channel4400`."""
    kinds = (kind for kind in ("user", "channel", "chat") if dig(peer, f"{kind}_id"))
    return next((f"{kind}{dig(peer, f'{kind}_id')}" for kind in kinds), None)


def _post_id(chat: object, message: object) -> object:
    return f"{chat}/{message}" if chat and message else message


PLATFORMS = (Platform("Telegram", exported, is_exported), Platform("Telegram", telethon, is_telethon))
