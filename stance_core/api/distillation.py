"""Data distillation: letting a model learn from the unlabelled posts too."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

import pandas as pd

from stance_core.api.arguments import several
from stance_core.api.models import ModelService
from stance_core.api.predictions import PredictionService
from stance_core.api.targets import TargetService
from stance_core.errors import InputError, NotReadyError, check_choice
from stance_core.models.recipes import Recipe, get_recipe
from stance_core.results import Distillation, TrainOptions
from stance_core.store import models, posts, summaries, targets
from stance_core.store.database import Store

if TYPE_CHECKING:
    from stance_core.evaluation.distillation_report import DistillationReport
    from stance_core.models.distillation.loop import DistillationStrategy
    from stance_core.models.task import Task

DISTILLABLE = ("auto", "lexical", "frozen-bert")
_NEEDS = {
    "self": "labels of two classes, by more than one author",
    "stance": "a source target",
    "sentiment": "a sentiment set",
}

_POOL, _MOST_BORROWED = 5000, 5000


@dataclass(frozen=True)
class DistillationService:
    store: Store
    targets: TargetService
    models: ModelService
    predictions: PredictionService

    def distill(
        self,
        target: str,
        recipe: str | None = None,
        sources: Sequence[str] | str | None = None,
        sentiment: str | None = None,
        teacher: str | None = None,
        seed: int | None = None,
        settings: Mapping[str, object] | None = None,
    ) -> "DistillationReport":
        """Distill a model for the target, make it the current one, and return the report.

        What is not given is taken from the current model, if it has this recipe. With `frozen-bert` every
        first teacher at hand is run: `self`, `stance` (the `sources`) and `sentiment` (a target that holds a
        sentiment set). The model comes from `teacher`, by default the first of these.
        """
        from stance_core.evaluation.distillation import distill
        from stance_core.evaluation.distillation_report import report

        options, features = self._current_options(target, recipe), self.models.features()
        chosen = get_recipe(options["recipe"], {**options["settings"], **(settings or {})})
        if sources is None:  # A sentiment set is listed among a model's sources, but has no stances.
            sources = [name for name in options["sources"] if self.targets.counts(name)["labelled"]]
        options["sources"] = [self.targets.target(name).name for name in several(sources)]
        options |= {"settings": asdict(chosen), "seed": options["seed"] if seed is None else seed}
        # Whom a model from each first teacher has learned from, and their state before it starts.
        learned_from = {
            "self": [] if options["recipe"] == "frozen-bert" else options["sources"],
            "stance": options["sources"],
            "sentiment": [self.targets.target(sentiment).name] if sentiment else [],
        }
        fingerprints = {
            name: self.models.training_fingerprint(target, names, options["channels"])
            for name, names in learned_from.items()
        }
        task = self.models.task(target, options["sources"], options["seed"], _POOL)
        if task.unlabelled.empty:
            raise NotReadyError(f'Distillation learns from unlabelled posts, and "{target}" has none.')
        strategies = self._strategies(chosen, task, options, sentiment, teacher)
        teacher = teacher or next(iter(strategies))

        outcomes = {name: distill(strategy, task, features) for name, strategy in strategies.items()}
        kept, summary = outcomes[teacher], report(outcomes, teacher, task, features)
        if kept.kept == 0 and options["recipe"] != "frozen-bert":
            # Where the teacher is the current model, this leaves it and its predictions as they are.
            card = self.models.train(target, **options)
        else:
            distilled = Distillation(
                teacher=teacher, kept=kept.kept, automatic_labels=summary["automatic_labels"]
            )
            options["sources"] = learned_from[teacher]
            card = self.models.make_current(
                target, task, kept.trained, options, fingerprints[teacher], distilled
            )
        summary |= {"recipe": options["recipe"], "model": card["id"]}
        with self.store.write() as db:
            summaries.put(db, targets.get(db, target).id, "distillation", summary)
        return summary | {"current": True}

    def distill_and_predict(self, target: str, **options: Any) -> "DistillationReport":
        """`distill`, then `predict`. Returns the report."""
        summary = self.distill(target, **options)
        self.predictions.predict(target)
        return summary

    def distillation_report(self, target: str) -> "DistillationReport | None":
        """That of the last `distill`. `current` says whether its model is still the target's."""
        about = self.targets.target(target)
        with self.store.read() as db:
            summary, model = summaries.get(db, about.id, "distillation"), models.current(db, about.id)
        return summary and summary | {"current": bool(model and model[0] == summary["model"])}

    def _current_options(self, target: str, recipe: str | None) -> TrainOptions:
        """Those of the target's model if it has this recipe, else the defaults."""
        card = self.models.model_card(target)
        recipe = recipe or (card["recipe"] if card and card["recipe"] in DISTILLABLE else "auto")
        if recipe not in DISTILLABLE:
            raise InputError(f'Cannot distill the recipe "{recipe}". Choose from: {", ".join(DISTILLABLE)}.')
        if card and card["recipe"] == recipe:
            return card["options"]
        return TrainOptions(recipe=recipe, sources=[], channels=[], seed=0, settings={})

    def _strategies(
        self, recipe: Recipe, task: "Task", options: TrainOptions, sentiment: str | None, teacher: str | None
    ) -> dict[str, "DistillationStrategy"]:
        """By first teacher, those for which there is data."""
        from stance_core.models.distillation.co_training import CoTraining
        from stance_core.models.recipes.frozen_bert import FrozenBert
        from stance_core.models.recipes.lexical import Lexical

        check_choice("teacher", teacher or "self", _NEEDS)
        if isinstance(recipe, Lexical):
            if sentiment or teacher not in (None, "self"):
                raise InputError(
                    "Only frozen-bert has a choice of first teachers. "
                    f"That of {options['recipe']} learns from the target's labels and its sources together."
                )
            return {"self": CoTraining(recipe, tuple(options["channels"]))}

        from stance_core.models.distillation.paper import PaperStrategy

        assert isinstance(recipe, FrozenBert)
        strategies: dict[str, DistillationStrategy] = {}
        if task.labelled["stance"].nunique() > 1 and len(set(task.folds)) > 1:
            strategies["self"] = PaperStrategy(recipe)
        if task.usable_sources:
            borrowed = pd.concat(source.labelled for source in task.usable_sources)
            strategies["stance"] = PaperStrategy(
                recipe, borrowed.sample(frac=1, random_state=0).head(_MOST_BORROWED)
            )
        if sentiment:
            strategies["sentiment"] = PaperStrategy(recipe, self._sentiment_labels(sentiment), sentiment=True)
        if not strategies or (teacher and teacher not in strategies):
            needs = _NEEDS[teacher] if teacher else "; or ".join(_NEEDS.values())
            raise NotReadyError(f"The first teacher needs {needs}.", "See --source and --sentiment.")
        return strategies

    def _sentiment_labels(self, name: str) -> pd.DataFrame:
        about = self.targets.target(name)
        labelled = self.store.fetch(posts.sentiment_labelled, about.id, _MOST_BORROWED)
        if labelled["stance"].nunique() < 2:
            raise NotReadyError(
                f'"{about.name}" is not a sentiment set. Its posts need a column "sentiment" that holds '
                "positive and negative, or 4 and 0 as in Sentiment140."
            )
        return labelled
