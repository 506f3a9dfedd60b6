"""Scoring a target's posts, and reading the results."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd
import psutil

from stance_core import progress
from stance_core.api.models import ModelService
from stance_core.api.targets import TargetService
from stance_core.errors import check_choice
from stance_core.models.recipes import get_recipe
from stance_core.results import ModelCard
from stance_core.store import accounts, posts, predictions
from stance_core.store.database import Store
from stance_core.store.scratch import scratch
from stance_core.vocabulary import STANCES

SCORING = "Scoring posts"
ENGINES = ("local", "ray")
_USEFUL_CORES = 8
ORDERS = tuple(predictions.ORDERS)


@dataclass(frozen=True)
class PredictionService:
    store: Store
    targets: TargetService
    models: ModelService

    def predict(self, target: str, engine: str = "local") -> int:
        """Score the posts that the current model has not scored, in random order. Returns how many."""
        from stance_core.models import cluster, scoring

        check_choice("engine", engine, ENGINES)
        about, (model_id, model) = self.targets.target(target), self.models.model(target)
        counts = self.targets.counts(target)
        done, total = 0, counts["posts"] - counts["scored"]
        if not total:
            return 0
        with scratch(self.store.folder) as folder:
            shards = folder / "shards"
            with self.store.read() as db:
                posts.write_unscored(db, about, shards)
            progress.report(SCORING, done, total)
            batches = (
                cluster.score_on_ray(model, shards)
                if engine == "ray"
                else scoring.score_here(model, shards, self.models.features())
            )
            for rows in batches:
                with self.store.write() as db:
                    predictions.add(db, about.id, model_id, rows)
                done += len(rows)
                progress.report(SCORING, done, total)
        return done

    def train_and_predict(self, target: str, **options: Any) -> ModelCard:
        """`train`, then `predict`. Returns the model's card."""
        card = self.models.train(target, **options)
        self.predict(target)
        return card

    def scoring_times(self, posts: int) -> dict[str, float]:
        """Roughly how many seconds each everyday recipe takes here to score so many new posts."""
        cores = min(psutil.cpu_count(logical=False) or 1, _USEFUL_CORES)
        recipes = {name: get_recipe(name) for name in ("auto", "fast", "lexical")}
        return {name: recipe.scoring_seconds(posts, cores) for name, recipe in recipes.items()}

    def predictions(
        self,
        target: str,
        predicted: Sequence[str] = STANCES,
        containing: str = "",
        only_disagreeing: bool = False,
        order: str = "least sure",
        limit: int | None = None,
    ) -> pd.DataFrame:
        """Scored posts, with a column per channel: how far it leans, as P(favor) - P(against).

        `only_disagreeing` keeps the posts whose prediction differs from their label.
        """
        wanted = (predicted, containing, only_disagreeing, order, limit)
        rows = self.store.fetch(predictions.find, self.targets.target(target).id, *wanted)
        return _with_leanings(rows, map(json.loads, rows["parts"].fillna("{}").tolist()))

    def try_post(self, target: str, text: str, author: str | None = None) -> pd.DataFrame:
        """The prediction for a typed post, as one row like those of `predictions`. It is not stored."""
        from stance_core.models import scoring

        post = pd.DataFrame(
            {"id": [""], "author": self.store.fetch(accounts.resolve, [author]), "text": [text]}, dtype="str"
        )
        scored = scoring.score(self.models.model(target)[1], post, self.models.features())
        return _with_leanings(scored.drop(columns="id"), scored["parts"])


def _with_leanings(rows: pd.DataFrame, parts: Iterable[dict[str, list[float] | None]]) -> pd.DataFrame:
    leanings = [{f"{channel} leans": p[0] - p[1] for channel, p in post.items() if p} for post in parts]
    return rows.drop(columns="parts").join(pd.DataFrame(leanings, index=rows.index))
