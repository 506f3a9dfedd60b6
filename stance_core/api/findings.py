"""The answers in plain sentences, and whether they survive other choices."""

from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Unpack

import numpy as np
import pandas as pd

from stance_core.api.arguments import TimelineOptions
from stance_core.api.events import EventService
from stance_core.api.models import ModelService
from stance_core.api.opinions import OpinionService, checked
from stance_core.api.series import SeriesService
from stance_core.models.recipes import get_recipe
from stance_core.opinion.options import BY_COMMUNITY, Options
from stance_core.opinion.results import Finding
from stance_core.results import ModelCard
from stance_core.store import extras, timeline
from stance_core.store.database import Store
from stance_core.vocabulary import Target

if TYPE_CHECKING:
    from stance_core.opinion.estimate import Opinion, Series
    from stance_core.opinion.robustness import Variant

_MOST_COLUMNS, _MANY_POSTS = 3, 300_000  # each split is a pass over the posts, so with many there is one
_QUICK_EDGES = 50_000  # finding the communities among more would hold the findings up
_RETRAINED = ("auto", "lexical")  # the recipes that train in seconds


@dataclass(frozen=True)
class FindingService:
    store: Store
    models: ModelService
    opinions: OpinionService
    series: SeriesService
    events: EventService

    def findings(self, target: str, **options: Unpack[TimelineOptions]) -> list[Finding]:
        """Up to six sentences: the level, the trend, the largest changes, the groups that differ, and advice.

        The groups are those of `split`. Without one, a few imported columns and a small network's
        communities are searched.
        """
        from stance_core.opinion.findings import findings

        chosen, about = checked(options), self.opinions.targets.target(target)
        whole = replace(chosen, split=None, groups=())
        if not (every := self.opinions.series(target, whole)):
            return []
        views = [chosen] if chosen.split else [replace(chosen, split=split) for split in self._splits(about)]
        splits = {str(view.split): self.opinions.series(target, view) for view in views}
        effects, points = self.events.effects(target, whole), self.events.turning_points(target, whole)
        return findings(about.name, every[0], effects, points, splits, self.series.basis(about, whole).advice)

    def robustness(self, target: str, **options: Unpack[TimelineOptions]) -> pd.DataFrame:
        """Each finding's number under other choices: retweets, one voice, text alone, window and seed."""
        from stance_core.opinion.robustness import robustness

        found, chosen = self.findings(target, **options), checked(options)
        about = self.opinions.targets.target(target)
        whole = self.opinions.opinion(about, replace(chosen, split=None, groups=()))
        variants = {}
        if whole.posts.is_retweet.any():
            name = "without retweets" if chosen.retweets else "with retweets"
            variants[name] = self._variant(target, replace(chosen, retweets=not chosen.retweets))
        if whole.posts.author.sizes.max() > 1:
            voice = "post" if chosen.voice == "author" else "author"
            variants[f"one voice per {voice}"] = self._variant(target, replace(chosen, voice=voice))
        if found and whole.labels.model_only.any() and (card := self.models.model_card(target)):
            for name, predictions in self._other_predictions(target, card, whole).items():
                variants[name] = self._variant(target, chosen, predictions)
        return robustness(found, self._variant(target, chosen), variants)

    def _splits(self, target: Target) -> list[str]:
        columns = self.store.look_up(timeline.grouping_columns, target.id)
        columns = [name for name in columns if name not in self.store.look_up(extras.identifying)]
        columns = columns[: _MOST_COLUMNS if len(self.opinions.dated_posts(target)) <= _MANY_POSTS else 1]
        networked = 0 < sum(self.opinions.network.relations().values()) <= _QUICK_EDGES
        has_communities = networked and not self.opinions.network.communities().empty
        return list(dict.fromkeys([*columns, BY_COMMUNITY] if has_communities else columns))

    def _variant(self, target: str, options: Options, predictions: pd.DataFrame | None = None) -> "Variant":
        from stance_core.opinion.estimate import Opinion

        @cache
        def series_of(split: str | None) -> list["Series"]:
            view = options if split == options.split else replace(options, split=split, groups=())
            every = self.opinions.series(target, view)
            if predictions is None or not every:
                return every
            shown = every[0].opinion
            other = Opinion.of(shown.posts.rescored(predictions), shown.labels.table, shown.groups)
            return [other.of_groups(s.name, [shown.groups[g] for g in s.groups], view) for s in every]

        return series_of

    def _other_predictions(self, target: str, card: ModelCard, opinion: "Opinion") -> dict[str, pd.DataFrame]:
        about = self.opinions.targets.target(target)
        used, others = {name for name, weight in card["channels"].items() if weight}, {}
        if "text" in card["channels"] and used - {"text"}:
            others["text alone"] = self.store.fetch(timeline.channel_predictions, about, "text")
        if card["recipe"] in _RETRAINED and card["labels"] and not card["distilled"]:
            rows = np.union1d(opinion.posts.reference, opinion.labels.table["row"])
            others["another seed"] = self._retrained(target, card, pd.Series(opinion.posts.key[rows]))
        return others

    def _retrained(self, target: str, card: ModelCard, keys: pd.Series) -> pd.DataFrame:
        """The predictions for these posts of the same recipe with the next seed. Nothing is stored."""
        from stance_core.models.model import train

        asked, features = card["options"], self.models.features()
        recipe = get_recipe(card["recipe"], asked["settings"])
        task = self.models.task(target, asked["sources"], (asked["seed"] + 1) % 2**32, recipe.unlabelled)
        model, held_out = train(recipe, task, features, asked["channels"])
        posts = self.store.fetch(timeline.posts_with, keys)
        probabilities = model.predict(posts, features).probabilities
        learned = pd.Index(task.labelled["id"]).get_indexer(posts["id"])
        if held_out:
            probabilities[learned >= 0] = held_out.probabilities[learned[learned >= 0]]
        table = pd.DataFrame(probabilities, columns=[f"p_{stance}" for stance in model.classes])
        return table.assign(key=posts["key"], predicted=probabilities.argmax(1))
