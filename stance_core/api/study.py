"""A study as a zip file from which others can recompute its findings."""

import json
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass, fields, is_dataclass
from importlib.metadata import version
from pathlib import Path, PurePath
from typing import Unpack

import pandas as pd

from stance_core import progress
from stance_core.api.arguments import PathLike, TimelineOptions
from stance_core.api.data import DataService
from stance_core.api.events import EventService
from stance_core.api.findings import FindingService
from stance_core.api.levels import LevelService
from stance_core.api.models import ModelService
from stance_core.api.opinions import checked
from stance_core.api.report import PRIVATE, as_csv
from stance_core.api.series import SeriesService
from stance_core.atomic import replacing
from stance_core.errors import InputError, NotReadyError, check_ending
from stance_core.store import study
from stance_core.store.database import Store
from stance_core.store.pseudonyms import pseudonyms
from stance_core.vocabulary import PROBABILITIES

DRAWS = 1000
_DECIMALS = {"net": 4, "net_resampled": 4, **dict.fromkeys(("expected", *PROBABILITIES), 6)}
_FILES = Path(__file__).parent / "study_files"


@dataclass(frozen=True)
class StudyService:
    store: Store
    data: DataService
    models: ModelService
    series: SeriesService
    events: EventService
    findings: FindingService
    levels: LevelService

    def export_study(
        self, target: str, out: PathLike, seed: int = 0, **options: Unpack[TimelineOptions]
    ) -> Path:
        """Write a .zip of pseudonymous rows without text, draws of the daily net, and the findings.

        It also holds the robustness table, the versions, and a script that recomputes the findings. `seed` is
        that of the draws. Days are neither pooled nor smoothed, and each post has one vote.
        """
        check_ending(path := Path(out).expanduser(), [".zip"])
        if checked(options).voice != "post":
            raise InputError("A study counts each post once. Its robustness table has one voice per author.")
        if seed < 0:
            raise InputError(f"A seed is a whole number from 0; found {seed}.")
        options = options | PRIVATE | {"period": "day", "smooth": 1}
        with replacing(path) as draft, zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED) as archive:
            for name, content in self._files(target, seed, options):
                progress.report(f"Writing {name}")
                archive.writestr(name, as_csv(content) if isinstance(content, pd.DataFrame) else content)
        return path

    def _files(
        self, target: str, seed: int, options: TimelineOptions
    ) -> Iterator[tuple[str, pd.DataFrame | str]]:
        found, unsplit = self.findings.findings(target, **options), options | {"split": None, "groups": ()}
        if not found:
            raise NotReadyError("No posts are left by these choices. Widen the dates, or include retweets.")
        basis = self.series.timeline_basis(target, **unsplit)
        splits = dict.fromkeys([None, options.get("split"), *(finding["split"] for finding in found)])
        files: dict[str | None, dict[str, str]] = {}
        # A change near the edge of the chosen dates can rest on days beyond them.
        ends = [day for finding in found for period in finding["periods"] for day in period.split("..")]
        days = [str(basis.first_day), str(basis.last_day), *ends]
        covered: TimelineOptions = {"start": min(days), "end": max(days)}
        for number, split in enumerate(splits):
            view = options | {"split": split} if split else unsplit
            tables = self._posts_and_draws(target, seed, view | covered)
            files[split] = {name: f"{name}-{number}.csv" if split else f"{name}.csv" for name in tables}
            yield from ((files[split][name], table) for name, table in tables.items())
        yield "findings.json", _json([{**finding, "files": files[finding["split"]]} for finding in found])
        yield "timeline.csv", self.series.timeline(target, **unsplit)
        optional = {
            "events.csv": self.events.event_effects(target, **unsplit),
            "levels.csv": self.levels.levels(),
        }
        yield from ((name, table) for name, table in optional.items() if len(table))
        yield "robustness.csv", self.findings.robustness(target, **options)
        about = {
            "stance_monitor": version("stance-monitor"),
            "target": target,
            "synthetic": self.data.is_synthetic(),
            "time_zone": self.data.time_zone(),
            "options": asdict(checked(options)),
            "basis": basis.summary,
            "seed_of_draws": seed,
            "splits": {split: names for split, names in files.items() if split},
            "model": self._model(target),
        }
        yield "study.json", _json(about)
        yield from ((name, (_FILES / name).read_text("utf-8")) for name in ("README.md", "recompute.py"))

    def _posts_and_draws(self, target: str, seed: int, options: TimelineOptions) -> dict[str, pd.DataFrame]:
        """Posts are sorted by their values, so that their order says nothing of their ids or times."""
        estimates = self.series.post_estimates(target, **options)
        stances = self.store.fetch(study.stances, self.series.targets.target(target).id)
        authors = stances["author"].dropna().unique()
        stances["author"] = stances["author"].map(
            dict(zip(authors, pseudonyms(self.store, authors), strict=True))
        )
        posts = estimates.merge(stances, on="post_id").drop(columns="post_id")
        tables = {"posts": posts.sort_values(list(posts.columns))}
        with suppress(NotReadyError):  # There are no draws if no labels measure the model's errors.
            tables["draws"] = self.series.net_draws(target, DRAWS, seed, **options)
        return {
            name: table.rename(columns={"series": "group"}).round(_DECIMALS) for name, table in tables.items()
        }

    def _model(self, target: str) -> dict[str, object] | None:
        """A local model goes by the name of its folder alone."""
        if not (card := self.models.model_card(target)):
            return None
        settings = {name: _without_folder(value) for name, value in card["options"]["settings"].items()}
        pretrained = dict(_revisions(self.models.model(target)[1]))
        facts = {"labels": card["labels"], "weights": card["channels"], "quality": card["quality"]}
        return {**card["options"], "settings": settings, **facts, "revisions": pretrained}


def _revisions(part: object) -> Iterator[tuple[object, str]]:
    """The name and revision of each pretrained model in a part of a trained one."""
    from stance_core.features.hub import Checkpoint

    if isinstance(part, Checkpoint):
        yield _without_folder(part.name), part.revision
    elif is_dataclass(part):
        yield from _revisions([getattr(part, field.name) for field in fields(part)])
    elif isinstance(part, dict | list | tuple):
        for item in part.values() if isinstance(part, dict) else part:
            yield from _revisions(item)


def _without_folder(value: object) -> object:
    is_path = isinstance(value, str) and (PurePath(value).is_absolute() or value.startswith(("~", ".")))
    return PurePath(str(value)).name if is_path else value


def _json(value: object) -> str:
    return json.dumps(value, indent=1, ensure_ascii=False, default=str)
