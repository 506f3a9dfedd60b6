"""The interface of a platform's JSON format."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias

Record: TypeAlias = dict[str, Any]  # a JSON object as it was parsed
Account: TypeAlias = tuple[Any, Any]  # id and handle, either of which may be None

NOBODY: Account = (None, None)
ENCLOSING = "\0enclosing"  # the key under which a record from a nested list has the object around that list


class Edge(NamedTuple):
    """A follow, like or repost that is no post. With an `id`, a `Deleted` in the same file cancels it."""

    source: str
    target: str
    relation: str
    id: str = ""


class Deleted(NamedTuple):
    id: str
    is_post: bool = True


class Name(NamedTuple):
    """The handle of an account."""

    author: str
    handle: str


Item: TypeAlias = Record | Edge | Deleted | Name  # a record is a row of the table


class Platform(NamedTuple):
    name: str
    rows: Callable[[Record], list[Item]]  # what one record holds
    matches: Callable[[Record], bool] = bool  # whether a record is in this platform's format
    has_edges: bool = False  # whether `rows` may give an `Edge`
    is_plain_text: bool = True  # whether `rows` leaves no HTML in a text


def post(
    post_id: object,
    author: Account,
    created_at: object,
    text: object,
    *,
    retweets: Account | None = None,
    quotes: Account = NOBODY,
    replies: Account = NOBODY,
    mentions: Iterable[Account] = (),
    **more: object,
) -> Record:
    """A post's row, under the column names that the reader of posts knows. `more` adds other columns."""
    row = {
        "id": post_id,
        "author_id": author[0],
        "username": author[1],
        "created_at": created_at,
        "text": text,
        "in_reply_to_user_id": replies[0],
        "in_reply_to_username": replies[1],
        **more,
    }
    if retweets:
        row |= {"is_retweet": "true", "retweeted_user_id": retweets[0], "retweeted_username": retweets[1]}
    if quotes != NOBODY:
        row["quoted_user_id"], row["quoted_username"] = quotes
    if mentions := list(mentions):
        # The two lists run in parallel. If some account has no id, only the handles name them all.
        for column, names in zip(
            ("mentioned_user_ids", "mentioned_users"), zip(*mentions, strict=True), strict=True
        ):
            row[column] = ",".join(map(str, names)) if all(names) else ""
    return row


def account(user: Record | None, id_key: str = "id", handle_key: str = "username") -> Account:
    return (user.get(id_key), user.get(handle_key)) if user else NOBODY


def dig(value: Any, *keys: str) -> Any:
    """The value under nested `keys`, or None if one is missing."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def flatten(record: Record, prefix: str = "", depth: int = 3) -> Record:
    """A row in which nested keys are joined, as in `user.id`."""
    row: Record = {}
    for name, value in record.items():
        if not (isinstance(value, dict) and depth):
            row[prefix + name] = value
        elif name != ENCLOSING:
            row |= flatten(value, f"{prefix}{name}.", depth - 1)
    return row
