"""The model behind the label queue. It never touches the target's own model, or its predictions."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, NotRequired, TypedDict

import pandas as pd

from stance_core.api.models import ModelService
from stance_core.errors import EncoderError
from stance_core.jobs.board import Board
from stance_core.models.queue import BATCH
from stance_core.models.recipes import get_recipe
from stance_core.store import labels, models, queue, summaries, targets
from stance_core.store.connection import Connection
from stance_core.store.database import Store
from stance_core.vocabulary import Target

if TYPE_CHECKING:
    from stance_core.models.task import Task


class QueueFit(TypedDict):
    labels: int
    setting: list[object]  # Any change of it calls for a refit.
    recipe: str
    problem: NotRequired[str]


class QueueState(TypedDict):
    fit: QueueFit | None
    running: bool
    failure: str | None  # of the last refit


@dataclass(frozen=True)
class QueueService:
    store: Store
    models: ModelService
    jobs: Board

    def refit_queue(self, target: str) -> QueueFit:
        """Rank the next posts, judge the labels and draw the learning curve.

        It reads text alone: with `auto` if the target's model uses a language model, else with `lexical`.
        """
        from stance_core.models.task import Task

        with self.opened(target, share_left=0.5) as (db, about):
            task = Task(
                about.topic, about.classes, queue.labelled(db, about), (), queue.candidates(db, about.id)
            )
            fit, (_, card) = _fit_now(db, about), models.current(db, about.id) or ("", None)
        if card and get_recipe(card["recipe"]).encoder:
            settings = card["options"]["settings"] if card["recipe"] == "auto" else None
            try:
                return self._refit(about, task, fit | {"recipe": "auto"}, settings)
            except EncoderError as error:
                fit["problem"] = str(error)
        return self._refit(about, task, fit, None)

    def keep_queue_fresh(self, target: str, retry: bool = False) -> QueueState:
        """Start `refit_queue` in the background if it is due. A failed refit waits for `retry`."""
        with self.store.read() as db:
            about = targets.get(db, target)
            fit, now = summaries.get(db, about.id, "fit"), _fit_now(db, about)
        if fit:
            due = abs(now["labels"] - fit["labels"]) >= BATCH or now["setting"] != fit["setting"]
        else:
            due = now["labels"] >= BATCH
        asked = ("refit_queue", {"target": about.name})
        job = next((job for job in self.jobs.all() if (job.verb, job.arguments) == asked), None)
        if retry or (due and not (job and job.state in ("running", "failed"))):
            job = self.jobs.start("", "refit_queue", target=about.name)
        return {
            "fit": fit,
            "running": bool(job and job.state == "running"),
            "failure": job.message if job and job.state == "failed" else None,
        }

    @contextmanager
    def opened(self, target: str, share_left: float = 0.0) -> Iterator[tuple[Connection, Target]]:
        """A connection to read the target's queue with, after drawing it anew if it is stale."""
        with self.store.read() as db:
            about, versions = targets.get(db, target), self.store.versions(*queue.DRAWN_FROM)
            if not queue.is_stale(db, about, versions, share_left):
                yield db, about
                return
        with self.store.write() as db:
            queue.draw(db, about, self.store.versions(*queue.DRAWN_FROM))
            yield db, about

    def _refit(
        self, target: Target, task: "Task", fit: QueueFit, settings: Mapping[str, object] | None
    ) -> QueueFit:
        from stance_core.evaluation.learning_curve import learning_curve
        from stance_core.models.active_learning import query_order
        from stance_core.models.model import train

        recipe, features = get_recipe(fit["recipe"], settings), self.models.features()
        model, held_out = train(recipe, task, features, ["text"])
        guesses = [held_out.table().assign(id=task.labelled["id"].to_numpy())] if held_out else []
        if len(task.unlabelled):
            prediction = model.predict(task.unlabelled, features)
            texts = (posts["text"].tolist() for posts in (task.unlabelled, task.labelled))
            priority = query_order(prediction.probabilities, *texts).argsort()
            guesses.append(prediction.table().assign(id=task.unlabelled["id"].to_numpy(), priority=priority))
        with self.store.write() as db:
            if guesses:
                table = pd.concat(guesses)
                queue.replace_guesses(db, target.id, table.assign(priority=table.get("priority")))
            summaries.put(db, target.id, "fit", fit)
        curve = learning_curve(lambda part: train(recipe, part, features, ["text"]).model, task, features)
        with self.store.write() as db:
            summaries.put(db, target.id, "curve", curve)
        return fit


def _fit_now(db: Connection, target: Target) -> QueueFit:
    """What a refit would rest on."""
    model_id, _ = models.current(db, target.id) or (None, None)
    drawn = summaries.get(db, target.id, "draw") or {}
    return {
        "labels": labels.tally(db, target.id, "")["labelled"],
        "setting": [model_id, target.topic, target.two_classes, drawn.get("from")],
        "recipe": "lexical",
    }
