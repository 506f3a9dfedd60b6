"""The archive that X gives the owner of an account. Each record is an object under the name of its part."""

from collections import defaultdict
from datetime import datetime
from email.utils import parsedate_to_datetime
from functools import partial
from itertools import takewhile
from xml.sax.saxutils import unescape

from stance_core.ingest.files import File
from stance_core.ingest.formats import json_values
from stance_core.ingest.formats.platforms import x
from stance_core.ingest.formats.platforms.platform import Item, Platform, Record, dig
from stance_core.ingest.table import NothingToReadError

_SECONDS_APART = 2  # at most, between a long post and its note
_SHARED_START = 20  # characters that they must have in common


def recognise(file: File, top: list[Record]) -> Platform | None:
    parts = {part for record in top if len(record) == 1 for part in record if isinstance(record[part], dict)}
    if "like" in parts:
        raise NothingToReadError(f"{file.name}: an X archive's likes do not name their authors.")
    if not parts & {"tweet", "follower", "following"}:
        return None
    owner = next(iter(_companion_records(file, "account")), {})
    if not (owner or "tweet" in parts):
        raise NothingToReadError(f"{file.name}: does not say whose account it is. Import it with account.js.")
    notes = _notes(file) if "tweet" in parts else {}
    return Platform("X account archive", partial(_rows, owner, notes), lambda record: record.keys() <= parts)


def _rows(owner: Record, notes: dict[int, list[Record]], record: Record) -> list[Item]:
    owner_id = owner.get("accountId")
    if "follower" in record:
        return [{"source": record["follower"]["accountId"], "target": owner_id, "relation": "follows"}]
    if "following" in record:
        return [{"source": owner_id, "target": record["following"]["accountId"], "relation": "follows"}]
    # Quotes and retweets are not marked. A retweet keeps its prefix, and its author as first mention.
    user = {"id_str": owner_id, "screen_name": owner.get("username")}
    row = x.v1_row({"user": user, "is_quote_status": True} | record["tweet"])
    if row["text"].startswith("RT @"):
        row["retweeted_user_id"] = row.get("mentioned_user_ids", "").partition(",")[0]
    elif notes and row["created_at"]:
        row["text"] = _whole_text(
            row["text"], int(parsedate_to_datetime(row["created_at"]).timestamp()), notes
        )
    return [row]


def _notes(file: File) -> dict[int, list[Record]]:
    """The whole texts of long posts, by their second. Nothing else ties a note to its post."""
    notes = defaultdict(list)
    with file.parsing_as("an X archive", KeyError, TypeError):
        for note in _companion_records(file, "noteTweet"):
            notes[int(datetime.fromisoformat(note["createdAt"]).timestamp())].append(note)
    return notes


def _whole_text(cut: str, second: int, notes: dict[int, list[Record]]) -> str:
    """The note that `cut` starts, after the mentions that open a reply, which a note leaves out."""
    best, whole = _SHARED_START - 1, cut
    for near in range(second - _SECONDS_APART, second + _SECONDS_APART + 1):
        for note in notes.get(near, ()):
            text = unescape(dig(note, "core", "text") or "")
            start = cut.find(text[:_SHARED_START])
            shared = sum(1 for _ in takewhile(bool, map(str.__eq__, cut[start:], text)))
            if start >= 0 and shared > best:
                best, whole = shared, cut[:start] + text
    return whole


def _companion_records(file: File, part: str) -> list[Record]:
    records = (dig(value, part) for other in file.companions for _, value in json_values.values(other))
    return [record for record in records if isinstance(record, dict)]
