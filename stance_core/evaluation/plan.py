"""A grid laid out on a workspace's labels: its runs, how long they will take, and what to know beforehand."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

import pandas as pd
from cachetools import cachedmethod

from stance_core.errors import NotReadyError
from stance_core.evaluation.grid import NO_SOURCE, Grid, pair_name
from stance_core.evaluation.held_out import FEWEST_LABELS
from stance_core.evaluation.splits import TEST_SHARE, Split, keyed
from stance_core.models.recipes import Recipe
from stance_core.models.task import Source, Task, fingerprint
from stance_core.vocabulary import NETWORK_CHANNELS, Target

MOST_LABELS = 10_000
_NODE2VEC_SECONDS_PER_NODE = 0.006


@dataclass(frozen=True, eq=False)
class TargetData:
    """One target's posts and networks, as an experiment uses them."""

    target: Target
    labelled: pd.DataFrame
    unlabelled: pd.DataFrame
    networks: dict[str, int]
    """Each network channel that reaches its labelled posts' authors, with its graph's number of nodes."""
    _splits: dict[object, Split] = field(default_factory=dict)

    @classmethod
    def of(
        cls, target: Target, labelled: pd.DataFrame, unlabelled: pd.DataFrame, networks: dict[str, int]
    ) -> "TargetData":
        sample = labelled.sample(MOST_LABELS, random_state=0) if len(labelled) > MOST_LABELS else labelled
        return cls(target, keyed(sample), keyed(unlabelled), networks)

    @cachedmethod(lambda self: self._splits)
    def split(self, seed: int) -> Split:
        return Split.draw(self.labelled, self.target.topic, self.target.classes, seed)

    @cached_property
    def digest(self) -> str:
        rows = self.labelled[["id", "origin", "group"]].to_numpy().tolist()
        about = (self.target.id, self.target.name, self.target.topic, self.target.classes)
        return _digest(about, rows, fingerprint(self.labelled))


@dataclass(frozen=True)
class Step:
    """A run that is planned."""

    source: str
    destination: str
    shots: int
    seed: int
    recipe: str
    digest: str
    """Equal for runs that must come out equal."""
    expected_seconds: float


class Plan:
    """Creating one raises, in plain words, whatever would stop a run."""

    def __init__(self, grid: Grid, by_target: Mapping[str, TargetData], edges: str) -> None:
        """`edges` is a token that changes with the workspace's edges."""
        self.grid, self.by_target, self.recipes = grid, by_target, grid.configured()
        self._edges = edges
        self._sources = {
            (source, destination, seed): by_target[destination]
            .split(seed)
            .sample_source(
                Source(by_target[source].target.topic, by_target[source].labelled), grid.source_posts
            )
            for (source, destination), seed in product(grid.pairs, grid.seeds)
            if source != NO_SOURCE
        }
        self._check()
        self.steps = list(self._steps())
        self.digest = _digest(sorted(step.digest for step in self.steps))

    @property
    def title(self) -> str:
        pairs = self.grid.pairs
        about = pair_name(*pairs[0]) if len(pairs) == 1 else f"{len(pairs)} pairs"
        return f"{', '.join(self.recipes)} on {about}"

    def task(self, source: str, destination: str, shots: int, seed: int) -> Task:
        data, sample = self.by_target[destination], self._sources.get((source, destination, seed))
        return data.split(seed).task(sample, shots, data.unlabelled)

    def tests(self) -> pd.DataFrame:
        """The rows of `experiment_tests`."""
        return pd.concat(
            data.split(seed)
            .test[["id", "stance", "group"]]
            .set_axis(["post_id", "stance", "cluster"], axis=1)
            .reset_index(names="position")
            .assign(target_id=data.target.id, seed=seed)
            for data, seed in product(self._destinations, self.grid.seeds)
        )

    def seconds(self, paces: Mapping[str, float]) -> float:
        """`paces` holds, by recipe, how much longer than expected its runs take on this machine."""
        return sum(step.expected_seconds * paces.get(step.recipe, 1.0) for step in self.steps)

    def encoding_seconds(self) -> float:
        """At most this, on one processor core, goes into features that are not yet in the cache."""
        posts = sum(len(m.labelled) + len(m.unlabelled) for m in self.by_target.values())
        reading = posts * sum(recipe.encoding_seconds for recipe in self.recipes.values())
        walked = {
            NETWORK_CHANNELS[name][0]: nodes
            for data, recipe in product(self._destinations, self.recipes.values())
            for name, nodes in data.networks.items()
            if name in recipe.channels and recipe.graph == "node2vec"
        }
        return reading + sum(walked.values()) * _NODE2VEC_SECONDS_PER_NODE

    def notes(self) -> list[str]:
        """What will not stop the runs, but bears on how to read them."""
        notes = [
            f'The experiment draws on a random {MOST_LABELS:,} of the labels of "{name}".'
            for name, data in self.by_target.items()
            if len(data.labelled) == MOST_LABELS
        ]
        for data in self._destinations:
            name, splits = data.target.name, [data.split(seed) for seed in self.grid.seeds]
            for stance in data.target.classes:
                pools = [split.pool["stance"] for split in splits]
                if lacking := [
                    n for n in self.grid.shots if n and any(stance not in set(p[:n]) for p in pools)
                ]:
                    notes.append(
                        f'With {max(lacking)} shots of "{name}", some seeds draw no post labelled {stance}. '
                        "Those runs can learn that class only from the source."
                    )
                if any(stance not in set(split.test["stance"]) for split in splits):
                    notes.append(
                        f'Some test sets of "{name}" hold no post labelled {stance}: label more of those.'
                    )
        for recipe_name, recipe in self.recipes.items():
            notes += self._missing_channels(recipe_name, recipe)
        return notes

    @property
    def _destinations(self) -> list[TargetData]:
        return [self.by_target[name] for name in dict.fromkeys(d for _, d in self.grid.pairs)]

    def _missing_channels(self, name: str, recipe: Recipe) -> Iterator[str]:
        """A recipe that takes every network there is misses them only if there is none."""
        wanted = [channel for channel in recipe.channels if channel != "text"]
        by_gap: dict[tuple[str, ...], list[str]] = {}
        for data in self._destinations:
            missing = tuple(channel for channel in wanted if channel not in data.networks)
            if missing and (len(missing) == len(wanted) or len(wanted) < len(NETWORK_CHANNELS)):
                by_gap.setdefault(missing, []).append(f'"{data.target.name}"')
        for missing, targets in by_gap.items():
            kinds, effect = f"{' or '.join(missing)} ", "runs without them"
            if len(missing) == len(wanted):
                kinds, effect = "", "reads the text alone"
            yield f"No {kinds}edges reach the labelled authors of {', '.join(targets)}, so {name} {effect}."

    def _check(self) -> None:
        for data, seed in product(self._destinations, self.grid.seeds):
            name, split = data.target.name, data.split(seed)
            if len(split.test) < FEWEST_LABELS:
                raise NotReadyError(
                    f'"{name}" has too few labels: of its {len(data.labelled):,}, {len(split.test)} can '
                    f"be set aside for testing, and that takes {FEWEST_LABELS}. The test set is "
                    f"{TEST_SHARE:.0%} of the labels from files and audits, and shares no author or text "
                    "with the rest. Label more posts."
                )
            if len(split.pool) < max(self.grid.shots):
                raise NotReadyError(
                    f'"{name}" has too few labels for {max(self.grid.shots):,} shots: of its '
                    f"{len(data.labelled):,}, {len(split.pool):,} are left beside the test set. "
                    "Choose fewer shots, or label more posts."
                )
            supervised = [other for other, recipe in self.recipes.items() if recipe.needs_labels]
            if (
                supervised
                and not self.grid.sources
                and split.pool["stance"][: min(self.grid.shots)].nunique() < 2
            ):
                raise NotReadyError(
                    f"{supervised[0]} needs labels of two classes, and {min(self.grid.shots)} shots of "
                    f'"{name}" do not hold them. Choose more shots, or a source.'
                )
        for (source, destination, _), sample in self._sources.items():
            if sample.labelled["stance"].nunique() < 2:
                raise NotReadyError(
                    f'The source "{source}" needs labels of two classes that "{destination}" has, by authors '
                    "outside its test set. Label more posts, or choose another source."
                )

    def _steps(self) -> Iterator[Step]:
        """Seed by seed, so that an unfinished experiment already has whole tables."""
        grid = self.grid
        pools = {name: fingerprint(data.unlabelled) for name, data in self.by_target.items()}
        for seed, (source, destination), shots in product(grid.seeds, grid.pairs, grid.shots):
            sample = self._sources.get((source, destination, seed))
            source_posts = len(sample.labelled) if sample else 0
            tested = len(self.by_target[destination].split(seed).test)
            labels = [self.by_target[name].digest for name in (source, destination) if name != NO_SOURCE]
            tuned = set()
            for name, recipe in self.recipes.items():
                expected = recipe.seconds(0 if recipe.shared_work in tuned else source_posts + shots, tested)
                tuned.add(recipe.shared_work)
                pool = pools[destination] if recipe.unlabelled else ""
                digest = _digest(labels, pool, self._edges, source_posts, shots, seed, name, recipe)
                yield Step(source, destination, shots, seed, name, digest, expected)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]
