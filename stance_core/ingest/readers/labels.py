"""Labels for posts that the workspace already holds."""

import pandas as pd

from stance_core.errors import InputError
from stance_core.ingest.columns import LABELS
from stance_core.ingest.readers.identifiers import ROUNDED_IDS, identifiers
from stance_core.ingest.readers.reader import Reader, Rows
from stance_core.ingest.table import MISSING
from stance_core.vocabulary import ORIGINS


class LabelReader(Reader):
    kind = LABELS

    def convert(self, cells: pd.DataFrame) -> Rows:
        if "target" not in self.roles and not self.hints.target:
            raise InputError(f"{self.table.name}: no target column.", "Name the target with --target.")
        ids, rounded = identifiers(self.cell(cells, "id"))
        origins = self.cell(cells, "origin").str.lower()
        labels = pd.DataFrame(
            {
                "file": self.table.name,
                "row": cells.index,
                "id": ids,
                "text": self.cell(cells, "text"),
                "target": self.targets(cells),
                "stance": self.stances(cells),
                "coder": self.cell(cells, "coder"),
                "origin": origins.where(origins.isin(ORIGINS), "file"),
                "labelled_at": self.dates("labelled_at").moments(self.cell(cells, "labelled_at")),
            }
        )
        faults = {f"no {role}": labels[role] == "" for role in ("id", "stance", "target")}
        faults[ROUNDED_IDS] = rounded & (labels["text"] == "")
        kept = self.skip(cells, faults)
        is_unread = labels["labelled_at"].isna() & ~self.cell(cells, "labelled_at").str.lower().isin(MISSING)
        self.report_loss(cells, "the time of labelling could not be read", kept & is_unread)
        return {"labels": labels[kept]}
