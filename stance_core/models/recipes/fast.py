"""For millions of posts: a student of `auto` that reads only words, and asks its teacher when in doubt."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import softmax

from stance_core import progress
from stance_core.errors import InputError
from stance_core.features.source import Features
from stance_core.features.words import bag_of_words
from stance_core.models.channel import Channel, Learned
from stance_core.models.fusion import log_odds
from stance_core.models.recipes.auto import Auto
from stance_core.models.ridge import Linear, Ridge
from stance_core.models.task import Task

_FEWEST_LESSONS = 200
_PENALTY = 0.7


@dataclass(frozen=True)
class Cascade(Channel):
    student: Linear
    teacher: Channel
    margin: float
    """The teacher is asked when the student's two best classes are closer than this, in log-odds."""
    agreement: float
    """With the teacher's stances, on posts that the student did not learn from."""
    examined: int

    def predict(self, posts: pd.DataFrame, features: Features) -> np.ndarray:
        scores = self.student(bag_of_words(posts["text"].tolist()))
        probabilities, doubtful = softmax(scores, axis=1), _margins(scores) < self.margin
        if doubtful.any():
            probabilities[doubtful] = self.teacher.predict(posts[doubtful], features)
        return probabilities

    def remark(self) -> str:
        return (
            f"The student gives its teacher's stance on {self.agreement:.0%} of {self.examined:,} posts "
            "that it did not learn from."
        )


@dataclass(frozen=True)
class Fast(Auto):
    lessons: int = 10_000
    """How many of the user's posts the teacher reads for the student."""
    doubt: float = 0.09
    """The share of posts that the student passes to the teacher."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self.doubt <= 1 or self.lessons < _FEWEST_LESSONS:
            raise InputError(f"doubt must be from 0 to 1, and lessons at least {_FEWEST_LESSONS}.")

    @property
    def unlabelled(self) -> int:
        return self.lessons

    def scoring_seconds(self, posts: int, cores: int) -> float:
        return self.seconds(0, posts) + self.encoding_seconds * self.doubt * posts / cores

    def learn_text(self, task: Task, features: Features) -> Learned:
        teacher = super().learn_text(task, features)
        pool = task.unlabelled.head(self.lessons)
        if len(pool) < _FEWEST_LESSONS:
            return teacher  # So few posts take the teacher only seconds.

        # A student per fold too, of a teacher that never saw that fold, keeps the held-out scores honest.
        lessons = [log_odds(teacher.channel.predict(pool, features))]
        progress.report("Teaching the student")
        for fold in np.unique(task.folds):
            blind = super().learn_text(replace(task, labelled=task.labelled[task.folds != fold]), features)
            lessons.append(log_odds(blind.channel.predict(pool, features)))
        words, exam = bag_of_words(pool["text"].tolist()), max(len(pool) // 20, 50)
        ridge = Ridge(words[exam:])
        student, *blind_students = (_imitate(ridge, lesson[exam:]) for lesson in lessons)

        answers = student(words[:exam])
        margin = float(np.quantile(_margins(answers), self.doubt))
        agrees = (answers.argmax(1) == lessons[0][:exam].argmax(1)) | (_margins(answers) < margin)
        held_out = np.array(teacher.held_out)
        for fold, blind_student in zip(np.unique(task.folds), blind_students, strict=True):
            rows = np.flatnonzero(task.folds == fold)
            scores = blind_student(bag_of_words(task.labelled["text"].iloc[rows]))
            sure = _margins(scores) >= margin
            held_out[rows[sure]] = softmax(scores[sure], axis=1)
        return Learned(Cascade(student, teacher.channel, margin, float(agrees.mean()), exam), held_out)


def _imitate(ridge: Ridge, lesson: np.ndarray) -> Linear:
    """A student's scores vary less than its teacher's. Its lean must shrink too, or rare classes vanish."""
    lean = lesson.mean(0)
    student = ridge.imitate(lesson - lean, _PENALTY)
    return Linear(student.weights, student.bias + 0.7 * lean)


def _margins(scores: np.ndarray) -> np.ndarray:
    ranked = np.sort(scores, axis=1)
    return ranked[:, -1] - ranked[:, -2]
