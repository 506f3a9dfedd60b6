"""The one definition of "the same text". Keys are stored, so changing it needs a migration."""

import html
import re
import unicodedata
from collections.abc import Iterable
from hashlib import blake2b

import numpy as np

_REPEATED_ESCAPE = re.compile("&(?:amp;)+")
_BLOCK_TAG, _INLINE_TAG = re.compile(r"</?(?:p|br)\b[^<>]*>"), re.compile(r"</?(?:a|span)\b[^<>]*>")
_RETWEET_MARK = re.compile(r"\s*(?:RT @[\w.-]+:?\s+)+")
_LINKS = (re.compile(r"https?://\S+"), re.compile(r"pic\.twitter\.com/\S+"))


def normalized_text(text: str) -> bytes:
    """The text without HTML, retweet marks, links, spacing and letter case. A bare link stands for itself."""
    if "&" in text:
        text = html.unescape(_REPEATED_ESCAPE.sub("&", text))
    if "<" in text:
        text = _INLINE_TAG.sub("", _BLOCK_TAG.sub(" ", text))
    if mark := _RETWEET_MARK.match(text):
        text = text[mark.end() :]
    words = _LINKS[1].sub("", _LINKS[0].sub("", text)) if "/" in text else text
    words = unicodedata.normalize("NFKC", words).lower() if words.strip() else text
    return words.encode(errors="replace").translate(None, b" \t\r\n\v\f")


def text_keys(texts: Iterable[str]) -> np.ndarray:
    """A 64-bit hash of each normalized text: equal for an original, its retweets and its pasted copies."""
    digests = b"".join([blake2b(normalized_text(text), digest_size=8).digest() for text in texts])
    return np.frombuffer(digests, "<u8")
