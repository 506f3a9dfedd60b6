"""Erasing an import, an author or the whole workspace."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from stance_core.jobs.board import Board
from stance_core.store import erasure, folder, imports, models, uploads
from stance_core.store.connection import Connection
from stance_core.store.database import Store
from stance_core.store.deletion import PENDING, Removal


@dataclass(frozen=True)
class RemovalService:
    store: Store
    jobs: Board

    def remove_import(self, import_id: int, dry_run: bool = False) -> Removal:
        """Erase an import and what was derived from it. Rows that another import also holds stay.

        A dry run erases nothing, and says what would go.
        """
        return self._erase(lambda db: imports.remove(db, int(import_id)), dry_run)

    def remove_author(self, author: str, dry_run: bool = False) -> Removal:
        """Erase an author's posts, retweets and quotations of them, their edges, and all derived from these.

        Later imports leave the author out, until `readmit_author`. A dry run only says what would go.
        """
        return self._erase(lambda db: erasure.remove_author(db, author), dry_run)

    def readmit_author(self, author: str) -> None:
        """Let an erased author in again. Their posts return once a file that holds them is imported."""
        with self.store.write() as db:
            erasure.readmit(db, author)

    def delete(self) -> None:
        """Delete the whole workspace for good."""
        self._stop_jobs()
        folder.delete(self.store)

    def clear_copies(self, removals: Sequence[Removal]) -> None:
        """Clear what is kept outside the database. It comes before the commit, so a crash cannot skip it."""
        from stance_core.features import cache

        if any(removal.listed for removal in removals):
            self._stop_jobs()  # One that is running would write back what it had already read.
            cache.forget(
                self.store.folder / "cache", [text for removal in removals for text in removal.texts]
            )

    def finish_erasure(self) -> None:
        """Take deleted rows out of the files. Opening a workspace calls this too, in case of a crash."""
        if token := self.store.setting(PENDING):
            models.sweep(self.store)
            folder.rewrite(self.store)
            with self.store.write() as db:
                db.execute("DELETE FROM settings WHERE key = ? AND value = ?", [PENDING, token])

    def _erase(self, remove: Callable[[Connection], Removal], dry_run: bool) -> Removal:
        with self.store.write(dry_run) as db:
            removal = remove(db)
            if dry_run:
                return removal
            self.clear_copies([removal])
            if removal.listed:
                uploads.clear(self.store.folder)
        self.finish_erasure()
        return removal

    def _stop_jobs(self) -> None:
        for job in self.jobs.all():
            if job.pid != os.getpid():
                self.jobs.cancel(job.id)
