"""What a timeline rests on, in numbers and in words."""

import datetime as dt
from dataclasses import dataclass

import pandas as pd

from stance_core.opinion.estimate import Opinion
from stance_core.opinion.posts import UNKNOWN
from stance_core.opinion.sample import FEWEST_LABELS
from stance_core.wording import counted


@dataclass(frozen=True)
class Basis:
    posts: int
    """With a date. The other counts are of these."""
    undated: int
    days: int
    """That have posts."""
    first_day: dt.date | None
    last_day: dt.date | None
    retweets: int
    labelled: int
    model_only: int
    """With only a prediction."""
    unscored: int
    """With neither label nor prediction."""
    method: str
    usable_labels: int
    queued_labels: int
    set_aside: dict[str, int]
    drawn_by_class: bool

    @classmethod
    def of(cls, opinion: Opinion, undated: int) -> "Basis":
        posts, sample = opinion.posts, opinion.sample
        days = pd.unique(posts.day).astype("datetime64[D]").tolist()
        return cls(
            posts=len(posts),
            undated=undated,
            days=len(days),
            first_day=min(days, default=None),
            last_day=max(days, default=None),
            retweets=int(posts.is_retweet.sum()),
            labelled=int((posts.label != UNKNOWN).sum()),
            model_only=int(posts.model_only.sum()),
            unscored=int((posts.stance == UNKNOWN).sum()),
            method=opinion.method,
            usable_labels=len(sample.rows),
            queued_labels=len(sample.queued),
            set_aside=sample.set_aside,
            drawn_by_class=sample.shares is not None,
        )

    @property
    def labels_needed(self) -> int:
        """How many more random labels would bring an interval."""
        return (
            max(FEWEST_LABELS - self.usable_labels, 0) if self.method == "counted" and self.model_only else 0
        )

    @property
    def counts(self) -> dict[str, str]:
        numbers = {
            "Posts": self.posts,
            "Retweets": self.retweets,
            "Labelled": self.labelled,
            "Not scored": self.unscored,
            "With no date": self.undated,
            "Days with posts": self.days,
        }
        dates = {"From": str(self.first_day), "To": str(self.last_day)}
        return {name: f"{number:,}" for name, number in numbers.items()} | dates

    @property
    def summary(self) -> str:
        """How net was found, and what would improve it."""
        if self.method == "labels":
            return "Every post is labelled, or repeats one that is, so net is exact for these posts."
        if not self.model_only:
            return "No interval: only the labelled posts are counted until a model has scored the others."
        aside = "; ".join(f"{count:,} {why}" for why, count in self.set_aside.items())
        if self.method == "calibrated":
            drawn = "labels that seem drawn class by class" if self.drawn_by_class else "random labels"
            drawn += f" and {self.queued_labels:,} from the queue" if self.queued_labels else ""
            return (
                f"Net is corrected with {self.usable_labels:,} {drawn}, and its 90% interval includes the "
                "model's errors."
                + (f" Other labels count for their own posts only: {aside}." if aside else "")
            )
        counting = "No interval: net counts labels and predictions at face value."
        first = "A first reading, with no interval: its level can be far off, and pulls towards zero."
        return (
            (counting if self.labelled else first)
            + (f" Some labels cannot measure the model's errors: {aside}." if aside else "")
            + f" Label {counted(self.labels_needed, 'more post')} drawn at random to get one; "
            "a few hundred narrow it."
        )

    @property
    def partial(self) -> str:
        return f"Partial: {self.unscored:,} of {self.posts:,} posts are not scored yet."

    @property
    def cautions(self) -> list[str]:
        """The posts that the timeline leaves out."""
        left_out = {
            self.partial: self.unscored,
            f"{counted(self.undated, 'post has', 'posts have')} no date.": self.undated,
        }
        return [caution for caution, count in left_out.items() if count]
