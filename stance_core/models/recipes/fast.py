"""For millions of posts: a quick student, distilled from `auto` on the user's own posts."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import softmax

from stance_core import progress
from stance_core.errors import InputError
from stance_core.features import hub, nli
from stance_core.features.hub import Checkpoint
from stance_core.features.source import Features
from stance_core.features.words import bag_of_words
from stance_core.models.channel import Learned
from stance_core.models.coverage import TextReader, coverage_of
from stance_core.models.fusion import log_odds
from stance_core.models.queue import margins
from stance_core.models.recipes.auto import Auto
from stance_core.models.ridge import Linear, Ridge
from stance_core.models.task import Task
from stance_core.results import LanguageCoverage
from stance_core.wording import on_languages

_SHORT_HYPOTHESES = nli.HYPOTHESES[2:]
_FEWEST_POSTS = 200
_STUDENT_COST = 0.25  # of the teacher's encoding time


@dataclass(frozen=True)
class Fast(Auto):
    student: str = "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33"
    """The small encoder that reads the doubtful posts."""
    doubt: float = 0.35
    """The share of posts that it reads."""
    lessons: int = 10_000
    """How many unlabelled posts the teacher scores for the student to learn from."""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not 0 <= self.doubt <= 1 or self.lessons < _FEWEST_POSTS:
            raise InputError(f"doubt must be from 0 to 1, and lessons at least {_FEWEST_POSTS}.")

    @property
    def unlabelled(self) -> int:  # type: ignore[override]
        return self.lessons

    def scoring_seconds(self, posts: int, cores: int) -> float:
        return self.seconds(0, posts) + self.encoding_seconds * _STUDENT_COST * self.doubt * posts / cores

    def learn_text(self, task: Task, features: Features) -> Learned:
        teacher = super().learn_text(task, features)
        pool = task.unlabelled.head(self.lessons)
        if len(pool) < _FEWEST_POSTS:
            return teacher  # So few posts take the teacher only seconds.
        size = max(len(pool) // 20, 50)
        holdout, posts = pool[:size], pool[size:]

        # Held-out predictions come from one more student per fold, whose teacher never saw that fold.
        folds, teachers = [], [teacher.channel]
        for out, rest in task.without_each_fold():
            folds.append(out)
            teachers.append(super().learn_text(rest, features).channel)
        logits = [log_odds(channel.predict(posts, features)) for channel in teachers]
        progress.report("Training the student")
        student, *students = self._students(logits, posts, holdout, task.topic, features)

        held_out = np.zeros((len(task.labelled), len(task.classes)))
        for out, channel in zip(folds, students, strict=True):
            held_out[out] = channel.predict(task.labelled[out], features)
        by_fold = np.array(teacher.by_fold)
        by_fold[task.folds, np.arange(len(held_out))] = held_out
        answers = [channel.predict(holdout, features).argmax(1) for channel in (student, teacher.channel)]
        note = (
            f"The student gives the same stance as `auto` on {np.equal(*answers).mean():.0%} of {size:,} "
            "posts that it did not learn from."
        )
        coverage = tuple(_as_student(row) for row in coverage_of(teacher.channel))
        note = " ".join([note, *on_languages(coverage)])
        return Learned(replace(student, note=note, coverage=coverage), held_out, by_fold)

    def _students(
        self, teacher_logits: list, posts: pd.DataFrame, holdout: pd.DataFrame, topic: str, features: Features
    ) -> Iterator["Cascade"]:
        """A student per teacher. Each passes the share `doubt` of `holdout` to its second stage."""
        encoder = hub.locate(self.student)
        states = _states(posts, topic, encoder, features)
        on_words, on_states = Ridge(bag_of_words(posts["text"].tolist())), Ridge(states)
        holdout_words = bag_of_words(holdout["text"].tolist())
        for logits in teacher_logits:
            # Its scores vary less than the teacher's, so its bias must shrink too, or rare classes vanish.
            wanted = logits - 0.2 * logits.mean(0)
            first, second = on_words.regress(wanted, penalty=0.7), on_states.regress(wanted, penalty=3)
            rest = on_words.regress(wanted - second(states), penalty=1.5)
            margin = float(np.quantile(margins(first(holdout_words)), self.doubt))
            yield Cascade(topic, encoder, first, margin, second, rest)


@dataclass(frozen=True)
class Cascade(TextReader):
    """A student in two stages: words settle most posts, and a small encoder reads the doubtful ones."""

    topic: str
    encoder: Checkpoint
    first: Linear
    """On words."""
    margin: float
    """A post is doubtful if the first stage's two best classes are closer than this, in log-odds."""
    second: Linear
    """On the encoder's states."""
    rest: Linear
    """On words: the residual of the second stage."""

    def predict(self, posts: pd.DataFrame, features: Features) -> np.ndarray:
        words = bag_of_words(posts["text"].tolist())
        scores = self.first(words)
        if (doubtful := margins(scores) < self.margin).any():
            states = _states(posts[doubtful], self.topic, self.encoder, features)
            scores[doubtful] = self.second(states) + self.rest(words[doubtful])
        return softmax(scores, axis=1)


def _as_student(row: LanguageCoverage) -> LanguageCoverage:
    """The student's encoder is an English one, whatever its teacher read."""
    return row if row["code"] == "en" else {**row, "coverage": "untrained"}


def _states(posts: pd.DataFrame, topic: str, encoder: Checkpoint, features: Features) -> np.ndarray:
    return nli.read(features.cache, encoder, topic, posts["text"].tolist(), _SHORT_HYPOTHESES).states
