"""Getting data out: exports and backups, and erasing an import, an author or the whole workspace."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import IO, Self

from stance_core.api.base import Base, PathLike
from stance_core.errors import check_ending
from stance_core.locations import default_workspace
from stance_core.store import deletion, exports, folder, models, uploads
from stance_core.store.database import Connection
from stance_core.store.deletion import Removal
from stance_core.store.scratch import scratch


class HousekeepingVerbs(Base):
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
        with scratch(self.path) as temporary:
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

    @classmethod
    def restore(cls, file: PathLike | IO[bytes], path: PathLike | None = None) -> Self:
        """Make a workspace from a backup, in a folder that holds no data yet."""
        destination = Path(path or default_workspace()).expanduser().resolve()
        folder.restore(Path(file).expanduser() if isinstance(file, str | os.PathLike) else file, destination)
        return cls(destination)

    def delete(self) -> None:
        """Delete the whole workspace for good."""
        self._stop_jobs()
        folder.delete(self.store)

    def _export(self, query: str, out: PathLike, target: str | None, real_authors: bool) -> int:
        target_id = None if target is None else self.target(target).id
        return exports.export(self.store, query, target_id, Path(out).expanduser(), real_authors)

    def _erase(self, remove: Callable[[Connection], Removal]) -> Removal:
        from stance_core.features import cache

        with self.store.write() as db:
            removal = remove(db)
        if removal.texts or removal.labels or removal.edges:
            self._stop_jobs()  # one that is running would write back what it had already read
            cache.forget(self.cache, removal.texts)
            uploads.clear(self.path)
        models.sweep(self.store)
        folder.rewrite(self.store)
        return removal

    def _stop_jobs(self) -> None:
        for job in self.jobs.all():
            if job.pid != os.getpid():
                self.jobs.cancel(job.id)
