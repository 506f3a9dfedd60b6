"""The names that stand for authors in every export of one workspace."""

import hashlib
from collections.abc import Iterable

from stance_core.store.database import Store

PREFIX = "anon-"


def pseudonyms(store: Store, authors: Iterable[str]) -> list[str]:
    """One pseudonym per author, in order. Without the workspace's key nobody can test a guess."""
    key = bytes.fromhex(store.setting("pseudonym_key"))
    return [PREFIX + hashlib.blake2b(name.encode(), key=key, digest_size=8).hexdigest() for name in authors]
