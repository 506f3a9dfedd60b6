"""The names that stand for accounts in every export of one workspace."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from functools import partial

import pandas as pd

from stance_core.store import accounts
from stance_core.store.connection import Connection, column, setting
from stance_core.store.database import Store

PREFIX = "anon-"
# An account inside a text or an id: a mention, a DID, or part of a link to a profile or a post.
_ACCOUNT = re.compile(
    r"""(?P<before> (?<![A-Za-z0-9_])@ | \bu/ | /users/ | (?<=at:)//(?!did:) | (?=\bdid:(?:plc|web):)
            | (?<![\w.+@-])(?=[\w.+-]{1,64}@[\w-]+\.\w)  # an e-mail address
            | \bfacebook\.com/profile\.php\?id= | \bbsky\.app/profile/ | \breddit\.com/user/ | \bt\.me/
            | \b(?:(?<!pic\.)twitter|x|facebook|instagram)\.com/(?!(?:i|p|hashtag|search|intent)\b) )
        (?P<name> did:[a-z]+:[\w.-]*\w | [\w.+-]+@[\w-]+(?:\.[\w-]+)+ | \w+(?:[.-][a-z0-9_]+)* )""",
    re.VERBOSE,
)


def pseudonym(key: str, account: str) -> str:
    """Without the workspace's `key` nobody can test a guess."""
    return PREFIX + hashlib.blake2b(account.encode(), key=bytes.fromhex(key), digest_size=8).hexdigest()


def pseudonyms(store: Store, authors: Iterable[str]) -> list[str]:
    """One pseudonym per account, in order."""
    return list(map(partial(pseudonym, store.setting("pseudonym_key")), authors))


def recognise(db: Connection, import_id: int) -> None:
    """Record the pseudonyms in an import of this workspace's own export as names of their accounts."""
    ends = "SELECT unnest([source, target]) AS name FROM staged_edges"
    given = f"FROM ({ends} UNION ALL SELECT author FROM staged_posts) WHERE starts_with(name, '{PREFIX}')"
    if not (wanted := set(column(db, f"SELECT DISTINCT name {given}"))):
        return
    known = column(
        db, "SELECT author FROM posts WHERE author NOTNULL UNION SELECT unnest([source, target]) FROM edges"
    )
    masks = map(partial(pseudonym, setting(db, "pseudonym_key")), known)
    pairs = [pair for pair in zip(known, masks, strict=True) if pair[1] in wanted]
    db.register("recognised", pd.DataFrame(pairs, columns=["author", "handle"], dtype="str"))
    accounts.record(db, import_id, "FROM recognised", is_author=False)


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
