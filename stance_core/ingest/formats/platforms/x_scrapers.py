"""Posts scraped from X: by snscrape, twscrape and twint, and the web app's own objects."""

from xml.sax.saxutils import unescape

from stance_core.ingest.formats.platforms import x
from stance_core.ingest.formats.platforms.platform import Account, Item, Platform, Record, account, dig, post


def is_snscrape(record: Record) -> bool:
    has_text = "rawContent" in record or {"content", "conversationId"} <= record.keys()
    return has_text and "date" in record and isinstance(record.get("user"), dict)


def snscrape(tweet: Record) -> list[Item]:
    """twscrape writes the same fields. Older versions of snscrape call the text `content`."""
    retweeted = tweet.get("retweetedTweet") or {}
    original = retweeted if dig(retweeted, "user") else tweet
    row = post(
        tweet["id"],
        account(tweet["user"]),
        tweet["date"],
        unescape(original.get("rawContent") or original.get("content") or ""),
        retweets=account(retweeted.get("user")) if retweeted else None,
        quotes=account(dig(tweet, "quotedTweet", "user")),
        replies=account(tweet.get("inReplyToUser") or {"username": tweet.get("inReplyToScreenName")}),
        mentions=map(account, tweet.get("mentionedUsers") or ()),
        lang=tweet.get("lang"),
        user_location=tweet["user"].get("location"),
        parent_id=tweet.get("inReplyToTweetId"),
    )
    return [row]


def is_web_app(record: Record) -> bool:
    data = record.get("data", record)
    return dig(data, "legacy", "full_text") is not None and bool({"rest_id", "user"} & data.keys())


def web_app(record: Record) -> list[Item]:
    return [x.v1_row(_as_v1(record.get("data", record)))]


def _as_v1(result: Record, depth: int = 2) -> Record:
    """The web app's tweet, whose `legacy` part is nearly a v1.1 tweet, as a whole one."""
    result = result.get("tweet", result)
    tweet = dict(result["legacy"])
    tweet["id_str"] = result.get("rest_id") or tweet["id_str"]
    user = dig(result, "core", "user_results", "result") or {"legacy": result.get("user")}
    author = user.get("rest_id") or tweet.get("user_id_str")
    tweet["user"] = {"id_str": author} | (user.get("legacy") or {}) | (user.get("core") or {})
    if note := dig(result, "note_tweet", "note_tweet_results", "result"):
        tweet["full_text"] = note.get("text") or tweet["full_text"]
        parts = (tweet.get("entities"), note.get("entity_set"))
        mentions = {user.get("id_str"): user for part in parts for user in dig(part, "user_mentions") or ()}
        tweet["entities"] = (tweet.get("entities") or {}) | {"user_mentions": list(mentions.values())}
    for name, holder in (("retweeted_status", tweet), ("quoted_status", result)):
        inner = dig(holder, f"{name}_result", "result") or {}
        if depth and "legacy" in inner.get("tweet", inner):
            tweet[name] = _as_v1(inner, depth - 1)
    return tweet


def is_twint(record: Record) -> bool:
    return {"tweet", "user_id", "conversation_id", "reply_to"} <= record.keys()


def twint(tweet: Record) -> list[Item]:
    # Its `timezone` is the offset on the day of the scrape; only `created_at` follows daylight saving.
    replied = [user for user in map(_twint_account, tweet["reply_to"]) if user[0] != str(tweet["user_id"])]
    row = post(
        tweet["id"],
        (tweet["user_id"], tweet.get("username")),
        tweet.get("created_at"),
        unescape(tweet["tweet"]),
        retweets=(tweet.get("user_rt_id"), None) if tweet.get("retweet") or tweet.get("user_rt_id") else None,
        quotes=x.linked_author(tweet.get("quote_url")),
        replies=replied[0] if replied else (None, None),
        mentions=map(_twint_account, tweet.get("mentions") or ()),
        lang=tweet.get("language"),
        timezone=tweet.get("timezone"),
    )
    return [row]


def _twint_account(user: Record | str) -> Account:
    """Older versions write a mention as a bare handle, and list the author among those replied to."""
    if isinstance(user, str):
        return None, user
    return user.get("id") or user.get("user_id"), user.get("screen_name") or user.get("username")


PLATFORMS = (
    Platform("snscrape or twscrape", snscrape, is_snscrape),
    Platform("Zeeschuimer", web_app, is_web_app),
    Platform("twint", twint, is_twint),
)
