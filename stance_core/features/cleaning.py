"""A post's text as the models read it."""

import html
import re

_URL = re.compile(r"https?://\S+")
_RETWEET = re.compile(r"^(RT @\w+:?\s+)+")
_LEADING_MENTIONS = re.compile(r"^(@\w+\s+){2,}")
_HASHTAG = re.compile(r"#\w+")
_WORD_JOIN = re.compile(r"(?<=[a-z])(?=[A-Z0-9])|(?<=[A-Z0-9])(?=[A-Z][a-z])|_")


def without_urls(text: str) -> str:
    return " ".join(_URL.sub("", html.unescape(text)).split())


def core(text: str) -> str:
    """The text without links and retweet marks."""
    return _RETWEET.sub("", without_urls(text))


def for_encoder(text: str) -> str:
    """The core, with `#StayHome` read as `#Stay Home` and a thread's list of handles cut to the last."""
    text = _LEADING_MENTIONS.sub(r"\1", core(text))
    return _HASHTAG.sub(lambda tag: _WORD_JOIN.sub(" ", tag[0]), text)
