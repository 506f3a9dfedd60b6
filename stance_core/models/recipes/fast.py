"""For millions of posts: a quick student, distilled from `auto` on the user's own posts."""

from dataclasses import dataclass, replace

import numpy as np

from stance_core import progress
from stance_core.errors import InputError
from stance_core.features import hub
from stance_core.features.source import Features
from stance_core.models.cascade import teach
from stance_core.models.channel import Learned
from stance_core.models.fusion import log_odds
from stance_core.models.recipes.auto import Auto
from stance_core.models.task import Task

_FEWEST_LESSONS = 200
_STUDENT_COST = 0.25  # of the teacher's encoding time


@dataclass(frozen=True)
class Fast(Auto):
    student: str = "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33"
    """The small encoder that reads the doubtful posts."""
    doubt: float = 0.35
    """The share of posts that it reads."""
    lessons: int = 10_000
    """How many of the user's posts the teacher reads for the student."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self.doubt <= 1 or self.lessons < _FEWEST_LESSONS:
            raise InputError(f"doubt must be from 0 to 1, and lessons at least {_FEWEST_LESSONS}.")

    @property
    def unlabelled(self) -> int:
        return self.lessons

    def scoring_seconds(self, posts: int, cores: int) -> float:
        return self.seconds(0, posts) + self.encoding_seconds * _STUDENT_COST * self.doubt * posts / cores

    def learn_text(self, task: Task, features: Features) -> Learned:
        teacher = super().learn_text(task, features)
        pool = task.unlabelled.head(self.lessons)
        if len(pool) < _FEWEST_LESSONS:
            return teacher  # So few posts take the teacher only seconds.
        encoder, size = hub.locate(self.student), max(len(pool) // 20, 50)
        exam, taught = pool[:size], pool[size:]

        # A student per fold too, of a teacher that never saw that fold, keeps the held-out scores honest.
        folds, teachers = [], [teacher.channel]
        for out, rest in task.without_each_fold():
            folds.append(out)
            teachers.append(super().learn_text(rest, features).channel)
        lessons = [log_odds(channel.predict(taught, features)) for channel in teachers]
        progress.report("Teaching the student")
        student, *blind = teach(lessons, taught, exam, task.topic, encoder, self.doubt, features)

        held_out = np.zeros((len(task.labelled), len(task.classes)))
        for out, channel in zip(folds, blind, strict=True):
            held_out[out] = channel.predict(task.labelled[out], features)
        answers = [channel.predict(exam, features).argmax(1) for channel in (student, teacher.channel)]
        note = (
            f"The student gives the same stance as `auto` on {np.equal(*answers).mean():.0%} of {size:,} "
            "posts that it did not learn from."
        )
        return Learned(replace(student, note=note), held_out)
