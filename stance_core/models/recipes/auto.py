"""The default: `lexical`, with a frozen NLI model reading the posts whose language it knows."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from stance_core.features import hub
from stance_core.features.language import written_in
from stance_core.features.nli import DEFAULT_ENCODER
from stance_core.features.source import Features
from stance_core.models.channel import Channel, Learned
from stance_core.models.recipes.lexical import Lexical
from stance_core.models.task import Task
from stance_core.models.text import learn_text


@dataclass(frozen=True)
class Auto(Lexical):
    encoding_seconds = 0.04

    encoder: str = DEFAULT_ENCODER
    """A hub model or a local folder."""
    languages: str = ""
    """Codes that the encoder covers, with commas. Default: English for the default encoder, else all."""

    def learn_text(self, task: Task, features: Features) -> Learned:
        encoder = hub.locate(self.encoder)
        codes = self.languages or ("en" if self.encoder == DEFAULT_ENCODER else "")
        languages = tuple(codes.replace(",", " ").split())
        if not languages:
            return learn_text(task, features, encoder)

        covered = written_in(task.labelled["text"], languages)
        pool = written_in(task.unlabelled["text"], languages)
        nli = learn_text(task.only(covered, pool), features, encoder)
        if task.labelled.empty and not task.usable_sources:
            return nli  # With no labels, `lexical` is no better in another language.

        lexical = super().learn_text(task, features)
        held_out, by_fold = np.array(lexical.held_out), np.array(lexical.by_fold)
        held_out[covered], by_fold[:, covered] = nli.held_out, nli.by_fold
        return Learned(ByLanguage(languages, nli.channel, lexical.channel), held_out, by_fold)


@dataclass(frozen=True)
class ByLanguage(Channel):
    """A post in a language that the encoder lacks gets exactly what `lexical` would give it."""

    languages: tuple[str, ...]
    covered: Channel
    others: Channel

    def predict(self, posts: pd.DataFrame, features: Features) -> np.ndarray:
        covered = written_in(posts["text"], self.languages)
        routes = [(self.covered, covered), (self.others, ~covered)]
        answers = [channel.predict(posts[rows], features) for channel, rows in routes if rows.any()]
        return np.concatenate(answers)[np.argsort(np.argsort(~covered, kind="stable"))]
