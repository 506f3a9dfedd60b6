"""Importing posts, edges, events and labels, and seeing what the workspace holds."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import IO, Any

import pandas as pd

from stance_core import progress
from stance_core.api.targets import TargetVerbs
from stance_core.errors import InputError
from stance_core.ingest.inputs import Input, input_name, is_account_file
from stance_core.ingest.preview import Preview, preview
from stance_core.ingest.report import ImportReport
from stance_core.ingest.staging import stage
from stance_core.ingest.table import Hints
from stance_core.store import contents, imports, uploads
from stance_core.store.scratch import scratch


class DataVerbs(TargetVerbs):
    def import_posts(
        self,
        *files: Input,
        target: str | None = None,
        columns: Mapping[str, str] | None = None,
        stances: Mapping[Any, str] | None = None,
        synthetic: bool = False,
        **hints: Any,
    ) -> list[ImportReport]:
        """Import files or DataFrames of posts, with their labels and the edges they reveal: all or nothing.

        `target` names the target of every row. `columns` maps a role to a column, as in `{"text": "msg"}`.
        `stances` maps a file's codes, as in `{"0": "against"}`. The other `hints`, which every import takes,
        are `day_first`, `time_zone`, `encoding` and `no_header`.
        """
        return self._import(
            "posts", files, synthetic, target=target, columns=columns, stances=stances, **hints
        )

    def import_edges(
        self, *files: Input, relation: str | None = None, synthetic: bool = False, **hints: Any
    ) -> list[ImportReport]:
        """Import edges: the source follows, likes, retweets, quotes, mentions or replies to the target."""
        return self._import("edges", files, synthetic, relation=relation, **hints)

    def import_events(self, *files: Input, synthetic: bool = False, **hints: Any) -> list[ImportReport]:
        """Import policy events: date, title and, if known, kind."""
        return self._import("events", files, synthetic, **hints)

    def import_labels(self, *files: Input, target: str | None = None, **hints: Any) -> list[ImportReport]:
        """Import labels for posts already here: id, target, stance; optionally coder, origin, labelled_at."""
        return self._import("labels", files, False, target=target, **hints)

    def import_authors(self, *files: Input, **hints: Any) -> list[ImportReport]:
        """Import a table of authors. Columns such as party become extra columns of their posts."""
        return self._import("authors", files, False, **hints)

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
        return self._hold_longer("coverage", lambda: self.store.fetch(contents.coverage)).copy()

    def preview(self, file: Input, kind: str | None = None, **hints: Any) -> Preview:
        """How the start of a file would be read. Without `kind`, its columns say what it holds."""
        with scratch(self.path) as folder:
            return preview(file, kind, Hints.of(hints), folder)

    def keep_upload(self, batch: str, files: Iterable[tuple[str, IO[bytes]]]) -> list[Path]:
        """Save files uploaded in the app, by name and content. Returns those that hold rows to import."""
        return [path for path in uploads.keep(self.path, batch, files) if not is_account_file(path.name)]

    def discard_upload(self, batch: str) -> None:
        uploads.discard(self.path, batch)

    def import_upload(self, batch: str, plans: Mapping[str, Mapping[str, Any]]) -> list[ImportReport]:
        """Import files uploaded in the app, then delete them. `plans` gives each one's `kind` and hints."""
        jobs = []
        for name, plan in plans.items():
            hints = dict(plan)
            jobs.append((uploads.path(self.path, batch, name), hints.pop("kind"), Hints.of(hints)))
        reports = self._take(sorted(jobs, key=lambda job: job[1] != "posts"), synthetic=False)
        self.discard_upload(batch)
        return reports

    def _import(self, kind: str, files: Sequence[Input], synthetic: bool, **hints: Any) -> list[ImportReport]:
        return self._take([(file, kind, Hints.of(hints)) for file in files], synthetic)

    def _take(self, jobs: Sequence[tuple[Input, str, Hints]], synthetic: bool) -> list[ImportReport]:
        jobs = [job for job in jobs if not is_account_file(input_name(job[0]))]
        if not jobs:
            raise InputError("Name at least one file to import.")
        with scratch(self.path) as folder:
            staged = [stage(*job, folder) for job in jobs]
            progress.report("Storing the rows")
            with self.store.write() as db:
                reports = imports.add(db, staged, synthetic)
        if any(target.languages for target in self.targets()):
            self.detect_languages()
        return reports
