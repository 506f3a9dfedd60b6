"""A machine's labels for posts that the workspace already holds: stances, probabilities or both."""

import pandas as pd

from stance_core.ingest import suggestions
from stance_core.ingest.columns import PREDICTIONS
from stance_core.ingest.readers.labels import LabelReader, as_probabilities
from stance_core.ingest.readers.reader import Rows
from stance_core.ingest.table import MISSING, NothingToReadError
from stance_core.vocabulary import MACHINE_ORIGIN, PROBABILITIES

_ROUNDING = 0.025  # how far from 1 the probabilities of a row may add up to


class PredictionReader(LabelReader):
    kind = PREDICTIONS

    def convert(self, cells: pd.DataFrame) -> Rows:
        labels = self.labels(cells).assign(origin=MACHINE_ORIGIN)
        written = pd.DataFrame({role: self.cell(cells, role) for role in PROBABILITIES})
        is_blank = written.apply(lambda column: column.str.lower().isin(MISSING))
        numbers = written.apply(lambda column: pd.to_numeric(column.str.replace(",", "."), errors="coerce"))
        numbers, has_numbers = numbers.astype(float).mask(is_blank, 0), ~is_blank.all(axis=1)
        if "p_none" not in self.roles:
            numbers["p_none"] = (1 - numbers["p_favor"] - numbers["p_against"]).clip(lower=0)
        total = numbers.sum(axis=1)
        is_valid = (numbers >= 0).all(axis=1) & ((total - 1).abs() <= _ROUNDING)
        chances = as_probabilities(labels["stance"]).mask(has_numbers, numbers.div(total, axis=0), axis=0)

        faults = self.faults(cells, labels)
        faults["no stance"] &= ~has_numbers
        faults["its probabilities are not numbers from 0 to 1 that add up to 1"] = has_numbers & ~is_valid
        kept = self.skip(cells, faults)
        stated = (as_probabilities(labels["stance"]) * chances).sum(axis=1)
        differs = kept & (labels["stance"] != "") & (stated < chances.max(axis=1))
        self.report_loss(cells, "the stance is not the likeliest one, so the probabilities count", differs)
        return {"labels": labels.join(chances)[kept]}

    def _check_roles(self) -> None:
        super()._check_roles()
        given = self.roles.keys() & set(PROBABILITIES)
        if not ({"p_favor", "p_against"} <= given or ("stance" in self.roles and not given)):
            raise NothingToReadError(
                f"{self.table.name}: expected a stance column, or the columns p_favor and p_against. "
                f"Found: {', '.join(name[:40] for name in self.table.columns[:30])}.",
                f"Name it with {suggestions.option('stance', self.fitting_column('stance'))}.",
            )
