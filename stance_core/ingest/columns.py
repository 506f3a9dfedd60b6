"""Recognising what each column of a table holds from its name."""

import re
import shlex
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

from stance_core.errors import InputError
from stance_core.ingest.table import NothingToReadError

_HOLDS_LEVELS = "it holds daily policy levels. In the app, import them on the Timeline page, under Policy."


@lru_cache(4096)  # The search for a header tries every cell of the first rows, for every role.
def key(name: str) -> str:
    """A column's name without letter case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).lower())


def find(columns: Iterable[str], names: str) -> str | None:
    """The column named by the earliest of the space-separated `names`."""
    by_key = {key(column): column for column in reversed(list(columns))}
    return next((by_key[key(name)] for name in names.split() if key(name) in by_key), None)


@dataclass(frozen=True)
class Kind:
    """A kind of table: the roles of its columns, each with its known names, likeliest first."""

    name: str
    roles: Mapping[str, str]
    required: tuple[str, ...]

    def recognise(self, columns: Sequence[str], chosen: Mapping[str, str]) -> dict[str, str]:
        """Each role's column. A choice by the user beats a name, and an empty choice leaves the role out."""
        found = {role: name if name in columns else find(columns, key(name)) for role, name in chosen.items()}
        for role, names in self.roles.items():
            if role not in chosen:
                found[role] = find((column for column in columns if column not in found.values()), names)
        return {role: column for role, column in found.items() if column}

    def is_complete(self, columns: Sequence[str], chosen: Mapping[str, str]) -> bool:
        return set(self.required) <= self.recognise(columns, chosen).keys()

    def require(self, name: str, columns: Sequence[str], chosen: Mapping[str, str]) -> dict[str, str]:
        """Like `recognise`, but the required roles and the user's choices must be there."""
        if unknown := chosen.keys() - self.roles.keys():
            raise InputError(f'No role "{min(unknown)}" in {self.name}. Use one of: {", ".join(self.roles)}.')
        found = self.recognise(columns, chosen)
        listed = ", ".join(column[:40] for column in columns[:30]) or "nothing"
        for role, column in chosen.items():
            if column and role not in found:
                raise NothingToReadError(f'{name}: no column "{column}" for {role}. Found: {listed}.')
        for role in self.required:
            if role not in found:
                unused = [column for column in columns if column not in found.values()]
                example = unused[-1 if role == "text" else 0][:40] if unused else "NAME"
                if OXCGRT.is_complete(columns, {}) and find(columns, "jurisdiction"):
                    raise NothingToReadError(f"{name}: {_HOLDS_LEVELS}", "Use `stance import levels`.")
                problem = f"{name}: no {role} column. Found: {listed}."
                if (other := likeliest_kind(columns)) and other is not self:
                    problem += f" It looks like a table of {other.name}: import it as {other.name}."
                raise NothingToReadError(problem, f"Name it with --column {role}={shlex.quote(example)}.")
        return found

    def count_known(self, row: Sequence[str], chosen: Mapping[str, str]) -> int:
        """How many of a row's cells are known column names."""
        known = self._keys | {key(name) for name in chosen.values() if key(name)}
        return len({key(cell) for cell in row if len(cell) < 200} & known)

    @cached_property
    def _keys(self) -> set[str]:
        return {key(name) for names in self.roles.values() for name in names.split()}


def likeliest_kind(columns: Sequence[str]) -> Kind | None:
    """Of the kinds whose required columns are all there, the one that explains the most columns."""
    found = {kind.name: kind.recognise(columns, {}) for kind in KINDS.values()}
    complete = [kind for kind in KINDS.values() if kind.is_complete(columns, {})]
    best = max(complete, key=lambda kind: len(found[kind.name]), default=None)
    # Posts whose text column has a name that we do not know can pass for any other kind.
    return best if best and len(found[best.name]) >= len(found[POSTS.name]) + (best is AUTHORS) else None


# The columns that name the other end of an edge, by relation: as an account id, and as a handle.
LINKS = {
    "follows": (
        "followee_id followed_id following_id friend_id",
        "followee followed following friend follows",
    ),
    "likes": ("liked_user_id liked_id", "liked liked_user"),
    "retweets": (
        "retweeted_user_id retweet_user_id retweet_userid user_rt_id",
        "retweeted_user retweeted_username retweet_screen_name retweet_of retweeted",
    ),
    "quotes": ("quoted_user_id", "quoted_user quoted_username quoted_screen_name quote_author quoted"),
    "mentions": (
        "mentioned_user_ids mentions_user_id",
        "mentions mentioned mentioned_users entities.mentions",
    ),
    "replies": (
        "in_reply_to_user_id_str in_reply_to_user_id reply_to_user_id",
        "in_reply_to_screen_name in_reply_to_username reply_to_screen_name replied_user reply_to",
    ),
}
HANDLES = "username screen_name user.screen_name author.username author.handle handle twitter_screen_name"

_ID = "id_str post_id tweet_id status_id id uri message_id comment_id resource_id document_id"
_DATE = (
    "created_at timestamp created_utc datetime tweet_created_at created published_at published posted_at "
    "post_date tweet_date date_created created_date creation_date created_time tweet_time date day time"
)
_STANCE = "stance stance_label label"

POSTS = Kind(
    "posts",
    {
        "text": "full_text text tweet tweet_text post_text body content raw_content hit_sentence "
        "message post comment comment_text selftext tweet_content tweets snippet sentence",
        "id": _ID,
        "author": f"author author_id user_id_str user_id author.did account_id {HANDLES} user account "
        "influencer author_name poster",
        "created_at": _DATE,
        "target": "target stance_target",
        "stance": _STANCE,
        "lang": "lang language language_code",
    },
    ("text",),
)
EDGES = Kind(
    "edges",
    {
        "source": "source source_id src from from_id from_node_id from_user source_user follower follower_id "
        "id1 node1 user1 retweeter sender user_id author_id user author",
        "target": "target target_id dst receiver to to_id to_node_id to_user target_user node2 user2 "
        + " ".join(["id2", *(name for names in LINKS.values() for name in names)]),
        "relation": "relation relationship relation_type edge_type interaction kind",
        "weight": "weight count frequency strength",
    },
    ("source", "target"),
)
EVENTS = Kind(
    "events",
    {
        "date": "date event_date start_date start day when datetime timestamp",
        "title": "title event event_name policy headline measure name label description text",
        "kind": "kind type category",
    },
    ("date", "title"),
)
LABELS = Kind(
    "labels",
    {
        "id": _ID,
        "stance": _STANCE,
        "target": "target stance_target",
        "coder": "coder annotator rater labeller labeler",
        "origin": "origin",
        "labelled_at": "labelled_at labeled_at",
        "text": "text tweet",
    },
    ("id", "stance"),
)
AUTHORS = Kind(
    "authors",
    {
        "author": f"author author_id user_id twitter_id account_id did user account {HANDLES}",
        "handle": f"{HANDLES} twitter_name",
    },
    ("author",),
)
# An OxCGRT file, and the rows that `oxcgrt.Tracker` makes of it. Neither is in `KINDS`.
OXCGRT = Kind(
    "levels",
    {
        **{place: f"{place}_name" for place in ("country", "region", "city")},
        **{name: name for name in ("country_code", "region_code", "city_code", "jurisdiction", "date")},
    },
    ("country", "country_code"),
)
LEVELS = Kind("levels", {"date": "date", "level": "level"}, ("date", "level"))
KINDS = {kind.name: kind for kind in (POSTS, EDGES, LABELS, EVENTS, AUTHORS)}
