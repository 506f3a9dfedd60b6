"""Policy as daily levels."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from secrets import token_hex
from typing import IO

import pandas as pd

from stance_core.api.arguments import several
from stance_core.ingest.inputs import Input
from stance_core.ingest.oxcgrt import NAMES, Tracker
from stance_core.ingest.report import ImportReport
from stance_core.ingest.staging import stage
from stance_core.ingest.table import Hints
from stance_core.store import imports, levels, uploads
from stance_core.store.database import Store
from stance_core.store.scratch import scratch


@dataclass(frozen=True)
class LevelService:
    store: Store

    def import_levels(
        self, file: Input, region: str | None = None, indicators: Sequence[str] = (), events: bool = True
    ) -> list[ImportReport]:
        """Import one region's daily policy levels from an OxCGRT workbook or CSV file.

        `region` is a name or a code. `indicators` are names or codes such as "C6"; the default is the
        stringency index. With `events`, each step of a level also becomes an event.
        """
        with scratch(self.store.folder) as folder:
            tracker = Tracker.read(file, folder)
            rows = tracker.levels(region, several(indicators), events)
            rows.attrs["name"] = tracker.name
            staged = stage(rows, "levels", Hints(), folder)
            staged.formats = ["OxCGRT"]
            staged.notes = [f"{rows['region'][0]}: {', '.join(rows['indicator'].unique())}.", *staged.notes]
            with self.store.write() as db:
                return imports.add(db, [imports.Incoming(staged)])[0]

    def levels(self) -> pd.DataFrame:
        """The imported policy levels: date, region, indicator, level."""
        return self.store.look_up(levels.all_levels).copy()

    def level_choices(self, file: Input) -> tuple[list[str], list[str]]:
        """The regions and the indicators that a file holds."""
        with scratch(self.store.folder) as folder:
            tracker = Tracker.read(file, folder)
        return tracker.regions, [NAMES[name] for name in tracker.indicators]

    @contextmanager
    def on_disk(self, name: str, content: IO[bytes]) -> Iterator[Path]:
        """An uploaded file, for as long as the block runs."""
        batch = token_hex(8)
        try:
            yield uploads.keep(self.store.folder, batch, [(name, content)])[0]
        finally:
            uploads.discard(self.store.folder, batch)
