"""What a timeline shows."""

import datetime as dt
from dataclasses import dataclass

from stance_core.errors import InputError, check_choice
from stance_core.opinion.dates import Stretch, as_date

PERIODS = ("day", "week", "month", "all")
VOICES = ("post", "author")
# What posts can be split by, besides any imported column.
BY_FILE, BY_COMMUNITY = "file", "community"
LONGEST_WINDOW = 60


@dataclass(frozen=True)
class Options:
    period: str = "day"
    """A week starts on Monday. "all" is one period from `start` to `end`."""
    smooth: int = 1
    """Pool `net` over this odd number of periods, centred, and never across a gap."""
    voice: str = "post"
    """With "author", an author's posts in one period share one vote."""
    retweets: bool = True
    files: tuple[str, ...] = ()
    """Only the posts, and so the labels, that these imported files brought."""
    split: str | None = None
    groups: tuple[str, ...] = ()
    """Which values of `split` get a series of their own. Default: the largest."""
    start: dt.date | None = None
    end: dt.date | None = None
    window: int = 7
    """The days compared on each side of an event. Change points are at least half as many apart."""
    real_authors: bool = True
    """Whether a series may bear an author's name. Files and the report default to pseudonyms."""

    def __post_init__(self) -> None:
        check_choice("period", self.period, PERIODS)
        check_choice("voice", self.voice, VOICES)
        if self.smooth not in range(1, 92, 2):
            raise InputError(f"Smoothing takes an odd number of periods from 1 to 91; found {self.smooth}.")
        if self.window not in range(2, LONGEST_WINDOW + 1):
            raise InputError(f"An event's window takes 2 to {LONGEST_WINDOW} days; found {self.window}.")
        if self.groups and not self.split:
            raise InputError("Groups are values of what the posts are split by: name the split too.")
        for name in ("files", "groups"):
            value = getattr(self, name)
            object.__setattr__(self, name, (value,) if isinstance(value, str) else tuple(value))
        for name in ("start", "end"):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, as_date(getattr(self, name)))
        if self.start and self.end and self.start > self.end:
            raise InputError(f"The start, {self.start}, is after the end, {self.end}.")

    @property
    def dates(self) -> Stretch:
        return Stretch.of((self.start or dt.date.min, self.end or dt.date.max))

    @property
    def scope(self) -> str:
        """Which posts are shown, in words. Empty if all are."""
        parts = {
            f"Posts of {', '.join(self.files)}.": self.files,
            f"Split by {self.split}.": self.split,
            f"Shown from {self.start or 'the start'} to {self.end or 'the end'}.": self.start or self.end,
        }
        return " ".join(part for part, applies in parts.items() if applies)
