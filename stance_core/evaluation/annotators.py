"""Machine annotators, measured against people's random labels."""

import pandas as pd

from stance_core.evaluation.held_out import FEWEST_LABELS
from stance_core.evaluation.metrics import quality
from stance_core.models.folds import groups
from stance_core.models.task import is_random_sample

_SCORES = ("macro_f1", "macro_f1_low", "macro_f1_high", "accuracy")
_VALUE = {"favor": 1.0, "against": -1.0, "none": 0.0}


def measure(answers: pd.DataFrame, labelled: pd.DataFrame, classes: tuple[str, ...]) -> pd.DataFrame:
    """A row per annotator in `answers`. The scores are missing where too few of its posts have a label."""
    rows, sample = [], labelled[is_random_sample(labelled)]
    for name, given in answers.groupby("annotator"):
        both = sample.merge(given[["id", "predicted"]], on="id")
        row = {"annotator": name, "posts": len(given), "checked": len(both)}
        if len(both) >= FEWEST_LABELS:
            scores = dict(quality(both["stance"], both["predicted"], classes, groups(both)))
            row |= {score: scores[score] for score in _SCORES}
            row["net_bias"] = (both["predicted"].map(_VALUE) - both["stance"].map(_VALUE)).mean()
        rows.append(row)
    return pd.DataFrame(rows, columns=["annotator", "posts", "checked", *_SCORES, "net_bias"])
