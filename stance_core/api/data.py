"""What the workspace holds, and its time zone."""

from dataclasses import dataclass

import pandas as pd

from stance_core.api.targets import TargetService
from stance_core.ingest.report import ImportReport
from stance_core.store import contents, imports
from stance_core.store.connection import set_setting
from stance_core.store.database import Store
from stance_core.vocabulary import find_time_zone


@dataclass(frozen=True)
class DataService:
    store: Store
    targets: TargetService

    def imports(self) -> pd.DataFrame:
        """One row per imported file, oldest first."""
        return self.store.fetch(contents.imports)

    def import_report(self, import_id: int) -> ImportReport:
        return self.store.fetch(imports.report, int(import_id))

    def skipped_rows(self, import_id: int) -> pd.DataFrame:
        """The rows that an import left out, or `kept` without some value: file, row, reason, content."""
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
