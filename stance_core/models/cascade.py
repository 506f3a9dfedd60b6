"""A student in two stages: words settle most posts, and a small encoder reads the doubtful ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import softmax

from stance_core.features import nli
from stance_core.features.hub import Checkpoint
from stance_core.features.source import Features
from stance_core.features.words import bag_of_words
from stance_core.models.channel import Channel
from stance_core.models.queue import margins
from stance_core.models.ridge import Linear, Ridge

_BRIEF = nli.HYPOTHESES[2:]


@dataclass(frozen=True)
class Cascade(Channel):
    topic: str
    encoder: Checkpoint
    first: Linear
    """On words."""
    margin: float
    """A post is doubtful if the first stage's two best classes are closer than this, in log-odds."""
    second: Linear
    """On the encoder's states."""
    rest: Linear
    """On words: what the second stage misses."""
    note: str = ""

    def predict(self, posts: pd.DataFrame, features: Features) -> np.ndarray:
        words = bag_of_words(posts["text"].tolist())
        scores = self.first(words)
        if (doubtful := margins(scores) < self.margin).any():
            states = _states(posts[doubtful], self.topic, self.encoder, features)
            scores[doubtful] = self.second(states) + self.rest(words[doubtful])
        return softmax(scores, axis=1)

    def remark(self) -> str:
        return self.note


def teach(
    lessons: Sequence[np.ndarray],
    posts: pd.DataFrame,
    unseen: pd.DataFrame,
    topic: str,
    encoder: Checkpoint,
    doubt: float,
    features: Features,
) -> list[Cascade]:
    """A student per lesson: a teacher's log-odds for `posts`. Each doubts the share `doubt` of `unseen`."""
    states = _states(posts, topic, encoder, features)
    on_words, on_states = Ridge(bag_of_words(posts["text"].tolist())), Ridge(states)
    unseen_words, students = bag_of_words(unseen["text"].tolist()), []
    for lesson in lessons:
        # A student's scores vary less than its teacher's. Its lean must shrink too, or rare classes vanish.
        lesson = lesson - 0.2 * lesson.mean(0)
        first, second = on_words.imitate(lesson, penalty=0.7), on_states.imitate(lesson, penalty=3)
        rest = on_words.imitate(lesson - second(states), penalty=1.5)
        margin = float(np.quantile(margins(first(unseen_words)), doubt))
        students.append(Cascade(topic, encoder, first, margin, second, rest))
    return students


def _states(posts: pd.DataFrame, topic: str, encoder: Checkpoint, features: Features) -> np.ndarray:
    return nli.read(features.cache, encoder, topic, posts["text"].tolist(), _BRIEF).states
