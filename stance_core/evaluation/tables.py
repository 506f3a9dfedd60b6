"""The paper's tables: a score by model and pair, with its spread over seeds."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from stance_core.atomic import replacing
from stance_core.errors import check_choice
from stance_core.evaluation.results import Results
from stance_core.ingest.spreadsheet import safe_csv
from stance_core.wording import SYNTHETIC

AVERAGE = "Average"


@dataclass(frozen=True)
class Table:
    cells: pd.DataFrame
    """By `model`, `pair` and `shots`: `mean` and `sd` over so many `seeds`, each with `n` test posts."""
    measure: str
    synthetic: bool = False

    @classmethod
    def of(cls, results: Results, measure: str = "macro_f1", synthetic: bool = False) -> "Table":
        """An average counts only the seeds that the model has run on every pair."""
        check_choice("measure", measure, measures(results))
        scores = results.scores
        if len(results.pairs) > 1:
            by_seed = scores.groupby(["model", "shots", "seed"], sort=False, as_index=False).agg(
                **{measure: (measure, "mean")}, n=("n", "sum"), pairs=("n", "size")
            )
            scores = pd.concat([scores, by_seed[by_seed["pairs"] == len(results.pairs)].assign(pair=AVERAGE)])
        cells = scores.groupby(["model", "pair", "shots"], sort=False, as_index=False).agg(
            mean=(measure, "mean"), sd=(measure, "std"), seeds=(measure, "count"), n=("n", "mean")
        )
        return cls(cells.round({"n": 0}).astype({"n": int}), measure, synthetic)

    @property
    def caption(self) -> str:
        cells = self.cells[self.cells["pair"] != AVERAGE]
        shots = ", ".join(map(str, sorted(set(cells["shots"]))))
        return (
            f"{measure_name(self.measure)} at {shots} shots: mean ± standard deviation. "
            f"Seeds: {_span(cells['seeds'])}. Test posts per pair and seed: {_span(cells['n'])}."
        ) + (f" {SYNTHETIC}" if self.synthetic else "")

    def text(self) -> pd.DataFrame:
        """A column per pair. A row per model and, if there are several numbers of shots, per number."""
        cells = self.cells.dropna(subset="mean")
        spread = cells["sd"].map(" ± {:.3f}".format, na_action="ignore").astype("str").fillna("")
        rows = ["model", "shots"] if cells["shots"].nunique() > 1 else ["model"]
        wide = cells.assign(text=cells["mean"].map("{:.3f}".format).astype("str") + spread).pivot_table(
            "text", rows, "pair", aggfunc="first", fill_value="", sort=False
        )
        order = sorted(wide.columns, key=lambda pair: pair != AVERAGE)
        return wide[order].rename_axis(columns=None).reset_index(allow_duplicates=True)

    def csv(self) -> bytes:
        cells = self.cells.round(4).rename(columns={"mean": self.measure})
        return safe_csv(cells.assign(note=SYNTHETIC) if self.synthetic else cells)

    def write(self, out: Path) -> None:
        """As LaTeX if the name ends in .tex, else as CSV."""
        with replacing(out) as draft:
            draft.write_bytes(self.latex().encode() if out.suffix.lower() == ".tex" else self.csv())

    def latex(self) -> str:
        """Needs the booktabs package."""
        table = self.text()
        style = table.style.hide().format(escape="latex").format_index(escape="latex", axis=1)
        code = style.to_latex(
            hrules=True, caption=self.caption, column_format="l" + "c" * (table.shape[1] - 1)
        )
        return code.replace("±", r"$\pm$").replace("→", r"$\to$")


def measures(results: Results) -> list[str]:
    return ["macro_f1", *(f"f1_{stance}" for stance in results.classes)]


def measure_name(measure: str) -> str:
    return "Macro-F1" if measure == "macro_f1" else f"F1 of {measure.removeprefix('f1_')}"


def _span(values: pd.Series) -> str:
    return f"{values.min():,}" if values.min() == values.max() else f"{values.min():,} to {values.max():,}"
