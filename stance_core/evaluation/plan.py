"""A grid laid out on a workspace's labels: its runs, how long they will take, and what to know beforehand."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product

import pandas as pd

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
class Material:
    """What one target brings to an experiment."""

    target: Target
    labelled: pd.DataFrame
    unlabelled: pd.DataFrame
    networks: dict[str, int]
    """Each network channel that reaches its labelled posts' authors, with its graph's number of nodes."""
    _splits: dict[int, Split] = field(default_factory=dict)

    @classmethod
    def of(
        cls, target: Target, labelled: pd.DataFrame, unlabelled: pd.DataFrame, networks: dict[str, int]
    ) -> "Material":
        sample = labelled.sample(MOST_LABELS, random_state=0) if len(labelled) > MOST_LABELS else labelled
        return cls(target, keyed(sample), keyed(unlabelled), networks)

    def split(self, seed: int) -> Split:
        if seed not in self._splits:
            self._splits[seed] = Split.draw(self.labelled, self.target.topic, self.target.classes, seed)
        return self._splits[seed]

    @cached_property
    def digest(self) -> str:
        rows = self.labelled[["id", "origin"]].to_numpy().tolist()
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

    def __init__(self, grid: Grid, materials: Mapping[str, Material], edges: str) -> None:
        """`edges` is a token that changes with the workspace's edges."""
        self.grid, self.materials, self.recipes = grid, materials, grid.configured()
        self._edges = edges
        self._lent = {
            (source, destination, seed): materials[destination]
            .split(seed)
            .lend(Source(materials[source].target.topic, materials[source].labelled), grid.source_posts)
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
        material = self.materials[destination]
        return material.split(seed).task(
            self._lent.get((source, destination, seed)), shots, material.unlabelled
        )

    def tests(self) -> pd.DataFrame:
        """The rows of `experiment_tests`."""
        return pd.concat(
            material.split(seed)
            .test[["id", "stance", "group"]]
            .set_axis(["post_id", "stance", "cluster"], axis=1)
            .reset_index(names="position")
            .assign(target_id=material.target.id, seed=seed)
            for material, seed in product(self._destinations, self.grid.seeds)
        )

    def seconds(self, paces: Mapping[str, float]) -> float:
        """`paces` holds, by recipe, how much longer than expected its runs take on this machine."""
        return sum(step.expected_seconds * paces.get(step.recipe, 1.0) for step in self.steps)

    def encoding_seconds(self) -> float:
        """At most this, on one processor core, goes into features that are not yet in the cache."""
        posts = sum(len(m.labelled) + len(m.unlabelled) for m in self.materials.values())
        reading = posts * sum(recipe.encoding_seconds for recipe in self.recipes.values())
        walked = {
            NETWORK_CHANNELS[name][0]: nodes
            for material, recipe in product(self._destinations, self.recipes.values())
            for name, nodes in material.networks.items()
            if name in recipe.channels and recipe.graph == "node2vec"
        }
        return reading + sum(walked.values()) * _NODE2VEC_SECONDS_PER_NODE

    def notes(self) -> list[str]:
        """What will not stop the runs, but bears on how to read them."""
        notes = [
            f'The experiment draws on a random {MOST_LABELS:,} of the labels of "{name}".'
            for name, material in self.materials.items()
            if len(material.labelled) == MOST_LABELS
        ]
        for material in self._destinations:
            name, splits = material.target.name, [material.split(seed) for seed in self.grid.seeds]
            for stance in material.target.classes:
                lacking = [
                    n
                    for n in self.grid.shots
                    if n and any(stance not in set(s.pool["stance"][:n]) for s in splits)
                ]
                if lacking:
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
    def _destinations(self) -> list[Material]:
        return [self.materials[name] for name in dict.fromkeys(d for _, d in self.grid.pairs)]

    def _missing_channels(self, name: str, recipe: Recipe) -> Iterator[str]:
        """A recipe that takes every network there is misses them only if there is none."""
        wanted = [channel for channel in recipe.channels if channel != "text"]
        by_gap: dict[tuple[str, ...], list[str]] = {}
        for material in self._destinations:
            missing = tuple(channel for channel in wanted if channel not in material.networks)
            if missing and (len(missing) == len(wanted) or len(wanted) < len(NETWORK_CHANNELS)):
                by_gap.setdefault(missing, []).append(f'"{material.target.name}"')
        for missing, targets in by_gap.items():
            kinds, effect = (
                ("", "reads the text alone")
                if len(missing) == len(wanted)
                else (f"{' or '.join(missing)} ", "runs without them")
            )
            yield f"No {kinds}edges reach the labelled authors of {', '.join(targets)}, so {name} {effect}."

    def _check(self) -> None:
        for material, seed in product(self._destinations, self.grid.seeds):
            name, split = material.target.name, material.split(seed)
            if len(split.test) < FEWEST_LABELS:
                raise NotReadyError(
                    f'"{name}" has too few labels: of its {len(material.labelled):,}, {len(split.test)} can '
                    f"be set aside for testing, and that takes {FEWEST_LABELS}. The test set is "
                    f"{TEST_SHARE:.0%} of the labels from files and audits, and shares no author or text "
                    "with the rest. Label more posts."
                )
            if len(split.pool) < max(self.grid.shots):
                raise NotReadyError(
                    f'"{name}" has too few labels for {max(self.grid.shots):,} shots: of its '
                    f"{len(material.labelled):,}, {len(split.pool):,} are left beside the test set. "
                    "Choose fewer shots, or label more posts."
                )
            needy = [called for called, recipe in self.recipes.items() if recipe.needs_labels]
            if needy and not self.grid.sources and split.pool["stance"][: min(self.grid.shots)].nunique() < 2:
                raise NotReadyError(
                    f"{needy[0]} needs labels of two classes, and {min(self.grid.shots)} shots of "
                    f'"{name}" do not hold them. Choose more shots, or a source.'
                )
        for (source, destination, _), lent in self._lent.items():
            if lent.labelled["stance"].nunique() < 2:
                raise NotReadyError(
                    f'The source "{source}" needs labels of two classes that "{destination}" has, by authors '
                    "outside its test set. Label more posts, or choose another source."
                )

    def _steps(self) -> Iterator[Step]:
        """Seed by seed, so that an unfinished experiment already has whole tables."""
        grid = self.grid
        pools = {name: fingerprint(material.unlabelled) for name, material in self.materials.items()}
        for seed, (source, destination), shots in product(grid.seeds, grid.pairs, grid.shots):
            lent = self._lent.get((source, destination, seed))
            borrowed, tested = (
                len(lent.labelled) if lent else 0,
                len(self.materials[destination].split(seed).test),
            )
            data = [self.materials[name].digest for name in (source, destination) if name != NO_SOURCE]
            tuned = set()
            for name, recipe in self.recipes.items():
                expected = recipe.seconds(0 if recipe.shared_work in tuned else borrowed + shots, tested)
                tuned.add(recipe.shared_work)
                pool = pools[destination] if recipe.unlabelled else ""
                digest = _digest(data, pool, self._edges, borrowed, shots, seed, name, recipe)
                yield Step(source, destination, shots, seed, name, digest, expected)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]
