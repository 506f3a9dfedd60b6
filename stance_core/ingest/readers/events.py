"""Policy events."""

import pandas as pd

from stance_core.ingest.columns import EVENTS
from stance_core.ingest.readers.reader import MISSING, Reader, Rows


class EventReader(Reader):
    kind = EVENTS

    def convert(self, cells: pd.DataFrame) -> Rows:
        kinds = self.cell(cells, "kind").str.normalize("NFKC").str.lower().str.rstrip(".")
        events = pd.DataFrame(
            {
                "date": self.dates("date").days(self.cell(cells, "date")),
                "title": self.cell(cells, "title"),
                "kind": kinds.mask(kinds.isin(MISSING), "other"),
            }
        )
        faults = {"no whole date": events["date"].isna(), "no title": events["title"] == ""}
        return {"events": events[self.sift(cells, faults)]}
