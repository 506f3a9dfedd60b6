"""Finished runs, and the questions that can be asked of them without training anything."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from stance_core.errors import InputError, check_choice
from stance_core.evaluation.grid import pair_name
from stance_core.evaluation.metrics import class_scores, macro
from stance_core.evaluation.outcome import FUSIONS, Outcome, ablations
from stance_core.models.recipes import get_recipe
from stance_core.vocabulary import CHANNELS, STANCES

_SIZE = len(STANCES)


@dataclass(frozen=True)
class Tested:
    """The test posts of one destination and seed that are still in the workspace."""

    positions: np.ndarray
    ids: np.ndarray
    truth: np.ndarray
    clusters: np.ndarray


@dataclass(frozen=True)
class Run:
    model: str
    """The recipe, with whatever sets it apart from others of its kind."""
    recipe: str
    settings: dict[str, object]
    pair: str
    destination: str
    shots: int
    seed: int
    seconds: float
    tested: Tested
    outcome: Outcome
    predicted: np.ndarray

    @property
    def cells(self) -> np.ndarray:
        """Each test post's place in the flattened confusion matrix."""
        return self.tested.truth * _SIZE + self.predicted

    @property
    def matrix(self) -> np.ndarray:
        return np.bincount(self.cells, minlength=_SIZE**2).reshape(_SIZE, _SIZE)

    @property
    def classes(self) -> tuple[str, ...]:
        return STANCES[: next(iter(self.outcome.parts.values())).shape[1]]


@dataclass(frozen=True)
class Results:
    runs: tuple[Run, ...]

    @classmethod
    def from_tables(cls, runs: pd.DataFrame, tests: pd.DataFrame) -> "Results":
        """From the rows of `runs` and `experiment_tests`."""
        key = ["experiment_id", "target_id", "seed"]
        truth = pd.Index(STANCES).get_indexer(tests["stance"])
        columns = [np.asarray(c) for c in (tests["position"], tests["post_id"], truth, tests["cluster"])]
        tested = {
            at: Tested(*(column[rows] for column in columns))
            for at, rows in tests.groupby(key).indices.items()
        }
        names, found = _model_names(runs), []
        for row in runs.to_dict("records"):
            if posts := tested.get(tuple(row[name] for name in key)):
                outcome = Outcome.from_bytes(row["outcome"])
                found.append(
                    Run(
                        model=names[row["experiment_id"], row["recipe"]],
                        settings=json.loads(row["settings"]),
                        pair=pair_name(row["source"], row["destination"]),
                        tested=posts,
                        outcome=outcome,
                        predicted=outcome.predicted[posts.positions],
                        **{name: row[name] for name in ("recipe", "destination", "shots", "seed", "seconds")},
                    )
                )
        return cls(tuple(found))

    def __add__(self, other: "Results") -> "Results":
        return Results(self.runs + other.runs)

    def __repr__(self) -> str:
        return f"Results({len(self.runs):,} runs of {', '.join(self.models)})"

    @property
    def models(self) -> list[str]:
        return list(dict.fromkeys(run.model for run in self.runs))

    @property
    def pairs(self) -> list[str]:
        return list(dict.fromkeys(run.pair for run in self.runs))

    @property
    def shots(self) -> list[int]:
        return sorted({run.shots for run in self.runs})

    @property
    def classes(self) -> tuple[str, ...]:
        return max((run.classes for run in self.runs), key=len, default=())

    @property
    def channels(self) -> list[str]:
        present = {name for run in self.runs for name in run.outcome.parts}
        return [name for name in CHANNELS if name in present]

    @property
    def fusion(self) -> str:
        """Of one model: how its recipe joins the channels."""
        return get_recipe(self.runs[0].recipe).fusion

    def where(self, model: str | None = None, shots: int | None = None, pair: str | None = None) -> "Results":
        wanted = {"model": model, "shots": shots, "pair": pair}.items()
        return Results(tuple(r for r in self.runs if all(v in (None, getattr(r, k)) for k, v in wanted)))

    def of_recipe(self, name: str) -> "Results":
        """The runs of the one model that has this recipe, or this name."""
        named = {run.model for run in self.runs if name in (run.recipe, run.model)}
        if len(named) != 1:
            raise InputError(f'Expected one of: {"; ".join(self.models)}. Found "{name}".')
        return self.where(named.pop())

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row per run. A class that its destination lacks has no F1."""
        names = ["model", "pair", "shots", "seed", "seconds"]
        table = pd.DataFrame([[getattr(run, name) for name in names] for run in self.runs], columns=names)
        matrices = np.reshape([run.matrix for run in self.runs], (-1, _SIZE, _SIZE))
        by_class = np.where(matrices.sum(1) + matrices.sum(2) > 0, class_scores(matrices)["f1"], np.nan)
        return table.assign(
            n=matrices.sum((1, 2)),
            macro_f1=macro(matrices),
            **{f"f1_{stance}": by_class[:, code] for code, stance in enumerate(self.classes)},
            settings=[json.dumps(run.settings) for run in self.runs],
        )

    def confusion(self) -> np.ndarray:
        """Summed over the runs, so a post counts once for each run that was tested on it."""
        size = len(self.classes)
        return sum((run.matrix for run in self.runs), np.zeros((_SIZE, _SIZE), int))[:size, :size]

    def ablate(self, channels: Sequence[str], fusion: str) -> "Results":
        """The same runs, had they only these channels and joined them this way."""
        check_choice("fusion", fusion, FUSIONS)
        if not channels or set(channels) - set(self.channels):
            raise InputError(f"Choose one or more of the channels that were run: {', '.join(self.channels)}.")
        name = " + ".join(channel for channel in CHANNELS if channel in channels)
        return Results(
            tuple(
                replace(run, model=name, predicted=run.outcome.decide(channels, fusion)[run.tested.positions])
                for run in self.runs
            )
        )

    def ablations(self, fusion: str) -> "Results":
        """Of one model: each row of the paper's ablation table, as a model named after its channels."""
        return sum((self.ablate(channels, fusion) for channels in ablations(self.channels)), Results(()))

    def in_cell(self, stance: str, predicted: str) -> pd.DataFrame:
        """The posts behind one cell of the confusion matrix."""
        cell = STANCES.index(stance) * _SIZE + STANCES.index(predicted)
        return _tally((run, run.cells == cell) for run in self.runs)

    def only_right(self, model: str) -> pd.DataFrame:
        """The posts that `model` gets right and every other model here, on the same split, gets wrong."""
        others: dict[tuple[str, int, int], list[Run]] = {}
        for run in self.runs:
            if run.model != model:
                others.setdefault((run.pair, run.shots, run.seed), []).append(run)

        def alone(run: Run) -> np.ndarray:
            right = run.predicted == run.tested.truth
            for other in others[run.pair, run.shots, run.seed]:
                wrong = other.tested.ids[other.predicted != other.tested.truth]
                right &= pd.Index(run.tested.ids, object).isin(wrong)
            return right

        own = self.where(model).runs
        return _tally((run, alone(run)) for run in own if (run.pair, run.shots, run.seed) in others)


def _tally(picked: Iterable[tuple[Run, np.ndarray]]) -> pd.DataFrame:
    """`post_id`, `target`, `stance` and in how many `runs` the post was picked, most often first."""
    rows = [
        (post_id, run.destination, STANCES[truth])
        for run, mask in picked
        for post_id, truth in zip(run.tested.ids[mask], run.tested.truth[mask].tolist(), strict=True)
    ]
    return pd.DataFrame(rows, columns=["post_id", "target", "stance"]).value_counts().reset_index(name="runs")


def _model_names(runs: pd.DataFrame) -> dict[tuple[int, str], str]:
    """By experiment and recipe: its name, its changed settings and, if that is not enough, the experiment."""
    names = {}
    for row in runs.drop_duplicates(["experiment_id", "recipe"]).to_dict("records"):
        defaults = vars(get_recipe(row["recipe"]))
        changed = [f"{k}={v}" for k, v in json.loads(row["settings"]).items() if v != defaults.get(k)]
        names[row["experiment_id"], row["recipe"]] = row["recipe"] + (
            f" ({', '.join(changed)})" if changed else ""
        )
    taken = list(names.values())
    return {key: name if taken.count(name) == 1 else f"{name} #{key[0]}" for key, name in names.items()}
