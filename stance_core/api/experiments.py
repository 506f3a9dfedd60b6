"""Cross-target experiments: planning, running and reading them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import TYPE_CHECKING, Any

import pandas as pd

from stance_core.api.arguments import several
from stance_core.api.models import ModelService
from stance_core.errors import NotReadyError, check_options
from stance_core.evaluation.grid import SEEDS, SHOTS, SOURCE_POSTS, Grid, shots_within
from stance_core.store import experiments, models, posts, targets
from stance_core.store.database import Store
from stance_core.wording import counted, duration

if TYPE_CHECKING:
    from stance_core.evaluation.plan import Plan
    from stance_core.evaluation.results import Results


@dataclass(frozen=True)
class Forecast:
    """What an experiment would do."""

    grid: Grid
    runs: int
    seconds: float
    timed_here: bool
    """Whether `seconds` rests on earlier runs of these recipes. If not, it is for one processor core."""
    encoding_seconds: float
    notes: list[str]

    def __str__(self) -> str:
        basis = "at the pace of earlier runs here" if self.timed_here else "on one processor core"
        encoding = f" Encoding adds up to {duration(self.encoding_seconds)} the first time."
        runs = counted(self.runs, "run")
        return f"{runs}, about {duration(self.seconds)} {basis}.{encoding if self.encoding_seconds else ''}"


@dataclass(frozen=True)
class ExperimentService:
    store: Store
    models: ModelService

    def experiment(self, *grid: Any, **named: Any) -> int:
        """Run a grid, given as for `plan_experiment`, and return the experiment's id.

        Each run is stored as it ends. One that was already made on the same data is not made again, so the
        same call continues an interrupted experiment.
        """
        from stance_core.evaluation.runs import run_plan

        check_options(named, [field.name for field in fields(Grid)])
        plan = self._plan(self.plan_experiment(*grid, **named).grid)
        digests, tests = [step.digest for step in plan.steps], plan.tests()
        with self.store.write() as db:
            number, done = experiments.begin(db, plan.digest, plan.title, asdict(plan.grid), digests, tests)
        for step, outcome, seconds in run_plan(plan, done, self.models.features()):
            run = asdict(step)
            run["target_id"] = plan.by_target[run.pop("destination")].target.id
            settings = json.dumps(asdict(plan.recipes[step.recipe]))
            with self.store.write() as db:
                experiments.add_run(
                    db, number, **run, settings=settings, seconds=seconds, outcome=outcome.to_bytes()
                )
        return number

    def plan_experiment(
        self,
        destinations: Sequence[str] | str | None = None,
        sources: Sequence[str] | str | None = None,
        shots: Sequence[int] | int | None = None,
        seeds: Sequence[int] | int = SEEDS,
        recipes: Sequence[str] | str = "auto",
        settings: Mapping[str, object] | None = None,
        source_posts: int = SOURCE_POSTS,
    ) -> Forecast:
        """Check a grid and estimate its time, running nothing. Each source is paired with each destination.

        By default every labelled target is both, and the shots are the paper's as far as the labels reach.
        With `sources=()` a destination learns from its shots alone.
        """
        labelled = list(self.labelled_targets())
        if not labelled:
            raise NotReadyError("An experiment needs labelled posts. Label some, or import a labelled file.")
        tested = labelled if destinations is None else destinations
        sources_given = (labelled if len(labelled) > 1 else []) if sources is None else sources
        with self.store.read() as db:
            named = [
                several([targets.get(db, name).name for name in several(given)])
                for given in (tested, sources_given)
            ]
        grid = Grid(
            named[0],
            named[1],
            SHOTS if shots is None else tuple(sorted(several(shots))),
            several(seeds),
            several(recipes),
            dict(settings or {}),
            source_posts,
        )
        plan = self._plan(grid, fit_shots=shots is None)
        paces = self.store.fetch(experiments.time_ratios)
        timed_here = set(grid.recipes) <= set(paces)
        return Forecast(
            plan.grid, len(plan.steps), plan.seconds(paces), timed_here, plan.encoding_seconds(), plan.notes()
        )

    def experiments(self) -> pd.DataFrame:
        """Newest first: `id`, `title`, `started_at`, and how many `runs` are done of those `planned`."""
        return self.store.fetch(experiments.listing)

    def experiment_grid(self, experiment: int) -> Mapping[str, Any]:
        """The arguments of `experiment` that continue or repeat it."""
        return self.store.fetch(experiments.grid, experiment)

    def results(self, *experiment_ids: int) -> "Results":
        """The finished runs of one experiment, or of several to compare."""
        from stance_core.evaluation.results import Results

        runs, tests = self.store.fetch(experiments.read, experiment_ids)
        return Results.from_tables(runs, tests)

    def with_texts(self, listed: pd.DataFrame) -> pd.DataFrame:
        """A table from `Results.in_cell` or `Results.only_right`, with each post's `text`."""
        texts = self.store.fetch(experiments.texts, listed["post_id"].tolist())
        return listed.assign(text=listed["post_id"].map(texts))

    def delete_experiment(self, experiment: int) -> None:
        with self.store.write() as db:
            experiments.delete(db, experiment)

    def labelled_targets(self) -> dict[str, int]:
        """The number of labels by target, most first, for the targets that have any."""
        return self.store.fetch(experiments.label_counts)

    def _plan(self, grid: Grid, fit_shots: bool = False) -> "Plan":
        from stance_core.evaluation.plan import Plan, TargetData

        pool = max(recipe.unlabelled for recipe in grid.configured().values())
        edges, by_target = self.store.fetch(models.training_fingerprint, [], ()), {}
        for target in self.store.look_up(targets.all_targets):
            if target.name in (*grid.destinations, *grid.sources):
                with self.store.read() as db:
                    rows = posts.labelled(db, target), posts.unlabelled(db, target, pool)
                by_target[target.name] = TargetData.of(
                    target, *rows, experiments.networks(self.store, target)
                )
        if fit_shots:
            room = min(len(by_target[name].split(seed).pool) for _, name in grid.pairs for seed in grid.seeds)
            fitting = shots_within(room)
            grid = replace(grid, shots=fitting if grid.sources else fitting[1:] or fitting)
        return Plan(grid, by_target, edges)
