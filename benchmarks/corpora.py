"""The research corpora as tables of author, text, target and stance, with every published row kept."""

import csv
from pathlib import Path
from typing import Any

import pandas as pd

from stance_core.vocabulary import STANCES

SEEDS = (24, 524, 1024, 1524, 2024)
TWO_CLASSES = STANCES[:2]
PSTANCE_SAMPLE = 1400
TIMME_RELATIONS = {"friend": "follows", "favorite": "likes"}

ByTarget = dict[str, pd.DataFrame]


def table(file: Path, **options: Any) -> pd.DataFrame:
    rows = pd.read_csv(file, dtype="str", keep_default_na=False, **options)
    return rows.rename(columns=str.lower).rename(columns={"tweet": "text"})


def posts(file: Path, **options: Any) -> pd.DataFrame:
    rows = table(file, **options)
    if "stance" in rows:
        rows["stance"] = rows["stance"].str.lower()
    return rows if "author" in rows else rows.assign(author=pd.Series(dtype="str"))


def by_target(rows: pd.DataFrame) -> ByTarget:
    return {str(target): group.reset_index(drop=True) for target, group in rows.groupby("target")}


def pstance(folder: Path, split: str, sample: int = PSTANCE_SAMPLE) -> ByTarget:
    """Of "train", one fixed sample per target: the source posts, and the pool that shots are drawn from."""
    files = [posts(file) for file in sorted(folder.glob(f"pstance/raw_{split}_*.csv"))]
    if split == "train":
        files = [rows.sample(sample, random_state=0) for rows in files]
    return by_target(pd.concat(files))


def covid(folder: Path, split: str) -> ByTarget:
    return by_target(posts(folder / "covid19_stance" / f"{split}.csv"))


def semeval(folder: Path, split: str) -> ByTarget:
    return by_target(posts(folder / "semeval2016" / f"{split}.txt", sep="\t", quoting=csv.QUOTE_NONE))


def twiusd(folder: Path, split: str) -> ByTarget:
    return by_target(posts(folder / "twiusd" / f"{split}.csv"))


def covid_cq(folder: Path) -> pd.DataFrame:
    return posts(folder / "covid_cq" / "posts.csv")


def vaxxstance(folder: Path, language: str = "basque") -> pd.DataFrame:
    return posts(folder / f"vaxxstance_{language}" / "posts.csv")


def edges(folder: Path, corpus: str) -> pd.DataFrame:
    """Of "twiusd", "vaxxstance_basque" or "timme"."""
    if corpus != "timme":
        return table(folder / corpus / "edges.csv")
    return pd.concat(
        table(folder / corpus / f"{name}_list.csv", sep="\t")
        .set_axis(["source", "target", "weight"], axis=1)
        .assign(relation=relation)
        for name, relation in TIMME_RELATIONS.items()
    )


def timme(folder: Path) -> pd.DataFrame:
    """Politicians as posts that say only their name: Democrats favor, Republicans are against."""
    rows = table(folder / "timme" / "dict.csv", sep="\t")
    stances = rows["party"].map({"D": "favor", "R": "against"})
    return pd.DataFrame({"author": rows["twitter_id"], "text": rows["name"], "stance": stances}).dropna()
