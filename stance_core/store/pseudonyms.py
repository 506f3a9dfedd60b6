"""The names that stand for accounts in every export of one workspace."""

import hashlib
import re
from collections.abc import Iterable, Sequence

from stance_core.store import accounts
from stance_core.store.database import Store

PREFIX = "anon-"
# An account inside a text or an id: a mention, a DID, or part of a link to a profile or a post.
_ACCOUNT = re.compile(
    r"""(?P<before> (?<![A-Za-z0-9_])@ | \bu/ | (?=\bdid:(?:plc|web):)
            | \b(?:(?<!pic\.)twitter|x|facebook)\.com/(?!i/|hashtag/|search\b|intent/)
            | \bbsky\.app/profile/ | \breddit\.com/user/ | \bt\.me/ | /users/ | (?<=at:)//(?!did:) )
        (?P<name> anon-[0-9a-f]{16} | did:[a-z]+:[\w.-]*\w
            | [\w-]+(?:\.[a-z0-9-]+)+\.[a-z]+\b | [\w-]+\.(?:com|org|net|social)\b  # Bluesky handles
            | \w+@[\w-]+(?:\.[\w-]+)+  # Mastodon handles
            | \w+ )""",
    re.VERBOSE,
)


def pseudonyms(store: Store, authors: Iterable[str]) -> list[str]:
    """One pseudonym per account, in order. Without the workspace's key nobody can test a guess."""
    key = bytes.fromhex(store.setting("pseudonym_key"))
    return [PREFIX + hashlib.blake2b(name.encode(), key=key, digest_size=8).hexdigest() for name in authors]


def pseudonyms_of_names(store: Store, names: Iterable[str]) -> dict[str, str]:
    """By id or handle, however spelled, the pseudonym of its account."""
    distinct = list(set(names))
    resolved = store.fetch(accounts.resolve, distinct) if distinct else []
    return dict(zip(distinct, pseudonyms(store, map(str, resolved)), strict=True))


def masked(store: Store, texts: Sequence[str]) -> list[str]:
    """The texts with a pseudonym for each account that they name."""
    marks = ("@", "/", "did:")
    parts = {text: _ACCOUNT.split(text) for text in texts if any(mark in text for mark in marks)}
    masks = pseudonyms_of_names(store, (name for pieces in parts.values() for name in pieces[2::3]))
    for pieces in parts.values():
        pieces[2::3] = [masks[name] for name in pieces[2::3]]
    return ["".join(parts.get(text, [text])) for text in texts]
