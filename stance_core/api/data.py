"""Importing posts, edges, events and labels, and seeing what the workspace holds."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Unpack

import pandas as pd

from stance_core import progress
from stance_core.api.arguments import ReadOptions
from stance_core.api.targets import TargetService
from stance_core.errors import InputError
from stance_core.ingest.inputs import Input, input_name, is_account_file
from stance_core.ingest.preview import Preview, preview
from stance_core.ingest.report import ImportReport
from stance_core.ingest.staging import stage
from stance_core.ingest.table import Hints
from stance_core.store import contents, imports, uploads
from stance_core.store.connection import set_setting
from stance_core.store.database import Store
from stance_core.store.scratch import scratch
from stance_core.vocabulary import find_time_zone


@dataclass(frozen=True)
class DataService:
    store: Store
    targets: TargetService

    def import_posts(
        self, *files: Input, synthetic: bool = False, **hints: Unpack[ReadOptions]
    ) -> list[ImportReport]:
        """Import files or DataFrames of posts, with their labels and the edges they reveal: all or nothing.

        `target` names the target of every row. `columns` maps a role to a column, as in `{"text": "msg"}`.
        `stances` maps a file's codes, as in `{"0": "against"}`.
        """
        return self._import("posts", files, hints, synthetic)

    def import_edges(
        self, *files: Input, synthetic: bool = False, **hints: Unpack[ReadOptions]
    ) -> list[ImportReport]:
        """Import edges: the source follows, likes, retweets, quotes, mentions or replies to the target."""
        return self._import("edges", files, hints, synthetic)

    def import_events(self, *files: Input, **hints: Unpack[ReadOptions]) -> list[ImportReport]:
        """Import policy events: date, title and, if known, kind."""
        return self._import("events", files, hints)

    def import_labels(self, *files: Input, **hints: Unpack[ReadOptions]) -> list[ImportReport]:
        """Import labels for posts already here: id, target, stance; optionally coder, origin, labelled_at."""
        return self._import("labels", files, hints)

    def import_authors(self, *files: Input, **hints: Unpack[ReadOptions]) -> list[ImportReport]:
        """Import a table of authors. Columns such as party become extra columns of their posts."""
        return self._import("authors", files, hints)

    def imports(self) -> pd.DataFrame:
        """One row per imported file, oldest first."""
        return self.store.fetch(contents.imports)

    def import_report(self, import_id: int) -> ImportReport:
        return self.store.fetch(imports.report, int(import_id))

    def skipped_rows(self, import_id: int) -> pd.DataFrame:
        """The rows that an import left out: file, row, reason, content."""
        return self.store.fetch(contents.skipped_rows, self.import_report(import_id).id)

    def contents(self) -> dict[str, int]:
        """How many posts, authors, labels, edges and events there are, and posts that no target takes."""
        return self.store.fetch(contents.totals)

    def coverage(self) -> pd.DataFrame:
        """For each relation: its edges, and the number and share of the posts' authors that they reach."""
        return self.store.look_up(contents.coverage).copy()

    def is_synthetic(self) -> bool:
        """Whether the workspace holds the invented demo, which every figure must then say."""
        return self.store.look_up(contents.is_synthetic)

    def has_posts(self, target: str | None = None) -> bool:
        return self.store.look_up(contents.has_posts, target and self.targets.target(target).id)

    def time_zone(self) -> str:
        """The zone in which days are cut."""
        return self.store.setting("time_zone")

    def set_time_zone(self, name: str) -> None:
        with self.store.write() as db:
            set_setting(db, "time_zone", find_time_zone(name))

    def preview(self, file: Input, kind: str | None = None, **hints: Unpack[ReadOptions]) -> Preview:
        """How the start of a file would be read. Without `kind`, its columns say what it holds."""
        with scratch(self.store.folder) as folder:
            return preview(file, kind, Hints.of(hints), folder)

    def keep_upload(self, batch: str, files: Iterable[tuple[str, IO[bytes]]]) -> list[Path]:
        """Save files uploaded in the app, by name and content. Returns those that hold rows to import."""
        return [
            path for path in uploads.keep(self.store.folder, batch, files) if not is_account_file(path.name)
        ]

    def discard_upload(self, batch: str) -> None:
        uploads.discard(self.store.folder, batch)

    def import_upload(self, batch: str, plans: Mapping[str, Mapping[str, Any]]) -> list[ImportReport]:
        """Import files uploaded in the app, then delete them. `plans` gives each one's `kind` and hints."""
        jobs = []
        for name, plan in plans.items():
            hints = dict(plan)
            jobs.append((uploads.path(self.store.folder, batch, name), hints.pop("kind"), Hints.of(hints)))
        reports = self._stage_and_store(sorted(jobs, key=lambda job: job[1] != "posts"), synthetic=False)
        self.discard_upload(batch)
        return reports

    def _import(
        self, kind: str, files: Sequence[Input], hints: ReadOptions, synthetic: bool = False
    ) -> list[ImportReport]:
        return self._stage_and_store([(file, kind, Hints.of(hints)) for file in files], synthetic)

    def _stage_and_store(
        self, jobs: Sequence[tuple[Input, str, Hints]], synthetic: bool
    ) -> list[ImportReport]:
        jobs = [job for job in jobs if not is_account_file(input_name(job[0]))]
        if not jobs:
            raise InputError("Name at least one file to import.")
        with scratch(self.store.folder) as folder:
            staged = [stage(*job, folder) for job in jobs]
            progress.report("Storing the rows")
            with self.store.write() as db:
                reports = imports.add(db, staged, synthetic)
        if any(target.languages for target in self.targets.targets()):
            self.targets.detect_languages()
        return reports
