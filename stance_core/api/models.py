"""Training a target's model, and judging it."""

import os
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import TYPE_CHECKING, cast

import pandas as pd

from stance_core import ingest, progress
from stance_core.api.arguments import several
from stance_core.api.targets import TargetService
from stance_core.errors import InputError, NotReadyError
from stance_core.models.recipes import get_recipe
from stance_core.results import Distillation, ModelCard, Quality, StoredCard, TrainOptions
from stance_core.store import accounts, labels, machine_labels, models, posts, predictions, targets
from stance_core.store.database import Store
from stance_core.vocabulary import STANCES, Target

if TYPE_CHECKING:
    from stance_core.features.source import Features
    from stance_core.models.machine_labels import MachineLabels
    from stance_core.models.model import Model, Trained
    from stance_core.models.task import Task

_MOST_TAUGHT = 10_000


@dataclass(frozen=True)
class ModelService:
    store: Store
    targets: TargetService

    def train(
        self,
        target: str,
        sources: Sequence[str] | str = (),
        recipe: str = "auto",
        channels: Sequence[str] | None = None,
        seed: int = 0,
        settings: Mapping[str, object] | None = None,
    ) -> ModelCard:
        """Train the target's model on its labels and those of `sources`, and return its card.

        The model replaces the one before, and that one's predictions. If nothing it would learn from has
        changed, the current model is kept.
        """
        from stance_core.models import coverage, storage
        from stance_core.models.model import train

        chosen = get_recipe(recipe, settings)
        options = TrainOptions(
            recipe=recipe,
            sources=[self.targets.target(name).name for name in several(sources)],
            channels=list(channels or []),
            seed=seed,
            settings=asdict(chosen),
        )
        card = self.model_card(target)
        fingerprint = self.training_fingerprint(target, options["sources"], options["channels"])
        task = self.task(target, options["sources"], seed, chosen.unlabelled)
        if (
            card
            and (card["stale"], card["options"], card["distilled"]) == (False, options, None)
            and card["unlabelled"] >= len(task.unlabelled)
            and not coverage.has_shifted(card.get("languages", []), task)
            and storage.is_intact(models.folder(self.store, card["id"]))
        ):
            return card
        trained = train(chosen, task, self.features(), options["channels"])
        return self.make_current(target, task, trained, options, fingerprint)

    def model_card(self, target: str) -> ModelCard | None:
        """What the target's model is and how good it is, or `None` if there is no model.

        `stale` says that labels, machine labels, edges or the target's wording have changed since, and
        `new_labels` how many more labels there are.
        """
        about = self.targets.target(target)
        if not (current := self.store.fetch(models.current, about.id)):
            return None
        (model_id, card), sources = current, self.store.look_up(models.sources, about.id).copy()
        card["options"]["sources"] = sources
        now = self.training_fingerprint(target, sources, card["options"]["channels"])
        stale = card["training_fingerprint"] != now
        new = max(self.store.look_up(labels.count_usable, about) - card["labels"], 0) if stale else 0
        return {
            **card,
            "id": model_id,
            "target": about.name,
            "sources": sources,
            "stale": stale,
            "new_labels": new,
        }

    def evaluate(self, file: str | os.PathLike[str] | pd.DataFrame, target: str) -> Quality:
        """Score the target's model on a held-out labelled file, of which nothing is stored.

        `seen_in_training` counts its posts that share a text or an author with the labels of the target or
        of the model's sources.
        """
        from stance_core.evaluation.held_out import evaluate

        about, (_, model) = self.targets.target(target), self.model(target)
        rows = ingest.read_posts(file)
        rows = rows[rows["stance"].isin(STANCES)]
        if (named := rows["target"].dropna().unique()).size > 1:
            rows = rows[rows["target"].isin([name for name in named if targets.same(name, about.name)])]
        if rows.empty:
            raise InputError(
                f'The file has no labelled post about "{about.name}". '
                + (f"Its targets: {', '.join(named)}." if len(named) else "It needs a stance column.")
            )
        rows["author"] = pd.array(
            self.store.fetch(accounts.resolve, rows["author"].to_numpy(object, na_value=None)), "str"
        )
        sources = [self.targets.target(name) for name in self.store.fetch(models.sources, about.id)]
        learned = pd.concat([self.store.fetch(posts.labelled, each) for each in (about, *sources)])
        return evaluate(model, rows.reset_index(drop=True), learned, self.features())

    # The steps of `train`, for the verbs that train in other ways.

    def features(self) -> "Features":
        from stance_core.features.source import Features

        return Features(self.store.folder / "cache", partial(self.store.fetch, posts.edges))

    def task(self, target: str, sources: Sequence[str] = (), seed: int = 0, unlabelled: int = 0) -> "Task":
        """The target's labels of both kinds, those of `sources`, and up to `unlabelled` other posts."""
        from stance_core.models.task import Source, Task

        about, others = self.targets.target(target), [self.targets.target(name) for name in sources]
        if not 0 <= seed < 2**32:
            raise InputError(f"A seed is a whole number from 0 to {2**32 - 1:,}; found {seed}.")
        if about in others:
            raise InputError(f'"{about.name}" cannot be its own source: its labels are always used.')
        with self.store.read() as db:
            borrowed = tuple(Source(other.topic, posts.labelled(db, other)) for other in others)
            own, pool = posts.labelled(db, about), posts.unlabelled(db, about, unlabelled, seed)
        for other, source in zip(others, borrowed, strict=True):
            if len(set(source.labelled["stance"]) & set(about.classes)) < 2:
                raise NotReadyError(f'The source "{other.name}" needs labels of two classes to lend any.')
        return Task(about.topic, about.classes, own, borrowed, pool, seed, self._machine_labels(about, own))

    def _machine_labels(self, about: Target, labelled: pd.DataFrame) -> "MachineLabels | None":
        from stance_core.models.machine_labels import MachineLabels
        from stance_core.models.task import is_random_sample
        from stance_core.opinion.sample import FEWEST_LABELS

        with self.store.read() as db:
            if (rows := machine_labels.current(db, about)).empty:
                return None
            sample = machine_labels.sample(db, about, _MOST_TAUGHT)
        machine, is_random = MachineLabels.of(rows, sample, about.classes), is_random_sample(labelled)
        total, corrects = self.targets.counts(about.name)["posts"], is_random.sum() >= FEWEST_LABELS
        return machine.evenly_covering(labelled["id"], is_random, total, corrects)

    def training_fingerprint(self, target: str, sources: Sequence[str], channels: Sequence[str]) -> str:
        involved = [self.targets.target(name) for name in (target, *sources)]
        return self.store.fetch(models.training_fingerprint, involved, channels)

    def make_current(
        self,
        target: str,
        task: "Task",
        trained: "Trained",
        options: TrainOptions,
        fingerprint: str,
        distilled: Distillation | None = None,
    ) -> ModelCard:
        """Store `trained` as the target's model."""
        from stance_core.evaluation.held_out import cross_validated
        from stance_core.models import coverage, scoring, storage

        progress.report("Saving the model")
        about, model_id = self.targets.target(target), secrets.token_hex(8)
        source_ids = [self.targets.target(name).id for name in options["sources"]]
        card: StoredCard = {
            "recipe": options["recipe"],
            "options": options,
            "distilled": distilled,
            "training_fingerprint": fingerprint,
            "classes": list(task.classes),
            "labels": len(task.labelled),
            "unlabelled": len(task.unlabelled),
            "channels": trained.model.fusion.weights,
            "fusion": trained.model.fusion.method,
            "remarks": trained.remarks(task),
            "languages": coverage.coverage_of(trained.model.channels.get("text")),
            "cross_validates": trained.held_out is not None or task.labelled.empty,
            "quality": cross_validated(task, trained.held_out),
        }
        try:
            # Written under the store's lock, or another process's sweep could take it for a leftover.
            with self.store.write() as db:
                storage.save(trained.model, models.folder(self.store, model_id))
                models.make_current(db, about.id, model_id, source_ids, card)
                if trained.held_out:
                    rows = scoring.as_rows(task.labelled["id"], trained.held_out)
                    predictions.add(db, about.id, model_id, rows)
        finally:
            models.sweep(self.store)
        return cast(ModelCard, self.model_card(target))

    def model(self, target: str) -> tuple[str, "Model"]:
        """The target's model and its id."""
        from stance_core.models import storage

        about = self.targets.target(target)
        with self.store.read() as db:
            if not (current := models.current(db, about.id)):
                raise NotReadyError(f'"{about.name}" has no model yet.', "Train one with `stance train`.")
            return current[0], storage.load(models.folder(self.store, current[0]))
