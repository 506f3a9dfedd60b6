"""Recognising what each column of a table holds from its name."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import pandas as pd


@lru_cache(1 << 14)  # the search for a header tries every cell of the first rows, for every role
def key(name: str) -> str:
    """A column's name without letter case, spacing and punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).lower())


def find(columns: Iterable[str], names: str) -> str | None:
    """The column named by the earliest of the space-separated `names`."""
    by_key = _by_key(tuple(columns.tolist() if isinstance(columns, pd.Index) else columns))
    return next((by_key[key(name)] for name in names.split() if key(name) in by_key), None)


@lru_cache(8)
def _by_key(columns: tuple[str, ...]) -> dict[str, str]:
    return {key(column): column for column in reversed(columns)}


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
                # A date may be read from an id. Labelling tools put an underscore before their own times.
                taken = {column for other, column in found.items() if (role, other) != ("id", "created_at")}
                free = (column for column in columns if column not in taken)
                found[role] = find((it for it in free if role != "created_at" or it[:1] != "_"), names)
        return {role: column for role, column in found.items() if column}

    def is_complete(self, columns: Sequence[str], chosen: Mapping[str, str]) -> bool:
        return set(self.required) <= self.recognise(columns, chosen).keys()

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
# Further names that mean a link only in a table of posts.
_ONLY_IN_POSTS = {
    "retweets": (
        "retweeted_status.user.id_str retweetedTweet.user.id reblog.account.id",
        "retweeted_status.user.screen_name retweetedTweet.user.username retweetedTweet",
    ),
    "quotes": (
        "quoted_user_did quoted_status.user.id_str quotedTweet.user.id",
        "quoted_user_handle quoted_status.user.screen_name quotedTweet.user.username quotedTweet quote_url",
    ),
    "mentions": (
        "mentioned_ids mentioned_user_dids",
        "mentioned_names mentioned_user_names mentioned_user_handles mentions_screen_name user_mentions "
        "entities.user_mentions",
    ),
    "replies": (
        "to_userid to_user_did in_reply_to_account_id inReplyToUser.id",
        "to_username replied_to_user inReplyToUser.username inReplyToUser",
    ),
}
POST_LINKS = {
    relation: (f"{LINKS[relation][0]} {ids}", f"{LINKS[relation][1]} {handles}")
    for relation, (ids, handles) in _ONLY_IN_POSTS.items()
}
AUTHOR_IDS = "author_id user_id_str user_id author.did account_id user_did from_user_id"
HANDLES = (
    "username screen_name user.screen_name author.username author.handle handle twitter_screen_name "
    "user_handle user.username account.acct account_handle from_user_name"
)

_ID = "id_str post_id tweet_id status_id id uri message_id comment_id resource_id document_id"
# Times that say they are in UTC come before `timestamp`, which some tools write on their own clock.
_DATE = (
    "created_at timestamp_utc unix_timestamp date_unixtime timestamp created_utc datetime tweet_created_at "
    "created published_at published posted_at post_date tweet_date date_created created_date creation_date "
    "created_time tweet_time date day time tweet_created post_created create_time date_utc datetime_utc "
    "created_at_utc date_posted date_published publish_date published_date publication_date post_time "
    "tweet_timestamp comment_date local_time"
)
_STANCE = "stance stance_label label"
_CHANCE = ("p_{}", "prob_{}", "probability_{}", "{}_prob", "{}_probability", "{}")

POSTS = Kind(
    "posts",
    {
        "text": "full_text text tweet tweet_text post_text body content raw_content hit_sentence "
        "message post comment comment_text selftext tweet_content tweets snippet sentence",
        "id": _ID,
        "author": f"author {AUTHOR_IDS} {HANDLES} user account "
        "influencer author_name poster profile_id from_id",
        "created_at": _DATE,
        "target": "target stance_target",
        "stance": _STANCE,
        "lang": "lang language language_code language_guess user_langs",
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
# A machine's labels. Nothing in a file's columns tells them from people's, so it is not in `KINDS`.
PREDICTIONS = Kind(
    "predictions",
    {
        "id": _ID,
        "stance": f"predicted prediction predicted_stance predicted_label llm_stance llm_label {_STANCE}",
        **{
            f"p_{words[0]}": " ".join(form.format(word) for form in _CHANCE for word in words)
            for words in (("favor", "favour"), ("against",), ("none", "neutral", "neither"))
        },
        "target": LABELS.roles["target"],
        "coder": f"{LABELS.roles['coder']} model",
        "text": LABELS.roles["text"],
    },
    ("id",),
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
