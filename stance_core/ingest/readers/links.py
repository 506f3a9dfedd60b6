"""Who retweets, quotes, mentions or replies to whom, from a post's columns or else from its text."""

from collections.abc import Iterable
from typing import NamedTuple

import pandas as pd

from stance_core.ingest.columns import POST_LINKS, find, key
from stance_core.ingest.readers.identifiers import identifiers, name_pairs
from stance_core.ingest.readers.strings import column, contains, extract, split
from stance_core.ingest.table import MISSING

FLAGS = "is_retweet retweet is_repost"

_PARENT = "parent_id reply_to_message_id"
_MAYBE_COUNTS = ("retweet", "retweeted", "quoted", "mentions", "mentioned")
# An export of ours has pseudonyms, and on Bluesky a handle is a domain name.
_HANDLE = r"anon-[0-9a-f]{16}|[A-Za-z0-9_]+(?:\.[a-z0-9-]+\.[a-z]+\b)?"
_NOT_ACCOUNTS = (*MISSING, "xna", "none", "true", "false", "yes", "no", "0", "-1")
# In a cell that holds JSON, a Python object or the address of a post.
_HANDLE_INSIDE = (
    r"""(?:(?:screen_name|username)["']?[:=] *["']|\b(?:twitter|x)\.com/(?=\w+/status/))([\w.-]+)"""
)
_ID_INSIDE = r"""(?:["']id["']: *["']?|\bid=)(\d+)"""


class Links(NamedTuple):
    is_retweet: pd.Series
    # Place, relation, other, and `by`, which says what `other` is: "account" for an author as they are
    # keyed, "handle" for a name to look up, "post" for a post's id.
    links: pd.DataFrame
    names: pd.DataFrame  # author and handle, where the columns give both
    has_lost_link: pd.Series  # to an account whose id was rounded


def link_columns(columns: Iterable[str]) -> set[str | None]:
    """The columns that `find_links` reads."""
    return {find(columns, names) for pair in (*POST_LINKS.values(), [_PARENT]) for names in pair}


def find_links(cells: pd.DataFrame, posts: pd.DataFrame, by_id: bool) -> Links:
    """Each link is given once: by id if `by_id` and the file has it, else by handle."""
    places, text = posts["place"].to_numpy(), posts["text"].set_axis(posts["place"])
    cells = cells.set_axis(places)
    is_retweet = contains(text, r"^\s*RT @\w") | _flagged(cells)
    is_lost = pd.Series(False, places)

    found, names = [], [pd.DataFrame(columns=["author", "handle"], dtype="str")]
    for relation, columns in POST_LINKS.items():
        id_column, handle_column = (find(cells.columns, names) for names in columns)
        ids, handles, rounded = _accounts(cells, relation, id_column, handle_column)
        if len(ids) and len(handles):
            names.append(_parallel_names(ids, handles))
        sources = {"account": ids, "handle": handles} if by_id else {"handle": handles}
        parent = find(cells.columns, _PARENT) if relation == "replies" else None
        if parent:
            sources["post"] = _listed(_filled(cells, parent), relation)[0]
        # A retweet's quotes and mentions are those of the post that it repeats.
        pending = pd.Series(True, places) if relation == "retweets" else ~is_retweet
        for by, others in sources.items():
            if len(others):
                others = others[~others.str.lower().isin(_NOT_ACCOUNTS) & pending[others.index].to_numpy()]
                found.append(pd.DataFrame({"relation": relation, "other": others, "by": by}))
                pending[others.index] = False
        if relation == "retweets":
            is_retweet |= ~pending | pending.index.isin(rounded)
        if relation != "replies" or not (handle_column or parent or (by_id and id_column)):
            others = _in_text(text[pending], relation)
            found.append(pd.DataFrame({"relation": relation, "other": others, "by": "handle"}))
            pending[others.index] = False
        is_lost |= pending & pending.index.isin(rounded)
    links = pd.concat(found).rename_axis("place").reset_index()
    has_author = posts["author"].set_axis(places) != ""
    links = links[has_author[links["place"]].to_numpy()]
    return Links(is_retweet.set_axis(posts.index), links, pd.concat(names), is_lost.set_axis(posts.index))


def handles_inside(objects: pd.Series) -> pd.Series:
    """The handles in each cell that holds objects, with commas between."""
    return objects.str.findall(_HANDLE_INSIDE).str.join(",").astype("str")


def _flagged(cells: pd.DataFrame) -> pd.Series:
    name = find(cells.columns, FLAGS)
    yes = ("true", "yes") if key(name or "") in _MAYBE_COUNTS else ("true", "yes", "1")
    return column(cells, name).str.lower().isin(yes)


def _accounts(
    cells: pd.DataFrame, relation: str, id_column: str | None, handle_column: str | None
) -> tuple[pd.Series, pd.Series, pd.Index]:
    """The ids and the handles that each post names for `relation`, and the posts whose ids were rounded."""
    ids, handles = _filled(cells, id_column), _filled(cells, handle_column)
    if key(handle_column or "") in _MAYBE_COUNTS:
        handles = handles[~handles.str.isdigit()]
    if len(handles) and (is_object := handles.str.contains(r"\{|username=|/status/")).any():
        objects = handles[is_object]
        handles = handles.mask(is_object, handles_inside(objects))
        if not id_column and relation in ("mentions", "replies"):  # other objects start with a post's id
            ids = objects.str.findall(_ID_INSIDE).str.join(",").astype("str")
    if (is_rtweet := ids.str.match(r"x\d+ ")).any():  # rtweet puts its x before only the first of a list
        ids = ids.mask(is_rtweet, ids.str.replace(r" x?(\d)", r" x\1", regex=True))
    ids, rounded = _listed(ids, relation)
    return ids, _listed(handles, relation)[0], rounded


def _filled(cells: pd.DataFrame, name: str | None) -> pd.Series:
    return cells[name][cells[name] != ""] if name else pd.Series([], cells.index[:0], "str")


def _listed(cells: pd.Series, relation: str) -> tuple[pd.Series, pd.Index]:
    """The accounts in each cell, under its index, and the cells that had one rounded."""
    if cells.empty or cells.str.fullmatch(r"\w+").all():
        return cells, cells.index[:0]
    cells = cells.str.replace(r"^c\(|^=|at://(did:[^/]+)/\S*", r"\1", regex=True)  # R, Excel, Bluesky
    cells = cells.str.replace(r"^(\d),(\d+[eE]\+\d+)$", r"\1.\2", regex=True)
    pieces = split(cells, r"""[\s,;|\[\]()"']+""")
    others, rounded = identifiers(pieces[pieces != ""])
    kept = others[~rounded]
    return kept if relation == "mentions" else kept[~kept.index.duplicated()], others.index[rounded]


def _parallel_names(ids: pd.Series, handles: pd.Series) -> pd.DataFrame:
    """The pairs in the posts that have as many ids as handles."""
    if not ids.index.equals(handles.index):
        same = ids.index.value_counts(sort=False).sub(handles.index.value_counts(sort=False)) == 0
        ids, handles = (names[names.index.isin(same.index[same])] for names in (ids, handles))
    pairs = name_pairs(ids.reset_index(drop=True), handles.reset_index(drop=True))
    return pairs[~pairs["author"].str.lower().isin(_NOT_ACCOUNTS)]


def _in_text(text: pd.Series, relation: str) -> pd.Series:
    if relation == "mentions":
        # Splitting at each @ that follows no letter passes over e-mail addresses.
        pieces = split(" " + text[contains(text, "@")], r"[^\w/]@")
        return _first_handle(pieces[pieces.index.duplicated()], "")
    opening = {"retweets": r"\s*RT @", "replies": "@"}.get(relation)
    return _first_handle(text, opening) if opening else text[:0]


def _first_handle(text: pd.Series, opening: str) -> pd.Series:
    handles = extract(text, f"^{opening}(?P<handle>{_HANDLE})")["handle"]
    return handles[handles != ""]
