"""Recompute the findings from the files beside this script. It needs only pandas: `python recompute.py`."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

FOLDER = Path(__file__).parent
Z = 1.645  # for a 90% interval


def read(name: str) -> pd.DataFrame:
    table = pd.read_csv(FOLDER / name, dtype={"group": str}, keep_default_na=False, parse_dates=["date"])
    if "group" not in table:
        return table.assign(group="")
    # An apostrophe was put before each name that a spreadsheet would run as a formula.
    return table.assign(group=table["group"].str.replace(r"^'('*(?:[\t\r\n]|\s*[=+\-@]))", r"\1", regex=True))


def contrast(finding: dict, names: list[str], days: pd.DataFrame) -> pd.Series:
    """The weight of each row of `days` (group, date, posts): a finding is a weighted sum of daily nets."""

    def mean(group: str, period: str) -> pd.Series:
        posts = days["posts"] * ((days["group"] == group) & days["date"].between(*period.split("..")))
        return posts / posts.sum()

    first = mean(names[0], finding["periods"][0])
    if finding["kind"] == "level":
        return first
    if finding["kind"] == "trend":  # The rise of the least-squares line from the first day to the last.
        start, end = map(pd.Timestamp, finding["periods"][0].split(".."))
        day = (days["date"] - start).dt.days
        centred = day - first @ day
        return first * centred / (first @ centred**2) * (end - start).days
    return mean(names[-1], finding["periods"][-1]) - first


def recompute(finding: dict) -> dict:
    """`value` from the posts, and `low` and `high` from the draws, if there are any."""
    files, names = finding["files"], finding["groups"] or [""]
    days = read(files["posts"]).groupby(["group", "date"])["expected"].agg(posts="size", net="mean")
    weights = contrast(finding, names, days.reset_index()).to_numpy()
    value, low, high = weights @ days["net"], np.nan, np.nan
    if "draws" in files:
        draws = read(files["draws"]).pivot(index=["group", "date"], columns="draw").reindex(days.index)
        collected, resampled = (weights @ draws[column].to_numpy() for column in ("net", "net_resampled"))
        if finding["kind"] == "level":
            low, high = np.quantile(collected, [0.05, 0.95])
        else:
            low, high = value + np.array([-Z, Z]) * max(collected.std(), resampled.std())
    return {"kind": finding["kind"], "value": value, "low": low, "high": high}


if __name__ == "__main__":
    findings = json.loads((FOLDER / "findings.json").read_text(encoding="utf-8"))
    rows = [{"finding": n} | recompute(f) for n, f in enumerate(findings, 1) if f["value"] is not None]
    print(pd.DataFrame(rows).to_csv(index=False, float_format="%.4f", lineterminator="\n"), end="")
