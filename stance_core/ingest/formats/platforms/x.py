"""X (Twitter): both versions of its API."""

import re
from xml.sax.saxutils import unescape

from stance_core.ingest.formats.platforms.platform import (
    NOBODY,
    Account,
    Deleted,
    Item,
    Platform,
    Record,
    account,
    dig,
    post,
)

_V2_MARKS = {"edit_history_tweet_ids", "referenced_tweets", "note_tweet", "public_metrics", "__twarc"}
_V2_MARKS |= {"edit_history_post_ids", "referenced_posts", "note_post"}
_POST_LINK = re.compile(r"https?://(?:\w+\.)?(?:twitter|x)\.com/(?!i/)(\w+)/status/")


def is_v1(record: Record) -> bool:
    return (
        "id_str" in record
        and isinstance(record.get("user"), dict)
        and bool({"text", "full_text"} & record.keys())
    )


def v1(tweet: Record) -> list[Item]:
    if "delete" in tweet:
        return [Deleted(tweet["delete"]["status"]["id_str"])]
    return [v1_row(tweet)]


def v1_row(tweet: Record) -> Record:
    original = tweet.get("retweeted_status") or tweet
    whole = original.get("extended_tweet") or original
    entities = whole.get("entities") or {}
    quoted = NOBODY
    if tweet.get("quoted_status") or tweet.get("is_quote_status"):
        permalink = dig(tweet, "quoted_status_permalink", "expanded")
        quoted = _v1_author(tweet.get("quoted_status") or {})
        if quoted == NOBODY:
            quoted = linked_author(permalink) if permalink else last_linked_author(entities)
    # An account that was deleted before an archive was made has the id -1.
    mentions = [
        (user.get("id_str") or user.get("id"), user.get("screen_name"))
        for user in entities.get("user_mentions") or ()
    ]
    return post(
        tweet["id_str"],
        _v1_author(tweet),
        tweet.get("created_at"),
        unescape(whole.get("full_text") or whole["text"]),
        retweets=None if original is tweet else _v1_author(original),
        quotes=quoted,
        replies=(tweet.get("in_reply_to_user_id_str"), tweet.get("in_reply_to_screen_name")),
        mentions=mentions,
        lang=tweet.get("lang"),
        user_location=(tweet.get("user") or {}).get("location"),
    )


def _v1_author(tweet: Record) -> Account:
    user = tweet.get("user") or {}
    return user.get("id_str") or user.get("id"), user.get("screen_name")


def is_v2(record: Record) -> bool:
    data = record.get("data", record)
    # Without `includes`, a page's posts are found and read one by one.
    tweet = data[0] if isinstance(data, list) and data and "includes" in record else data
    if not (isinstance(tweet, dict) and "id" in tweet and "text" in tweet):
        return False
    is_response = "data" in record
    has_inline_author = "author_id" in tweet and isinstance(tweet.get("author"), dict)
    return is_response or has_inline_author or bool(_V2_MARKS & tweet.keys())


def v2(record: Record) -> list[Item]:
    """A page with `data` and `includes`, or one tweet with its includes written inline."""
    if "text" in record:
        return [_v2_row(record, {}, {})]
    data, includes = record.get("data") or [], record.get("includes") or {}
    users = {
        name: user
        for user in includes.get("users", ())
        for name in (user["id"], f"@{user.get('username')}".lower())
    }
    tweets = {tweet["id"]: tweet for tweet in includes.get("tweets") or includes.get("posts") or ()}
    return [_v2_row(tweet, users, tweets) for tweet in (data if isinstance(data, list) else [data])]


def _v2_row(tweet: Record, users: Record, tweets: Record) -> Record:
    """`users` is keyed by id and by @handle. X's newer field names say post where they said tweet."""

    def user_of(post: Record) -> Record:
        return post.get("author") or users.get(post.get("author_id", ""), {})

    def author_of(post: Record) -> Account:
        user = user_of(post)
        return post.get("author_id") or user.get("id"), user.get("username") or post.get("username")

    references = tweet.get("referenced_tweets") or tweet.get("referenced_posts") or ()
    referenced = {reference["type"]: tweets.get(reference["id"], reference) for reference in references}
    retweeted = referenced.get("retweeted") or referenced.get("reposted")
    original = retweeted if retweeted and "text" in retweeted else tweet
    note = original.get("note_tweet") or original.get("note_post") or {}
    mentions = {
        handle: mention.get("id") or dig(users, f"@{handle}".lower(), "id")
        for part in (original, note)
        for mention in dig(part, "entities", "mentions") or ()
        for handle in [mention.get("username") or mention["id"]]
    }
    quoted = author_of(referenced.get("quoted", {}))
    if "quoted" in referenced and quoted == NOBODY:
        quoted = last_linked_author(tweet.get("entities") or {})
    replied = author_of(referenced.get("replied_to", {}))
    if replied_id := tweet.get("in_reply_to_user_id"):
        replied = replied_id, account(tweet.get("in_reply_to_user") or users.get(replied_id))[1]
    return post(
        tweet["id"],
        author_of(tweet),
        tweet.get("created_at"),
        unescape(note.get("text") or original["text"]),
        retweets=author_of(retweeted) if retweeted else None,
        quotes=quoted,
        replies=replied,
        mentions=[(user_id, None if handle == user_id else handle) for handle, user_id in mentions.items()],
        lang=tweet.get("lang"),
        user_location=user_of(tweet).get("location"),
        parent_id=dig(referenced, "replied_to", "id"),
    )


def linked_author(url: str | None) -> Account:
    """The account whose post `url` links to."""
    return (None, match[1]) if (match := _POST_LINK.match(url or "")) else NOBODY


def last_linked_author(entities: Record) -> Account:
    """A quote ends with a link to the post that it quotes."""
    return linked_author((entities.get("urls") or [{}])[-1].get("expanded_url"))


PLATFORMS = (Platform("X API v1.1", v1, is_v1), Platform("X API v2", v2, is_v2))
