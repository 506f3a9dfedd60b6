"""Tables from tools whose columns would be misread by their names alone."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

import pandas as pd

from stance_core.ingest.columns import Kind, find, key
from stance_core.ingest.stances import stance_column
from stance_core.ingest.table import Batch, Hints, Table
from stance_core.ingest.text import NOTICE


@dataclass(frozen=True)
class Layout:
    name: str
    marks: tuple[str, ...]  # a table has this layout if it has a column from each of these groups of names
    roles: Mapping[str, str] = field(default_factory=dict)  # the names to try first, by role
    adjust: Callable[[pd.DataFrame], pd.DataFrame] = lambda cells: cells


def apply(table: Table, kind: Kind, hints: Hints) -> Table:
    """`table` as its tool means it, if it has a known layout."""
    layout = next((it for it in _LAYOUTS if all(find(table.columns, names) for names in it.marks)), None)
    if not layout or kind.name not in ("posts", "labels"):
        return table

    def batches() -> Iterator[Batch]:
        for batch in table.batches():
            yield batch._replace(cells=layout.adjust(batch.cells))

    columns = list(layout.adjust(pd.DataFrame(columns=table.columns, dtype="str")).columns)
    if any(
        find(table.columns, key(name)) and not find(columns, key(name)) for name in hints.columns.values()
    ):
        return table  # the user wants a column that the layout would replace
    roles = {role: find(columns, names) for role, names in layout.roles.items()}
    if layout is _LABEL_STUDIO:  # the column of labels is named by whoever set the project up
        roles["stance"] = find(columns, kind.roles["stance"]) or stance_column(table.sample)
    defaults = {role: column for role, column in roles.items() if column and role in kind.roles}
    form = f"{table.format} from {layout.name}"
    return replace(table, format=form, columns=columns, batches=batches, roles=defaults)


def _column(cells: pd.DataFrame, names: str) -> pd.Series:
    name = find(cells.columns, names)
    return cells[name] if name else pd.Series("", cells.index, "str")


def _label_studio(cells: pd.DataFrame) -> pd.DataFrame:
    """Its `created_at` is the time of the annotation, and overwrites any column of that name in the data."""
    return cells.rename(columns={"created_at": "labelled_at"} if "labelled_at" not in cells else {})


def _twarc_csv(cells: pd.DataFrame) -> pd.DataFrame:
    return cells.assign(text=_column(cells, "text").str.replace("\\n", "\n"))


def _crowdtangle(cells: pd.DataFrame) -> pd.DataFrame:
    """Many pages have no user name, and spreadsheets round their ids."""
    names = _column(cells, "user_name")
    return cells.assign(author=names.mask(names.str.strip() == "", _column(cells, "facebook_id")))


def _twitwi_bluesky(cells: pd.DataFrame) -> pd.DataFrame:
    """A repost is written as the original post, with the reposter beside it."""
    by = _column(cells, "repost_by_user_did")
    reposts = {
        "retweeted_user_id": _column(cells, "user_did"),
        "retweeted_username": _column(cells, "user_handle"),
        "uri": _column(cells, "uri") + "#reposted-by-" + by,
        "user_did": by,
        "user_handle": _column(cells, "repost_by_user_handle"),
        "timestamp_utc": _column(cells, "repost_timestamp_utc"),
    }
    return cells.assign(**{name: _column(cells, name).mask(by != "", new) for name, new in reposts.items()})


def _reddit(cells: pd.DataFrame) -> pd.DataFrame:
    """A parent's id has a prefix that a row's own may lack. A submission's text starts in its title."""
    if not _column(cells, "id").str.match("t[13]_").any():
        cells = cells.assign(parent_id=_column(cells, "parent_id").str.replace("^t[13]_", "", regex=True))
    if not find(cells.columns, "title"):
        return cells
    body = _column(cells, "body").mask(_column(cells, "body") == "", _column(cells, "selftext"))
    title = _column(cells, "title")
    whole = title + "\n\n" + body.mask((title != "") & body.str.fullmatch(NOTICE, case=False), "")
    parts = [name for name in ("title", "body", "selftext") if name in cells]
    return cells.drop(columns=parts).assign(text=whole.str.strip())


def _4cat(cells: pd.DataFrame) -> pd.DataFrame:
    """For Telegram, `reply_to` is the number of a message. Newer ids have the chat before that number."""
    if not {"chat", "reply_to", "id"} <= set(cells.columns):
        return cells
    chats = cells["id"].str.replace(r"\d+$", "", regex=True)
    parents = (chats + cells["reply_to"]).where(cells["reply_to"] != "", "")
    return cells.drop(columns="reply_to").assign(parent_id=parents)


_TWARC_ONLY = (
    "__twarc.retrieved_at __twarc.url __twarc.version "
    "referenced_tweets.replied_to.id referenced_tweets.retweeted.id referenced_tweets.quoted.id"
)
_LABEL_STUDIO = Layout("Label Studio", ("annotation_id", "lead_time annotator"), adjust=_label_studio)
_LAYOUTS = (
    _LABEL_STUDIO,
    Layout("twarc-csv", ("text", _TWARC_ONLY), adjust=_twarc_csv),
    Layout("twarc-csv", ("text", "author.username", "retweeted_user_id"), adjust=_twarc_csv),
    Layout(
        "CrowdTangle",
        ("post_created created", "followers_at_posting likes_at_posting facebook_id"),
        {"text": "message description", "created_at": "post_created created"},
        _crowdtangle,
    ),
    Layout("twitwi", ("repost_by_user_did", "uri"), adjust=_twitwi_bluesky),
    Layout("Reddit", ("created_utc", "subreddit selftext link_id", "body selftext"), adjust=_reddit),
    Layout("4CAT", ("thread_id", "body", "id"), {"id": "id"}, _4cat),
)
