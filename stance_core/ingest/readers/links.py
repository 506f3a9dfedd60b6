"""Who retweets, quotes, mentions or replies to whom, from a post's columns or else from its text."""

from collections.abc import Iterable

import pandas as pd

from stance_core.ingest.columns import LINKS, find, key
from stance_core.ingest.readers.reader import MISSING, column, identifiers
from stance_core.ingest.readers.strings import extract, split

FLAGS = "is_retweet retweet is_repost"

_RELATIONS = ("retweets", "quotes", "mentions", "replies")
_PARENT = "parent_id"
_MAYBE_COUNTS = ("retweet", "retweeted", "quoted", "mentions", "mentioned")
_HANDLE = r"[A-Za-z0-9_]+(?:\.[a-z0-9-]+\.[a-z]+\b)?"  # on Bluesky a handle is a domain name
_NOT_ACCOUNTS = (*MISSING, "none", "true", "false", "yes", "no", "0", "-1", "[]")


def link_columns(columns: Iterable[str]) -> set[str | None]:
    """The columns that `find_links` reads."""
    names = [_PARENT, *(names for relation in _RELATIONS for names in LINKS[relation])]
    return {find(columns, choices) for choices in names}


def find_links(cells: pd.DataFrame, posts: pd.DataFrame, by_id: bool) -> tuple[pd.Series, pd.DataFrame]:
    """Which posts are retweets, and the links: place, relation, other, and `by`, which says what `other` is.

    `by` is "account" for an author as they are keyed, "handle" for a name to look up, "post" for a post's id.
    """
    places, text = posts["place"].to_numpy(), posts["text"].set_axis(posts["place"])
    cells = cells.set_axis(places)
    is_retweet = text.str.match(r"\s*RT @\w") | _flagged(cells)

    found = []
    for relation in _RELATIONS:
        ids, handles = (find(cells.columns, names) for names in LINKS[relation])
        choices = [(ids if by_id else None, "account"), (handles, "handle")]
        if relation == "replies" and (parent := find(cells.columns, _PARENT)):
            choices.append((parent, "post"))
        # A retweet's quotes and mentions are those of the post that it repeats.
        pending = pd.Series(True, places) if relation == "retweets" else ~is_retweet
        for name, by in choices:
            if name:
                others = _listed(column(cells, name)[pending], relation)
                if key(name) in _MAYBE_COUNTS:
                    others = others[~others.str.isdigit()]
                found.append(pd.DataFrame({"relation": relation, "other": others, "by": by}))
                pending[others.index] = False
        if relation == "retweets":
            is_retweet |= ~pending
        if relation != "replies" or not any(name for name, _ in choices):
            others = _in_text(text[pending], relation)
            found.append(pd.DataFrame({"relation": relation, "other": others, "by": "handle"}))
    drawn = pd.concat(found).rename_axis("place").reset_index()
    has_author = posts["author"].set_axis(places) != ""
    return is_retweet.set_axis(posts.index), drawn[has_author[drawn["place"]].to_numpy()]


def _flagged(cells: pd.DataFrame) -> pd.Series:
    name = find(cells.columns, FLAGS)
    yes = ("true", "yes") if key(name or "") in _MAYBE_COUNTS else ("true", "yes", "1")
    return column(cells, name).str.lower().isin(yes)


def _listed(cells: pd.Series, relation: str) -> pd.Series:
    """The accounts in each cell: one, several with separators, or a list of objects from twint or twarc."""
    cells = cells[cells != ""]
    if (objects := cells.str.contains("{", regex=False)).any():
        names = cells[objects].str.findall(r"""(?:screen_name|username)["']: *["']([^"']+)""")
        cells[objects] = names.str.join(",").to_numpy()
    others, rounded = identifiers(split(cells, r"""[\s,;|\[\]"']+"""))
    others = others[~rounded & ~others.str.lower().isin(_NOT_ACCOUNTS)]
    return others if relation == "mentions" else others[~others.index.duplicated()]


def _in_text(text: pd.Series, relation: str) -> pd.Series:
    if relation == "mentions":
        # Splitting at each @ that follows no letter passes over e-mail addresses.
        pieces = split(" " + text[text.str.contains("@", regex=False)], r"[^\w/]@")
        return _first_handle(pieces[pieces.index.duplicated()], "")
    opening = {"retweets": r"\s*RT @", "replies": "@"}.get(relation)
    return _first_handle(text, opening) if opening else text[:0]


def _first_handle(text: pd.Series, opening: str) -> pd.Series:
    handles = extract(text, f"^{opening}(?P<handle>{_HANDLE})")["handle"]
    return handles[handles != ""]
