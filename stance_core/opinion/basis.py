"""What a timeline rests on, in numbers and in words."""

import datetime as dt
from dataclasses import dataclass

import numpy as np

from stance_core.opinion.dates import Stretch
from stance_core.opinion.estimate import Opinion
from stance_core.opinion.posts import UNKNOWN
from stance_core.opinion.sample import FEWEST_LABELS, unsampled
from stance_core.wording import counted

_MANY_UNSAMPLED = 0.2


@dataclass(frozen=True)
class Basis:
    posts: int
    """In the chosen dates, as are the counts up to `unscored`. The sample spans all dates."""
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
    undeclared: tuple[int, ...]
    """The imports with no declared design that had labels set aside."""
    unsampled: float
    """The share of the posts that lie outside the dates or imports from which the sample was drawn."""

    @classmethod
    def of(cls, opinion: Opinion, dates: Stretch, undated: int) -> "Basis":
        posts, labels, sample = opinion.posts, opinion.labels, opinion.sample
        rows, cells = posts.between(*dates), dates.holds(posts.cells.day)
        days = np.unique(posts.cells.day[cells]).astype("datetime64[D]").tolist()
        size = posts.cells.size * cells
        return cls(
            posts=int(size.sum()),
            undated=undated,
            days=len(days),
            first_day=min(days, default=None),
            last_day=max(days, default=None),
            retweets=int(posts.is_retweet[rows].sum()),
            labelled=int((labels.label[rows] != UNKNOWN).sum()),
            model_only=int(labels.model_only[rows].sum()),
            unscored=int((labels.stance[rows] == UNKNOWN).sum()),
            method="labels" if days and (labels.label[rows] != UNKNOWN).all() else opinion.method,
            usable_labels=len(sample.rows),
            queued_labels=len(sample.queued),
            set_aside=sample.set_aside,
            drawn_by_class=sample.by_class,
            undeclared=sample.undeclared if labels.model_only.any() else (),
            unsampled=unsampled(labels, sample) @ size / size.sum() if days and sample.is_enough else 0,
        )

    @property
    def labels_needed(self) -> int:
        """How many more random labels would bring an interval."""
        needs_some = self.method == "counted" and self.model_only
        return max(FEWEST_LABELS - self.usable_labels, 0) if needs_some else 0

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
        if not self.posts:
            return "There are no posts in these dates."
        if self.method == "labels":
            return "Every post is labelled, or repeats one that is, so net is exact for these posts."
        if self.method == "counted" and not self.model_only:
            return "No interval: only the labelled posts are counted until a model has scored the others."
        aside = "; ".join(f"{count:,} {why}" for why, count in self.set_aside.items())
        if self.method == "calibrated":
            drawn = "labels drawn class by class" if self.drawn_by_class else "random labels"
            queued = f" and {self.queued_labels:,} from the queue" if self.queued_labels else ""
            sentences = [
                f"Net is corrected with {self.usable_labels:,} {drawn}{queued}, and its 90% interval "
                "includes the model's errors.",
                f"Other labels count for their own posts only: {aside}." if aside else "",
                self.advice if self.undeclared or self.unsampled > _MANY_UNSAMPLED else "",
            ]
        else:
            counting = "No interval: net counts labels and predictions at face value."
            first = "A first reading, with no interval: its level can be far off, and pulls towards zero."
            sentences = [
                counting if self.labelled else first,
                f"Some labels cannot measure the model's errors: {aside}." if aside else "",
                self.advice,
            ]
        return " ".join(filter(None, sentences))

    @property
    def advice(self) -> str:
        """One sentence on what would sharpen the answer most. Empty if every post is labelled."""
        if self.method == "labels" or not (self.model_only or self.unscored):
            return ""
        if self.unscored > self.model_only:
            return f"Score the other {counted(self.unscored, 'post')} with a model to sharpen the answer."
        imports = f"{'imports' if self.undeclared[1:] else 'import'} {', '.join(map(str, self.undeclared))}"
        declare = f", or declare how the labels of {imports} were drawn (random, by-class or picked)"
        ending = f"{declare}." if self.undeclared else "."
        if self.labels_needed:
            more = counted(self.labels_needed, "more post")
            return f"Label {more} drawn at random to measure the model's errors and get intervals{ending}"
        if self.unsampled > _MANY_UNSAMPLED:
            return (
                f"About {self.unsampled:.0%} of the posts come from dates or imports that the labels do not "
                f"reach: to narrow their intervals, label more posts drawn at random{ending}"
            )
        more = counted(min(round(self.usable_labels, -1), self.model_only), "more post")
        return f"To narrow the intervals, label {more} drawn at random{ending}"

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
