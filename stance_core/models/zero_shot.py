"""Zero-shot heads: stance with no labels."""

import numpy as np

from stance_core.features.hub import Checkpoint
from stance_core.features.nli import MULTILINGUAL_ENCODER
from stance_core.features.source import Features
from stance_core.features.words import WIDTH, column_of
from stance_core.models.ridge import Linear, Matrix, Ridge
from stance_core.models.stacking import Head, WeightPrior

# Below `FEW_LABELS`, up to `POOL` unlabelled posts are read as well. With more labels they add nothing.
FEW_LABELS, POOL = 50, 1000
# Fewer posts than this say too little about how the target's posts are spread.
FEWEST_POSTS = 50

# A post that entails neither hypothesis at these log-odds takes no stance.
_NONE_ODDS = -4.0
# Posts that take no stance, and how far beyond their log-odds a post must go to take one.
_NEUTRAL_POSTS = (
    "A report on {} was published today.",
    "What is the latest on {}?",
    "Here is some information about {}.",
    "People are talking about {}.",
)
_BEYOND_NEUTRAL = 2.0

_FAVOR = """support, supports, supporting, agree, thank, thanks, grateful, proud, love, great, good, best,
glad, right thing, well done, works, working, necessary, needed, protect, protects, save lives, saves, safe,
trust, stand with, vote for, endorse, approve, in favor, in favour, yes, hope, smart, responsible, worth"""
_AGAINST = """oppose, opposed, against, disagree, stop, end, enough, wrong, bad, worst, hate, stupid, idiot,
ridiculous, useless, pointless, insane, lie, lies, liar, hoax, scam, fraud, corrupt, tyranny, shame, disgrace,
disaster, failed, failure, destroy, destroying, ruin, ruined, refuse, resign, never, sick of, tired of"""


def verdict_bias(encoder: Checkpoint | None, topic: str, features: Features) -> np.ndarray:
    """What is added to the log-odds of favor, against and none.

    The multilingual model finds nine posts in ten in favor, so its verdicts are taken relative to those on
    neutral posts: contextual calibration (Zhao et al. 2021).
    """
    if not encoder or encoder.name != MULTILINGUAL_ENCODER:
        return np.array([0, 0, _NONE_ODDS])
    neutral = features.nli_features(encoder, topic, [post.format(topic) for post in _NEUTRAL_POSTS])
    return np.append(-neutral.entailment.mean(0), _BEYOND_NEUTRAL)


def zero_shot_heads(views: dict[str, Matrix], classes: int, labelled: int, bias: np.ndarray) -> list[Head]:
    """The heads that need no label. The first `labelled` rows of each view are the labelled posts."""

    def head(view: str, linear: Linear, prior: WeightPrior) -> Head:
        return Head(view, linear, linear(views[view][:labelled])[:, None], prior)

    if "entailment" not in views:
        return [head("words", _cue_words(classes), WeightPrior(0.5, 0.3))]
    verdict = Linear(np.eye(2, classes, dtype=np.float32), bias[:classes])
    if labelled >= FEW_LABELS or len(views["states"]) < FEWEST_POSTS:
        return [head("entailment", verdict, WeightPrior(0.1, 0.1))]
    self_trained = _self_train(views["states"], verdict(views["entailment"]))
    fading = WeightPrior(2 * (1 - labelled / FEW_LABELS), 0.7)
    return [head("entailment", verdict, WeightPrior(0.05, 0.1)), head("states", self_trained, fading)]


def _cue_words(classes: int) -> Linear:
    """English words of approval and rejection: a rough start for a recipe that downloads nothing."""
    weights = np.zeros((WIDTH, classes), np.float32)
    for stance, cues in enumerate((_FAVOR, _AGAINST)):
        weights[[column_of(cue.strip()) for cue in cues.split(",")], stance] = 20
    return Linear(weights, np.array([0, 0, 0.3][:classes]))


def _self_train(states: np.ndarray, scores: np.ndarray) -> Linear:
    """A smooth, class-balanced head fitted to the zero-shot guesses, then to its own.

    The NLI model is biased towards one class for any given target. The posts' own clusters are a better
    guide to where the boundary lies than its threshold is.
    """
    ridge = Ridge(states)
    for _ in range(5):
        linear, scores = ridge.fit(scores.argmax(1), scores.shape[1], penalty=len(states) / 30)
    return linear
