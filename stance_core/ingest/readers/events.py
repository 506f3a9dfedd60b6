"""Policy events."""

import pandas as pd

from stance_core.ingest.columns import EVENTS
from stance_core.ingest.readers.reader import Reader, Rows
from stance_core.ingest.table import MISSING


class EventReader(Reader):
    kind = EVENTS

    def convert(self, cells: pd.DataFrame) -> Rows:
        kinds = self.cell(cells, "kind").str.normalize("NFKC").str.lower().str.rstrip(".")
        dates, titles = self.dates("date").days(self.cell(cells, "date")), self.cell(cells, "title")
        kinds = kinds.mask(kinds.isin(MISSING), "other")
        events = pd.DataFrame({"date": dates, "title": titles, "kind": kinds})
        return {"events": events[self.skip(cells, {"no whole date": dates.isna(), "no title": titles == ""})]}
