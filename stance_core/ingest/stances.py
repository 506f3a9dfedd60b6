"""The words that files use for stances."""

import pandas as pd

from stance_core.ingest.columns import key
from stance_core.ingest.table import MISSING

_WORDS = {
    "favor": "favor favour infavor infavour support supports supportive pro for",
    "against": "against oppose opposes opposed con anti",
    "none": "none neutral neither nostance",
}


def stance_of(word: str) -> str | None:
    """The stance that `word` names: "" for unlabelled, and None if the word is unknown."""
    if word.lower() in (*MISSING, "unlabelled", "unlabeled"):
        return ""
    return next((stance for stance, words in _WORDS.items() if key(word) in words.split()), None)


def stance_column(cells: pd.DataFrame) -> str | None:
    """The first column that holds only stances, some of them for or against."""
    for name in cells.columns:
        words = cells[name].unique()
        stances = set(map(stance_of, words)) if len(words) < 20 else {None}
        if None not in stances and stances & {"favor", "against"}:
            return name
    return None
