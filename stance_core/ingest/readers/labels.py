"""Labels for posts that the workspace already holds."""

import pandas as pd

from stance_core.errors import InputError
from stance_core.ingest.columns import LABELS
from stance_core.ingest.readers.identifiers import ROUNDED_IDS, identifiers
from stance_core.ingest.readers.reader import Reader, Rows, by_machine
from stance_core.ingest.table import MISSING
from stance_core.vocabulary import MACHINE_ORIGIN, ORIGINS, STANCES


class LabelReader(Reader):
    kind = LABELS

    def convert(self, cells: pd.DataFrame) -> Rows:
        labels = self.labels(cells)
        kept = self.skip(cells, self.faults(cells, labels))
        is_unread = labels["labelled_at"].isna() & ~self.cell(cells, "labelled_at").str.lower().isin(MISSING)
        self.report_loss(cells, "the time of labelling could not be read", kept & is_unread)
        self.tally(
            "Labels whose origin is a model, which are kept as machine labels and never count as truth: {}.",
            kept & (labels["origin"] == MACHINE_ORIGIN),
        )
        return {"labels": pd.concat([labels, as_probabilities(labels["stance"])], axis=1)[kept]}

    def labels(self, cells: pd.DataFrame) -> pd.DataFrame:
        if "target" not in self.roles and not self.hints.target:
            raise InputError(f"{self.table.name}: no target column.", "Name the target with --target.")
        origins = self.cell(cells, "origin").str.lower()
        return pd.DataFrame(
            {
                "file": self.table.name,
                "row": cells.index,
                "id": identifiers(self.cell(cells, "id"))[0],
                "text": self.cell(cells, "text"),
                "target": self.targets(cells),
                "stance": self.stances(cells),
                "coder": self.cell(cells, "coder"),
                "origin": origins.where(origins.isin(ORIGINS), "file").mask(
                    by_machine(origins), MACHINE_ORIGIN
                ),
                "labelled_at": self.dates("labelled_at").moments(self.cell(cells, "labelled_at")),
            }
        )

    def faults(self, cells: pd.DataFrame, labels: pd.DataFrame) -> dict[str, pd.Series]:
        """By reason, the rows to skip."""
        faults = {f"no {role}": labels[role] == "" for role in ("id", "stance", "target")}
        return faults | {ROUNDED_IDS: identifiers(self.cell(cells, "id"))[1] & (labels["text"] == "")}


def as_probabilities(stances: pd.Series) -> pd.DataFrame:
    return pd.DataFrame({f"p_{stance}": stances == stance for stance in STANCES}).astype(float)
