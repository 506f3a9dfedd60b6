"""Data distillation: letting a model learn from the unlabelled posts too."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import pandas as pd

from stance_core.api.base import several
from stance_core.api.models import options_of
from stance_core.api.predictions import PredictionVerbs
from stance_core.errors import InputError, NotReadyError, check_choice
from stance_core.models.recipes import Recipe, get_recipe
from stance_core.store import models, sentiment, summaries

if TYPE_CHECKING:
    from stance_core.models.distillation.loop import School
    from stance_core.models.task import Task

DISTILLABLE = ("auto", "lexical", "frozen-bert")
_NEEDS = {
    "self": "labels of two classes, by more than one author",
    "stance": "a source target",
    "sentiment": "a sentiment set",
}

_POOL, _MOST_BORROWED = 5000, 5000


class DistillationVerbs(PredictionVerbs):
    def distill(
        self,
        target: str,
        recipe: str | None = None,
        sources: Sequence[str] | str | None = None,
        sentiment: str | None = None,
        teacher: str | None = None,
        seed: int | None = None,
        settings: Mapping[str, object] | None = None,
    ) -> dict[str, Any]:
        """Distill a model for the target, make it the current one, and return the report.

        What is not given is taken from the current model, if it has this recipe. With `frozen-bert` every
        first teacher at hand is run: `self`, `stance` (the `sources`) and `sentiment` (a target that holds a
        sentiment set). The model comes from `teacher`, by default the first of these.
        """
        from stance_core.evaluation.distillation import distill
        from stance_core.evaluation.distillation_report import report

        order = self._order(target, recipe, sources, seed, settings)
        chosen, features = get_recipe(order["recipe"], order["settings"]), self.features()
        # Whom a model from each first teacher has learned from, and their state before it starts.
        lenders = {
            "self": [] if order["recipe"] == "frozen-bert" else order["sources"],
            "stance": order["sources"],
            "sentiment": [self.target(sentiment).name] if sentiment else [],
        }
        evidence = {
            name: self.evidence(target, names, order["asked_channels"]) for name, names in lenders.items()
        }
        task = self.task(target, order["sources"], order["seed"], _POOL)
        if task.unlabelled.empty:
            raise NotReadyError(f'Distillation learns from unlabelled posts, and "{target}" has none.')
        schools = self._schools(chosen, task, order, sentiment, teacher)
        teacher = teacher or next(iter(schools))

        outcomes = {name: distill(school, task, features) for name, school in schools.items()}
        kept, summary = outcomes[teacher], report(outcomes, schools, teacher, task, features)
        if kept.kept == 0 and order["recipe"] != "frozen-bert":
            # Where the teacher is the current model, this leaves it and its predictions as they are.
            card = self.train(target, **options_of(order))
        else:
            distilled = {name: summary[name] for name in ("teacher", "kept", "automatic_labels")}
            made = order | {"sources": lenders[teacher], "distilled": distilled}
            card = self.adopt(target, task, kept.trained, made, evidence[teacher])
        summary |= {"recipe": order["recipe"], "model": card["id"]}
        about = self.target(target)
        with self.store.write() as db:
            summaries.put(db, about.id, "distillation", summary)
        return summary | {"current": True}

    def distill_and_predict(self, target: str, **options: Any) -> dict[str, Any]:
        """`distill`, then `predict`. Returns the report."""
        summary = self.distill(target, **options)
        self.predict(target)
        return summary

    def distillation_report(self, target: str) -> dict[str, Any] | None:
        """That of the last `distill`. `current` says whether its model is still the target's."""
        about = self.target(target)
        with self.store.read() as db:
            summary, model = summaries.get(db, about.id, "distillation"), models.current(db, about.id)
        return summary and summary | {"current": bool(model and model[0] == summary["model"])}

    def _order(
        self,
        target: str,
        recipe: str | None,
        sources: Sequence[str] | str | None,
        seed: int | None,
        settings: Mapping[str, object] | None,
    ) -> dict[str, Any]:
        card = self.model_card(target)
        recipe = recipe or (card["recipe"] if card and card["recipe"] in DISTILLABLE else "auto")
        if recipe not in DISTILLABLE:
            raise InputError(f'Cannot distill the recipe "{recipe}". Choose from: {", ".join(DISTILLABLE)}.')
        before = card["order"] | {"sources": card["sources"]} if card and card["recipe"] == recipe else {}
        if sources is None:
            # A sentiment set is listed among a model's sources, but has no stances to lend.
            sources = [name for name in before.get("sources", ()) if self.counts(name)["labelled"]]
        return {
            "recipe": recipe,
            "settings": asdict(get_recipe(recipe, {**before.get("settings", {}), **(settings or {})})),
            "sources": [self.target(name).name for name in several(sources)],
            "asked_channels": before.get("asked_channels", []),
            "seed": before.get("seed", 0) if seed is None else seed,
        }

    def _schools(
        self, recipe: Recipe, task: "Task", order: dict[str, Any], sentiment: str | None, teacher: str | None
    ) -> dict[str, "School"]:
        """By first teacher, those for which there is data."""
        from stance_core.models.distillation.co_training import CoTraining
        from stance_core.models.recipes.frozen_bert import FrozenBert
        from stance_core.models.recipes.lexical import Lexical

        check_choice("teacher", teacher or "self", _NEEDS)
        if isinstance(recipe, Lexical):
            if sentiment or teacher not in (None, "self"):
                raise InputError(
                    "Only frozen-bert has a choice of first teachers. "
                    f"That of {order['recipe']} learns from the target's labels and its sources together."
                )
            return {"self": CoTraining(recipe, tuple(order["asked_channels"]))}

        from stance_core.models.distillation.paper import PaperSchool

        assert isinstance(recipe, FrozenBert)
        schools: dict[str, School] = {}
        if task.labelled["stance"].nunique() > 1 and len(set(task.folds)) > 1:
            schools["self"] = PaperSchool(recipe)
        if task.usable_sources:
            borrowed = pd.concat(source.labelled for source in task.usable_sources)
            schools["stance"] = PaperSchool(
                recipe, borrowed.sample(frac=1, random_state=0).head(_MOST_BORROWED)
            )
        if sentiment:
            schools["sentiment"] = PaperSchool(recipe, self._moods(sentiment), sentiment=True)
        if not schools or (teacher and teacher not in schools):
            needs = _NEEDS[teacher] if teacher else "; or ".join(_NEEDS.values())
            raise NotReadyError(f"The first teacher needs {needs}.", "See --source and --sentiment.")
        return schools

    def _moods(self, name: str) -> pd.DataFrame:
        about = self.target(name)
        posts = self.store.fetch(sentiment.moods, about.id, _MOST_BORROWED)
        if posts["stance"].nunique() < 2:
            raise NotReadyError(
                f'"{about.name}" is not a sentiment set. Its posts need a column "sentiment" that holds '
                "positive and negative, or 4 and 0 as in Sentiment140."
            )
        return posts
