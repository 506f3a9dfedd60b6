"""The names that every layer shares."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache
from zoneinfo import available_timezones

from stance_core.errors import InputError

STANCES = ("favor", "against", "none")
PROBABILITIES = tuple(f"p_{stance}" for stance in STANCES)
RELATIONS = ("follows", "likes", "retweets", "quotes", "mentions", "replies")

# How a post came to be labelled: imported, drawn at random, chosen by the model or a person, or ruled on.
ORIGINS = ("file", "audit", "queue", "review", "settled")
# The origin of a label that no person gave. It is stored apart, as a machine label.
MACHINE_ORIGIN = "model"
# How the labelled posts of a file were drawn: at random, at random within each stance, or by choice.
SAMPLES = ("random", "by-class", "picked")


# A network channel reads one relation from one end. "A follows B" feeds A's friends and B's followers.
NETWORK_CHANNELS = {
    "followers": ("follows", "target"),
    "friends": ("follows", "source"),
    "likes": ("likes", "source"),
    "retweets": ("retweets", "source"),
    "quotes": ("quotes", "source"),
    "mentions": ("mentions", "source"),
    "replies": ("replies", "source"),
}
CHANNELS = ("text", *NETWORK_CHANNELS)
# From machine labels: the annotators' own answers, and a text model that learned from them.
MACHINE_CHANNELS = ("machine", "student")


@dataclass(frozen=True)
class Target:
    """What a stance is taken towards, and which posts are about it.

    Its posts are those that match every keyword group; with `takes_imported`, those imported under it; and
    with `takes_unassigned`, those imported under no target. `languages`, if any, narrows all three.
    """

    id: int
    name: str
    description: str = ""
    two_classes: bool = False
    keywords: tuple[tuple[str, ...], ...] = ()
    languages: tuple[str, ...] = ()
    takes_unassigned: bool = False
    guidelines: str = ""
    takes_imported: bool = True

    @property
    def classes(self) -> tuple[str, ...]:
        return STANCES[:2] if self.two_classes else STANCES

    @property
    def topic(self) -> str:
        """The words that complete "The author supports ..." for the text encoder."""
        return self.description or self.name


@dataclass(frozen=True)
class Question:
    """A post to label. `origin` says how it was picked."""

    post_id: str
    origin: str
    text: str
    created_at: datetime | None
    guess: str | None
    certainty: float | None


@cache
def time_zones() -> tuple[str, ...]:
    """Listing them walks the disk, so it is done once."""
    return tuple(sorted(available_timezones()))


def find_time_zone(name: str) -> str:
    """A zone's proper name, given in any letter case."""
    for zone in time_zones():
        if zone.lower() == name.lower():
            return zone
    raise InputError(f'No time zone "{name}". Use a name such as UTC or America/New_York.')
