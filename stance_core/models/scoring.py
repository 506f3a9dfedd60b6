"""Posts in, rows of the predictions table out: the step that one machine and a cluster both run."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from stance_core import progress
from stance_core.features.source import Features
from stance_core.models.model import Model, Prediction

_SMALLEST_BATCH = 256
_SECONDS_PER_BATCH = 8


def as_rows(ids: pd.Series, prediction: Prediction) -> pd.DataFrame:
    """`parts` holds, as JSON, the probabilities from each channel that did not abstain."""
    parts = pd.Series("", index=range(len(ids)), dtype="str")
    for name, part in prediction.parts.items():
        values = pd.Series([str(row) for row in part.astype(float).round(3).tolist()], dtype="str")
        parts += (f',"{name}":' + values).where(~np.isnan(part[:, 0]), "")
    return prediction.table().assign(id=ids.to_numpy(), parts="{" + parts.str[1:] + "}")


def score(model: Model, posts: pd.DataFrame, features: Features) -> pd.DataFrame:
    with progress.listen(None):
        return as_rows(posts["id"], model.predict(posts, features))


def score_here(model: Model, shards: Path, features: Features) -> Iterator[pd.DataFrame]:
    """Batch by batch, each sized to take a few seconds: progress moves, and a crash loses little."""
    size = _SMALLEST_BATCH
    for shard in sorted(shards.iterdir()):
        posts = pd.read_parquet(shard)
        while len(posts):
            began, batch, posts = time.monotonic(), posts[:size], posts[size:]
            yield score(model, batch, features)
            affordable = len(batch) * _SECONDS_PER_BATCH / (time.monotonic() - began)
            size = max(int(min(affordable, 4 * size)), _SMALLEST_BATCH)
