"""Phrases that pages, commands and reports must say alike."""

from stance_core.results import ModelCard, Quality

SYNTHETIC = "Computed from the synthetic demo."
INVENTED = (
    "Its posts, authors and labels are invented and model-written, so its figures say nothing about real "
    "opinion."
)
POSTS_IDENTIFY = "Accounts are pseudonyms, but a post's id or words can still lead to its author."
EDGES_IDENTIFY = (
    "Accounts have the same pseudonyms as in exported posts, but an account's edges can still identify it."
)
SAME_NAMES = "Posts and edges must name accounts in the same way: both by handle, or both by id."


def counted(number: int, one: str, many: str = "") -> str:
    """As in "1 post" and "1,200 posts". `many` is for a plural that takes more than an s."""
    return f"{number:,} {one if number == 1 else many or f'{one}s'}"


def duration(seconds: float) -> str:
    for unit, size in (("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.0f} {unit}"
    return f"{max(seconds, 1):.0f} s"


def scores(quality: Quality, digits: int = 2) -> str:
    """A model's measured quality, as `evaluation.metrics.quality` gives it."""
    values = quality["macro_f1"], quality["macro_f1_low"], quality["macro_f1_high"], quality["accuracy"]
    f1, low, high, accuracy = (f"{value:.{digits}f}" for value in values)
    return f"macro-F1 {f1} (90% interval {low} to {high}), accuracy {accuracy}, n = {quality['n']:,}"


def outdated(card: ModelCard) -> str:
    """How a model lags behind its workspace. Empty if it does not."""
    if card["new_labels"]:
        return f"The model has not learned from {counted(card['new_labels'], 'new label')}."
    return "Edges, labels or the target's wording have changed since training." if card["stale"] else ""
