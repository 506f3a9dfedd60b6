"""Getting data out: exports and backups, and erasing an import, an author or the whole workspace."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from stance_core.api.arguments import PathLike
from stance_core.api.targets import TargetService
from stance_core.errors import check_ending
from stance_core.jobs.board import Board
from stance_core.store import deletion, exports, folder, models, uploads
from stance_core.store.connection import Connection
from stance_core.store.database import Store
from stance_core.store.deletion import Removal
from stance_core.store.scratch import scratch


@dataclass(frozen=True)
class HousekeepingService:
    store: Store
    targets: TargetService
    jobs: Board

    def export_posts(self, out: PathLike, target: str | None = None, real_authors: bool = False) -> int:
        """Write one row per post and target to a .csv, .jsonl, .parquet or .xlsx file; returns their number.

        Authors are pseudonyms unless `real_authors`, but a post's id or text can still identify its author.
        """
        return self._export(exports.POSTS, out, target, real_authors)

    def export_labels(self, out: PathLike, target: str | None = None) -> int:
        """Write every coder's labels, as `import_labels` reads them; returns their number."""
        return self._export(exports.LABELS, out, target, real_authors=True)

    def written(self, name: str, write: Callable[[Path], object]) -> bytes:
        """The content of a file that `write` makes, for a download. No copy stays on disk."""
        with scratch(self.store.folder) as temporary:
            write(temporary / name)
            return (temporary / name).read_bytes()

    def remove_import(self, import_id: int) -> Removal:
        """Erase an import and what was derived from it. Posts that another import also holds stay."""
        return self._erase(lambda db: deletion.remove_import(db, int(import_id)))

    def remove_author(self, author: str) -> Removal:
        """Erase an author's posts, retweets of them, their edges, and what was derived from any of these."""
        return self._erase(lambda db: deletion.remove_author(db, author))

    def backup(self, out: PathLike) -> Path:
        """Write the workspace to one zip file. It holds the real authors."""
        path = Path(out).expanduser()
        check_ending(path, [".zip"])
        folder.backup(self.store, path)
        return path

    def delete(self) -> None:
        """Delete the whole workspace for good."""
        self._stop_jobs()
        folder.delete(self.store)

    def _export(self, query: str, out: PathLike, target: str | None, real_authors: bool) -> int:
        target_id = None if target is None else self.targets.target(target).id
        return exports.export(self.store, query, target_id, Path(out).expanduser(), real_authors)

    def _erase(self, remove: Callable[[Connection], Removal]) -> Removal:
        from stance_core.features import cache

        with self.store.write() as db:
            removal = remove(db)
        if removal.texts or removal.labels or removal.edges:
            self._stop_jobs()  # one that is running would write back what it had already read
            cache.forget(self.store.folder / "cache", removal.texts)
            uploads.clear(self.store.folder)
        models.sweep(self.store)
        folder.rewrite(self.store)
        return removal

    def _stop_jobs(self) -> None:
        for job in self.jobs.all():
            if job.pid != os.getpid():
                self.jobs.cancel(job.id)
