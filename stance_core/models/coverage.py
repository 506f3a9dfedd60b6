"""The languages of a study's posts, and how far its model covers each."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from stance_core.features.language import languages_of, usual_language
from stance_core.models.channel import Channel
from stance_core.models.task import Task
from stance_core.models.zero_shot import POOL
from stance_core.results import Coverage, LanguageCoverage

_NAMES = dict(
    pair.split(":")
    for pair in """ar:Arabic bg:Bulgarian bn:Bengali ca:Catalan cs:Czech da:Danish de:German el:Greek
    en:English es:Spanish eu:Basque fa:Persian fi:Finnish fr:French gl:Galician he:Hebrew hi:Hindi
    hu:Hungarian id:Indonesian it:Italian ja:Japanese ko:Korean mr:Marathi ms:Malay nl:Dutch no:Norwegian
    pl:Polish ps:Pashto pt:Portuguese ro:Romanian ru:Russian sv:Swedish sw:Swahili ta:Tamil th:Thai tl:Tagalog
    tr:Turkish uk:Ukrainian ur:Urdu vi:Vietnamese zh:Chinese""".split()  # noqa: SIM905
)
_EXPLANATIONS: dict[Coverage, str] = {
    "trained": "read by a language model that was trained for this kind of task in the language",
    "untrained": "read by a language model that was not trained for this kind of task in the language, "
    "so expect more errors",
    "words": "read by their words alone, which takes many labels",
    "unknown": "read by the encoder that you named, whose languages are not known",
}
# A remark leaves rarer languages unnamed, since many of them are errors of detection.
_NAMED_SHARE = 0.02
# A model is trained anew once the share of English posts has moved by this much.
_SHIFT = 0.03


@dataclass(frozen=True)
class TextReader(Channel):
    """A text channel that carries what the model's card says of it."""

    coverage: tuple[LanguageCoverage, ...] = field(default=(), kw_only=True)
    note: str = field(default="", kw_only=True)

    def remark(self) -> str:
        return self.note


def coverage_of(channel: Channel | None) -> list[LanguageCoverage]:
    """Empty for a channel that does not tell languages apart."""
    return list(channel.coverage) if isinstance(channel, TextReader) else []


def study_languages(task: Task) -> tuple[str, np.ndarray]:
    """The usual language; and that of each labelled post, then of each of a sample of the others."""
    posts = pd.concat([task.labelled, task.unlabelled.head(POOL)])
    usual = usual_language(posts)
    return usual, languages_of(posts, usual)


def has_shifted(coverage: Sequence[LanguageCoverage], task: Task) -> bool:
    """Whether posts in other languages have come or gone since `coverage` was measured."""
    if not coverage or not len(codes := study_languages(task)[1]):
        return False
    return abs(np.mean(codes == "en") - sum(row["share"] for row in coverage if row["code"] == "en")) > _SHIFT


def measure(
    codes: np.ndarray, labelled: int, level: Callable[[str], Coverage]
) -> tuple[LanguageCoverage, ...]:
    """A row per language, commonest first. The first `labelled` of the posts' `codes` have a label."""
    return tuple(
        {
            "code": str(code),
            "name": _NAMES.get(str(code), f'Language "{code}"'),
            "share": float(share),
            "labels": int((codes[:labelled] == code).sum()),
            "coverage": level(str(code)),
        }
        for code, share in pd.Series(codes).value_counts(normalize=True).items()
    )


def describe(coverage: tuple[LanguageCoverage, ...]) -> Iterator[str]:
    """Sentences for the card. A study that is in English but for a few posts gets none."""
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
