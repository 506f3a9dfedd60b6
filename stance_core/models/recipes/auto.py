"""The default: `lexical`, with frozen NLI models that suit the posts' languages."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from stance_core.features import hub, nli
from stance_core.features.language import detect, languages_of
from stance_core.features.nli import DEFAULT_ENCODER, MULTILINGUAL_ENCODER, TRAINED_LANGUAGES
from stance_core.features.source import Features
from stance_core.models import coverage
from stance_core.models.channel import Channel, Learned
from stance_core.models.coverage import TextReader
from stance_core.models.recipes.lexical import Lexical
from stance_core.models.task import Task
from stance_core.models.text import learn_text
from stance_core.results import Coverage
from stance_core.wording import on_languages

# Below this share of a study's posts, or this number, a group of languages gets no reader of its own.
_STRAY_SHARE, _STRAY_POSTS = 0.05, 20


@dataclass(frozen=True)
class Auto(Lexical):
    encoding_seconds = 0.04

    encoder: str = DEFAULT_ENCODER
    """A hub model or a local folder."""
    languages: str = ""
    """Codes of the only languages that `encoder` is to read, with commas. Others get `lexical`."""
    multilingual: str = MULTILINGUAL_ENCODER
    """Reads in place of the default encoder where posts are not in English, unless it is empty."""

    def learn_text(self, task: Task, features: Features) -> Learned:
        usual, codes = coverage.study_languages(task)
        languages, other = self._routes(codes, has_labels=bool(len(task.labelled) or task.usable_sources))

        def reader(code: str) -> str:
            return self.encoder if code in languages else other

        names = dict.fromkeys(filter(None, [self.encoder if languages else "", other]))
        plain = [name for name in names if not nli.is_nli(hub.locate(name))]
        learned = learn_text(task, features, hub.locate(other) if other else None)
        if languages:
            covered = np.isin(codes[: len(task.labelled)], languages)
            pool = np.isin(languages_of(task.unlabelled, usual), languages)
            own = learn_text(task.only(covered, pool), features, hub.locate(self.encoder))
            held_out, by_fold = np.array(learned.held_out), np.array(learned.by_fold)
            held_out[covered], by_fold[:, covered] = own.held_out, own.by_fold
            learned = Learned(ByLanguage(languages, own.channel, learned.channel, usual), held_out, by_fold)

        found = coverage.measure(codes, len(task.labelled), lambda code: _coverage(reader(code), code))
        notes = [
            *on_languages(found),
            *(f'"{name}" is not an NLI model, so it knows only what labels teach it.' for name in plain),
        ]
        assert isinstance(learned.channel, TextReader)
        return learned._replace(channel=replace(learned.channel, coverage=found, note=" ".join(notes)))

    def _routes(self, codes: np.ndarray, has_labels: bool) -> tuple[tuple[str, ...], str]:
        """The languages set apart for `encoder`, and the other posts' encoder: empty for words alone."""
        if listed := tuple(self.languages.replace(",", " ").split()):
            # With no labels, `lexical` is no better in another language.
            return (listed, "") if has_labels else ((), self.encoder)
        if self.encoder != DEFAULT_ENCODER or not self.multilingual or not _more_than_strays(codes != "en"):
            return (), self.encoder
        return ("en",) if _more_than_strays(codes == "en") else (), self.multilingual


def _more_than_strays(chosen: np.ndarray) -> bool:
    return chosen.sum() > len(chosen) / 2 or chosen.sum() >= max(_STRAY_POSTS, _STRAY_SHARE * len(chosen))


def _coverage(encoder: str, code: str) -> Coverage:
    if not encoder:
        return "words"
    if encoder not in TRAINED_LANGUAGES:
        return "unknown"
    return "trained" if code in TRAINED_LANGUAGES[encoder] else "untrained"


@dataclass(frozen=True)
class ByLanguage(TextReader):
    """One channel for the posts in `languages`, and another for the rest."""

    languages: tuple[str, ...]
    covered: Channel
    others: Channel
    usual: str | None = None
    """The study's commonest language. A model stored without one goes by detection alone."""

    def covers(self, posts: pd.DataFrame) -> np.ndarray:
        codes = languages_of(posts, self.usual) if self.usual else detect(posts["text"])
        return np.isin(codes, self.languages)

    def predict(self, posts: pd.DataFrame, features: Features) -> np.ndarray:
        covered = self.covers(posts)
        routes = [(self.covered, covered), (self.others, ~covered)]
        answers = [channel.predict(posts[rows], features) for channel, rows in routes if rows.any()]
        return np.concatenate(answers)[np.argsort(np.argsort(~covered, kind="stable"))]
