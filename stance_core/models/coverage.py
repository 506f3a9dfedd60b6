"""The languages of a study's posts, and how far its model covers each."""

from collections.abc import Callable, Sequence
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
