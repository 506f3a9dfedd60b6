"""Importing files: posts, edges, events, labels, predictions and authors."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, Unpack

from stance_core import progress
from stance_core.api.arguments import ImportOptions, PredictionOptions, ReadOptions
from stance_core.api.removal import RemovalService
from stance_core.api.targets import TargetService
from stance_core.errors import InputError, check_choice, check_options
from stance_core.ingest.inputs import Input, input_name, is_account_file
from stance_core.ingest.preview import Preview, preview
from stance_core.ingest.report import ImportReport
from stance_core.ingest.staging import stage
from stance_core.ingest.table import Hints
from stance_core.store import contents, imports, uploads
from stance_core.store.database import Store
from stance_core.store.imports import Incoming
from stance_core.store.scratch import scratch
from stance_core.vocabulary import SAMPLES

# By file name: its kind, and how to import it.
Plans = Mapping[str, tuple[str, ImportOptions]]


@dataclass(frozen=True)
class ImportService:
    store: Store
    targets: TargetService
    removal: RemovalService

    def import_posts(self, *files: Input, **options: Unpack[ImportOptions]) -> list[ImportReport]:
        """Import files or DataFrames of posts, with their labels and the edges they reveal: all or nothing.

        `target` names the target of every row. `columns` maps a role to a column, as in `{"text": "msg"}`.
        `stances` maps a file's codes, as in `{"0": "against"}`. `sample` says how the labelled posts were
        drawn: "random", "by-class" or "picked". `replace` is the id of an import that these files correct.
        """
        return self._import([(file, "posts", options) for file in files])

    def import_edges(self, *files: Input, **options: Unpack[ImportOptions]) -> list[ImportReport]:
        """Import edges: the source follows, likes, retweets, quotes, mentions or replies to the target."""
        return self._import([(file, "edges", options) for file in files])

    def import_events(self, *files: Input, **options: Unpack[ImportOptions]) -> list[ImportReport]:
        """Import policy events: date, title and, if known, kind."""
        return self._import([(file, "events", options) for file in files])

    def import_labels(self, *files: Input, **options: Unpack[ImportOptions]) -> list[ImportReport]:
        """Import labels for posts already here: id, target, stance; optionally coder, origin, labelled_at."""
        return self._import([(file, "labels", options) for file in files])

    def import_predictions(self, *files: Input, **options: Unpack[PredictionOptions]) -> list[ImportReport]:
        """Import a machine's labels for posts already here: id, and stance or p_favor, p_against, p_none.

        `name` is the annotator's. Models learn from these labels, but they never count as truth.
        """
        return self._import([(file, "predictions", options) for file in files])

    def import_authors(self, *files: Input, **options: Unpack[ImportOptions]) -> list[ImportReport]:
        """Import a table of authors. Columns such as party become extra columns of their posts."""
        return self._import([(file, "authors", options) for file in files])

    def set_sample(self, import_id: int, sample: str | None) -> None:
        """Say how an import's labels were drawn: "random", "by-class", "picked", or `None` if unknown."""
        with self.store.write() as db:
            imports.set_sample(db, int(import_id), sample)

    def preview(self, file: Input, kind: str | None = None, **hints: Unpack[ReadOptions]) -> Preview:
        """How the start of a file would be read. Without `kind`, its columns say what it holds."""
        with scratch(self.store.folder) as folder:
            return preview(file, kind, Hints.of(hints), folder)

    def keep_upload(self, batch: str, files: Iterable[tuple[str, IO[bytes]]]) -> list[Path]:
        """Save files uploaded in the app, by name and content. Returns those that hold rows to import."""
        kept = uploads.keep(self.store.folder, batch, files)
        return [path for path in kept if not is_account_file(path.name)]

    def discard_upload(self, batch: str) -> None:
        uploads.discard(self.store.folder, batch)

    def import_upload(self, batch: str, plans: Plans, dry_run: bool = False) -> list[ImportReport]:
        """Import files uploaded in the app, then delete them. A dry run only reports what that would do."""
        files = [(uploads.path(self.store.folder, batch, name), *plan) for name, plan in plans.items()]
        reports = self._import(sorted(files, key=lambda file: file[1] != "posts"), dry_run)
        if not dry_run:
            self.discard_upload(batch)
            uploads.keep_reports(self.store.folder, batch, reports)
        return reports

    def upload_reports(self, batch: str) -> list[ImportReport]:
        """Those of a finished `import_upload`, which may have run as a job."""
        return uploads.reports(self.store.folder, batch)

    def _import(
        self, files: Sequence[tuple[Input, str, ImportOptions]], dry_run: bool = False
    ) -> list[ImportReport]:
        if not (files := [file for file in files if not is_account_file(input_name(file[0]))]):
            raise InputError("Name at least one file to import.")
        with scratch(self.store.folder) as folder:
            incoming = [self._stage(*file, folder) for file in files]
            progress.report("Storing the rows")
            with self.store.write(dry_run) as db:
                reports, removals = imports.add(db, incoming)
                if not dry_run:
                    self.removal.clear_copies(removals)
        if not dry_run:
            self.removal.finish_erasure()
            if any(target.languages for target in self.targets.targets()):
                self.targets.detect_languages()
        return reports

    def _stage(self, file: Input, kind: str, options: ImportOptions, folder: Path) -> Incoming:
        check_options(
            options, (PredictionOptions if kind == "predictions" else ImportOptions).__annotations__
        )
        given: Any = {name: value for name, value in options.items() if value not in (None, {})}
        if (replaced := given.pop("replace", None)) is not None:
            given = {**self._options_of(replaced := int(replaced), kind), **given}
        sample, synthetic = given.pop("sample", None), given.pop("synthetic", False)
        if sample:
            check_choice("sample", sample, SAMPLES)
        name = given.pop("name", "").strip()
        staged = stage(file, kind, Hints.of(given), folder)
        if name:
            staged.name_annotator(name)
        return Incoming(staged, sample, replaced, synthetic)

    def _options_of(self, import_id: int, kind: str) -> Mapping[str, object]:
        """A corrected file is read as the one that it replaces was, unless the user says otherwise."""
        with self.store.read() as db:
            earlier, target = imports.report(db, import_id), imports.sole_target(db, import_id)
            sample = contents.imports(db).set_index("id")["sample"].dropna().get(import_id)
        if earlier.kind != kind:
            raise InputError(
                f"Import {import_id} holds {earlier.kind}, so a file of {kind} cannot replace it."
            )
        named = "target" in earlier.options or "target" not in earlier.columns
        return {**earlier.options, "sample": sample, "target": target if named else None, "encoding": None}
