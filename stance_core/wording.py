"""Phrases that pages, commands and reports must say alike."""

from collections.abc import Iterator, Sequence

from stance_core.results import Coverage, LanguageCoverage, ModelCard, Quality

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

_EXPLANATIONS: dict[Coverage, str] = {
    "trained": "read by a language model that was trained for this kind of task in the language",
    "untrained": "read by a language model that was not trained for this kind of task in the language, "
    "so expect more errors",
    "words": "read by their words alone, which takes many labels",
    "unknown": "read by the encoder that you named, whose languages are not known",
}
# A remark leaves rarer languages unnamed, since many of them are errors of detection.
_NAMED_SHARE = 0.02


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


def on_languages(coverage: Sequence[LanguageCoverage]) -> Iterator[str]:
    """Sentences for the card and the report. A study that is in English but for a few posts gets none."""
    foreign = [row for row in coverage if row["code"] != "en"]
    if sum(row["share"] for row in foreign) < _NAMED_SHARE:
        return
    named = [row for row in coverage if row["share"] >= _NAMED_SHARE]
    for level, explanation in _EXPLANATIONS.items():
        if names := [f"{row['name']} ({row['share']:.0%})" for row in named if row["coverage"] == level]:
            yield f"Posts in {' and '.join(names)} are {explanation}."
    if (rest := 1 - sum(row["share"] for row in named)) >= 0.005:
        yield f"Another {rest:.0%} seem to be in other languages, each of them rare here."
    if not any(row["labels"] for row in foreign):
        yield (
            "No post outside English has a label, and without labels the reading of such posts is poor. "
            "Label about 100 before you rely on it."
        )
