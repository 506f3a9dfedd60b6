"""Daily policy levels, as `oxcgrt.Tracker.levels` lists them, and the events at their steps."""

import numpy as np
import pandas as pd

from stance_core.ingest.columns import LEVELS
from stance_core.ingest.readers.reader import Reader, Rows


class LevelReader(Reader):
    kind = LEVELS

    def convert(self, cells: pd.DataFrame) -> Rows:
        dates = self.dates("date").days(self.cell(cells, "date"))
        levels = pd.to_numeric(self.cell(cells, "level"), errors="coerce").astype(float)
        faults = {"no whole date": dates.isna(), "the level is no number": ~np.isfinite(levels)}
        rows = cells.assign(date=dates, level=levels)[self.skip(cells, faults)]
        self.tally("Steps in the level, which are now events: {}.", rows["title"] != "")
        return {"levels": rows, "events": rows[rows["title"] != ""]}
