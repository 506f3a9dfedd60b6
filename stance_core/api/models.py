"""Training a target's model, and judging it."""

import os
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import pandas as pd

from stance_core import ingest, progress
from stance_core.api.base import Base, several
from stance_core.errors import InputError, NotReadyError
from stance_core.models.recipes import get_recipe
from stance_core.store import labels, models, posts, predictions, targets
from stance_core.vocabulary import STANCES

if TYPE_CHECKING:
    from stance_core.features.source import Features
    from stance_core.models.model import Model, Trained
    from stance_core.models.task import Task


class ModelVerbs(Base):
    def train(
        self,
        target: str,
        sources: Sequence[str] | str = (),
        recipe: str = "auto",
        channels: Sequence[str] | None = None,
        seed: int = 0,
        settings: Mapping[str, object] | None = None,
    ) -> dict[str, Any]:
        """Train the target's model on its labels and those of `sources`, and return its card.

        The model replaces the one before, and that one's predictions. If nothing it would learn from has
        changed, the current model is kept.
        """
        from stance_core.models.model import train

        sources = several(sources)
        chosen = get_recipe(recipe, settings)
        order = {
            "recipe": recipe,
            "settings": asdict(chosen),
            "sources": [self.target(name).name for name in sources],
            "asked_channels": list(channels or []),
            "seed": seed,
        }
        card, evidence = self.model_card(target), self.evidence(target, sources, channels or [])
        task = self.task(target, sources, seed, chosen.unlabelled)
        if (
            card
            and not card["stale"]
            and card["order"] == order
            and card.get("unlabelled", 0) >= len(task.unlabelled)
        ):
            return card
        trained = train(chosen, task, self.features(), list(channels or []))
        return self.adopt(target, task, trained, order, evidence)

    def model_card(self, target: str) -> dict[str, Any] | None:
        """What the target's model is and how good it is, or `None` if there is no model.

        `stale` says that labels, edges or the target's wording have changed since it was trained, and
        `new_labels` how many more labels there are.
        """
        about = self.target(target)
        with self.store.read() as db:
            current = models.current(db, about.id)
            sources = models.sources(db, about.id)
        if not current:
            return None
        model_id, card = current
        stale = card["evidence"] != self.evidence(target, sources, card["order"]["asked_channels"])
        new = max(self.store.fetch(labels.count_usable, about) - card["labels"], 0) if stale else 0
        lag = {"stale": stale, "new_labels": new}
        return card | {"id": model_id, "target": about.name, "sources": sources} | lag

    def evaluate(self, file: str | os.PathLike[str] | pd.DataFrame, target: str) -> dict[str, Any]:
        """Score the target's model on a held-out labelled file, of which nothing is stored.

        `seen_in_training` counts its posts whose text or author the model learned from.
        """
        from stance_core.evaluation.held_out import evaluate

        about, (_, model) = self.target(target), self.model(target)
        rows = ingest.read_posts(file)
        rows = rows[rows["stance"].isin(STANCES)]
        if (named := rows["target"].dropna().unique()).size > 1:
            rows = rows[rows["target"].isin([name for name in named if targets.same(name, about.name)])]
        if rows.empty:
            raise InputError(
                f'The file has no labelled post about "{about.name}". '
                + (f"Its targets: {', '.join(named)}." if len(named) else "It needs a stance column.")
            )
        learned = self.store.fetch(posts.labelled, about)
        return evaluate(model, rows.reset_index(drop=True), learned, self.features())

    # The steps of `train`, for the verbs that train in other ways.

    def features(self) -> "Features":
        from stance_core.features.source import Features

        def edges(relation: str) -> pd.DataFrame:
            with self.store.read() as db:
                return posts.edges(db, relation)

        return Features(self.cache, edges)

    def task(self, target: str, sources: Sequence[str] = (), seed: int = 0, unlabelled: int = 0) -> "Task":
        """The target's labels, those of `sources`, and up to `unlabelled` of its other posts."""
        from stance_core.models.task import Source, Task

        about, others = self.target(target), [self.target(name) for name in sources]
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
        return Task(about.topic, about.classes, own, borrowed, pool, seed)

    def evidence(self, target: str, sources: Sequence[str], channels: Sequence[str]) -> str:
        """A token that changes with the labels, edges and wording that a model would learn from.

        With no label, or no network channel, the mentions in a new file teach it nothing.
        """
        involved = [self.target(name) for name in (target, *sources)]
        with self.store.read() as db:
            networked = list(channels) != ["text"] and any(labels.exist(db, about.id) for about in involved)
            return models.evidence(db, involved, with_edges=networked)

    def adopt(
        self, target: str, task: "Task", trained: "Trained", order: dict[str, Any], evidence: str
    ) -> dict[str, Any]:
        """Make `trained` the target's model. `order` says how it was made: `recipe`, `sources` and more."""
        from stance_core.evaluation.held_out import cross_validated
        from stance_core.models import scoring, storage

        progress.report("Saving the model")
        about, model_id = self.target(target), secrets.token_hex(8)
        source_ids = [self.target(name).id for name in order["sources"]]
        card = {
            "recipe": order["recipe"],
            "order": order,
            "evidence": evidence,
            "classes": list(task.classes),
            "labels": len(task.labelled),
            "unlabelled": len(task.unlabelled),
            "channels": trained.model.fusion.weights,
            "fusion": trained.model.fusion.method,
            "remarks": trained.remarks(),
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
        fresh = {"stale": False, "new_labels": 0}
        return card | {"id": model_id, "target": about.name, "sources": order["sources"]} | fresh

    def model(self, target: str) -> tuple[str, "Model"]:
        """The target's model and its id."""
        from stance_core.models import storage

        about = self.target(target)
        with self.store.read() as db:
            if not (current := models.current(db, about.id)):
                raise NotReadyError(f'"{about.name}" has no model yet.', "Train one with `stance train`.")
            return current[0], storage.load(models.folder(self.store, current[0]))


def options_of(card: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of `train` that a card, or just its `order`, was or will be made with."""
    order = card.get("order", card)
    options = {name: order[name] for name in ("recipe", "seed", "settings")}
    return options | {"sources": card["sources"], "channels": order["asked_channels"]}
