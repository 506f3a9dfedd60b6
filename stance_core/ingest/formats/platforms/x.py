"""X (Twitter): both versions of its API, its account archive, and the scrapers twint and Zeeschuimer."""

from collections.abc import Iterable
from functools import partial
from typing import Any
from xml.sax.saxutils import unescape

from stance_core.ingest.formats.platforms.platform import Platform, Record
from stance_core.ingest.table import NothingToReadError

_V2_MARKS = {"edit_history_tweet_ids", "referenced_tweets", "note_tweet", "public_metrics", "__twarc"}
_V2_LINKS = {"retweeted": "retweeted_user_id", "quoted": "quoted_user_id"}


def is_v1(record: Record) -> bool:
    return "id_str" in record and isinstance(record.get("user"), dict)


def v1(tweet: Record) -> list[Record]:
    original = tweet.get("retweeted_status") or tweet
    whole = original.get("extended_tweet") or original
    user = tweet.get("user") or {}
    row = {
        "id": tweet["id_str"],
        "author_id": user.get("id_str") or user.get("id"),
        "username": user.get("screen_name"),
        "created_at": tweet.get("created_at"),
        "text": unescape(whole.get("full_text") or whole["text"]),
        "lang": tweet.get("lang"),
        "user_location": user.get("location"),
        "is_retweet": "" if original is tweet else "true",
        "retweeted_user_id": _v1_author(tweet.get("retweeted_status")),
        "quoted_user_id": _v1_author(tweet.get("quoted_status")),
        "in_reply_to_user_id": tweet.get("in_reply_to_user_id_str"),
        "mentioned_user_ids": _ids((whole.get("entities") or {}).get("user_mentions"), "id_str"),
    }
    return [row]


def recognise_archive(name: str, top: list[Record], owner: str) -> Platform | None:
    """Each record of an account archive is an object under one key, which names the part of the archive."""
    parts = {part for record in top if len(record) == 1 for part in record if isinstance(record[part], dict)}
    if "like" in parts:
        raise NothingToReadError(f"{name}: an X archive's likes do not name their authors.")
    if parts & {"follower", "following"} and not owner:
        raise NothingToReadError(f"{name}: does not say whose account it is. Import it with account.js.")
    is_archive = parts & {"tweet", "follower", "following"}
    return Platform("X account archive", partial(_archive, owner)) if is_archive else None


def _archive(owner: str, record: Record) -> list[Record]:
    if "follower" in record:
        return [{"source": record["follower"]["accountId"], "target": owner, "relation": "follows"}]
    if "following" in record:
        return [{"source": owner, "target": record["following"]["accountId"], "relation": "follows"}]
    (row,) = v1({"user": {"id_str": owner}} | record["tweet"])
    if row["text"].startswith("RT @"):  # an archive keeps only this prefix, and the author as first mention
        row["retweeted_user_id"] = row["mentioned_user_ids"].partition(",")[0]
    return [row]


def is_v2(record: Record) -> bool:
    data = record.get("data", record)
    tweet = data[0] if isinstance(data, list) and data else data
    if not (isinstance(tweet, dict) and "id" in tweet and "text" in tweet):
        return False
    inline_author = "author_id" in tweet and isinstance(tweet.get("author"), dict)
    return "data" in record or inline_author or bool(_V2_MARKS & tweet.keys())


def v2(record: Record) -> list[Record]:
    """A page with `data` and `includes`, or one tweet with its includes written inline."""
    if "text" in record:
        return [_v2_row(record, {}, {})]
    data, includes = record.get("data") or [], record.get("includes") or {}
    users = {user["id"]: user for user in includes.get("users", ())}
    tweets = {tweet["id"]: tweet for tweet in includes.get("tweets", ())}
    return [_v2_row(tweet, users, tweets) for tweet in (data if isinstance(data, list) else [data])]


def _v2_row(tweet: Record, users: Record, tweets: Record) -> Record:
    referenced = {ref["type"]: tweets.get(ref["id"], ref) for ref in tweet.get("referenced_tweets") or ()}
    original = referenced["retweeted"] if "text" in referenced.get("retweeted", ()) else tweet
    note = original.get("note_tweet") or {}
    user = tweet.get("author") or users.get(tweet.get("author_id", ""), {})
    entities = note.get("entities") or original.get("entities") or {}
    return {
        "id": tweet["id"],
        "author_id": tweet.get("author_id") or user.get("id"),
        "username": user.get("username"),
        "created_at": tweet.get("created_at"),
        "text": unescape(note.get("text") or original["text"]),
        "lang": tweet.get("lang"),
        "user_location": user.get("location"),
        "is_retweet": "true" if "retweeted" in referenced else "",
        **{column: referenced.get(kind, {}).get("author_id") for kind, column in _V2_LINKS.items()},
        "in_reply_to_user_id": tweet.get("in_reply_to_user_id"),
        "mentioned_user_ids": _ids(entities.get("mentions"), "id"),
    }


def is_zeeschuimer(record: Record) -> bool:
    data = record.get("data", record)
    return isinstance(data, dict) and "rest_id" in data and "legacy" in data


def zeeschuimer(record: Record) -> list[Record]:
    return v1(_from_graphql(record.get("data", record)))


def _from_graphql(result: Record, depth: int = 2) -> Record:
    """The web app's tweet, whose `legacy` part is nearly a v1.1 tweet, as a whole one."""
    result = result.get("tweet", result)
    tweet = result["legacy"] | {"id_str": result["rest_id"]}
    user = result.get("core", {}).get("user_results", {}).get("result", {})
    author = user.get("rest_id") or tweet.get("user_id_str")
    tweet["user"] = user.get("legacy", {}) | user.get("core", {}) | {"id_str": author}
    if note := result.get("note_tweet", {}).get("note_tweet_results", {}).get("result", {}).get("text"):
        tweet["full_text"] = note
    for name, holder in (("retweeted_status", tweet), ("quoted_status", result)):
        inner = holder.get(f"{name}_result", {}).get("result", {})
        if depth and "legacy" in inner.get("tweet", inner):
            tweet[name] = _from_graphql(inner, depth - 1)
    return tweet


def is_twint(record: Record) -> bool:
    return {"tweet", "user_id", "conversation_id", "reply_to"} <= record.keys()


def twint(tweet: Record) -> list[Record]:
    # Its `timezone` is the offset on the day of the scrape; only `created_at` follows daylight saving.
    row = {
        "id": tweet["id"],
        "author_id": tweet["user_id"],
        "username": tweet.get("username"),
        "created_at": tweet.get("created_at"),
        "timezone": tweet.get("timezone"),
        "text": unescape(tweet["tweet"]),
        "lang": tweet.get("language"),
        "is_retweet": "true" if tweet.get("retweet") else "",
        "retweeted_user_id": tweet.get("user_rt_id"),
        "quoted_username": (tweet.get("quote_url") or "").partition("/status/")[0].rpartition("/")[2],
        "in_reply_to_user_id": _ids(tweet["reply_to"][:1], "id"),
        "mentioned_user_ids": _ids(tweet.get("mentions"), "id"),
    }
    return [row]


def _v1_author(tweet: Record | None) -> str | None:
    return (tweet.get("user") or {}).get("id_str") if tweet else None


def _ids(accounts: Iterable[Any] | None, name: str) -> str:
    """An account deleted before an archive was made has the id -1."""
    found = (account.get(name) for account in accounts or () if isinstance(account, dict))
    return ",".join(str(account) for account in found if account and account != "-1")


PLATFORMS = (
    Platform("Zeeschuimer", zeeschuimer, is_zeeschuimer),
    Platform("X API v1.1", v1, is_v1),
    Platform("X API v2", v2, is_v2),
    Platform("twint", twint, is_twint),
)
