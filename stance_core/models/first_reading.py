"""Stance with no labels at all."""

import numpy as np

from stance_core.features.words import WIDTH, column_of
from stance_core.models.pooling import Trust
from stance_core.models.ridge import Linear, Ridge

FEWEST_POSTS = 50

# A post that entails neither hypothesis at these log-odds takes no stance.
_NONE_ODDS = -4.0

_FAVOR = """support, supports, supporting, agree, thank, thanks, grateful, proud, love, great, good, best, glad,
right thing, well done, works, working, necessary, needed, protect, protects, save lives, saves, safe, trust,
stand with, vote for, endorse, approve, in favor, in favour, yes, hope, smart, responsible, worth"""
_AGAINST = """oppose, opposed, against, disagree, stop, end, enough, wrong, bad, worst, hate, stupid, idiot,
ridiculous, useless, pointless, insane, lie, lies, liar, hoax, scam, fraud, corrupt, tyranny, shame, disgrace,
disaster, failed, failure, destroy, destroying, ruin, ruined, refuse, resign, never, sick of, tired of"""


def entailment(classes: int) -> tuple[str, Linear, Trust]:
    """The NLI model's own verdict."""
    bias = np.array([0, 0, _NONE_ODDS][:classes])
    return "entailment", Linear(np.eye(2, classes, dtype=np.float32), bias), Trust(0.1, 0.1)


def cue_words(classes: int) -> tuple[str, Linear, Trust]:
    """English words of approval and rejection: a rough start for a recipe that downloads nothing."""
    weights = np.zeros((WIDTH, classes), np.float32)
    for stance, cues in enumerate((_FAVOR, _AGAINST)):
        weights[[column_of(cue.strip()) for cue in cues.split(",")], stance] = 20
    return "words", Linear(weights, np.array([0, 0, 0.3][:classes])), Trust(0.5, 0.3)


def self_train(states: np.ndarray, scores: np.ndarray) -> Linear:
    """A smooth, class-balanced head fitted to the zero-shot guesses, then to its own.

    The NLI model leans one way on any given name. The posts' own clusters are a better guide to where the
    boundary lies than its threshold is.
    """
    ridge = Ridge(states)
    for _ in range(3):
        linear, scores = ridge.fit(scores.argmax(1), scores.shape[1], penalty=len(states) / 30)
    return linear
