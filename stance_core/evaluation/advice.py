"""What a measured score means for the next step. Light enough for any page to import."""

from collections.abc import Mapping

from stance_core.results import Quality

# A gain in macro-F1 from doubling the labels that is not worth the work.
_SMALL_GAIN = 0.02
_NARROW = 0.1  # a wider interval shows noise, not a plateau


def on_more_labels(gain: Mapping[str, float]) -> str:
    """From a learning curve's `gain`."""
    if gain["low"] > 0:
        return "More labels should help."
    if gain["high"] < _SMALL_GAIN and gain["high"] - gain["low"] < _NARROW:
        return "The curve has flattened: more labels would add little to the model."
    return "It is too early to tell whether more labels would help."


def on_quality(quality: Quality) -> str:
    """The accuracy of always answering the commonest class, and the classes that the model mostly misses."""
    classes = quality["per_class"]
    commonest = max(classes, key=lambda stance: classes[stance]["n"])
    share = classes[commonest]["n"] / quality["n"]
    baseline = f"Always answering “{commonest}” would be right {share:.0%} of the time."
    missed = [f"“{stance}”" for stance, scores in classes.items() if scores["n"] and scores["recall"] < 0.5]
    return f"{baseline} The model misses most posts labelled {' or '.join(missed)}." if missed else baseline
