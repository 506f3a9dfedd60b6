"""Posts in, rows of the predictions table out: the step that one machine and a cluster both run."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from stance_core import progress
from stance_core.features.source import Features
from stance_core.models.model import Model, Prediction

_SMALLEST_BATCH = 256
_SECONDS_PER_BATCH, _SECONDS_PER_WRITE = 8, 2


def as_rows(ids: pd.Series, prediction: Prediction) -> pd.DataFrame:
    """`parts` is a struct of each channel's probabilities, which are null where it abstained."""
    columns = []
    for part in prediction.parts.values():
        values, abstained = pa.array(part.astype(float).round(3).ravel()), pa.array(np.isnan(part[:, 0]))
        columns.append(pa.FixedSizeListArray.from_arrays(values, part.shape[1], mask=abstained))
    parts = pd.arrays.ArrowExtensionArray(pa.StructArray.from_arrays(columns, list(prediction.parts)))
    return prediction.table().assign(id=ids.to_numpy(), parts=parts)


def score(model: Model, posts: pd.DataFrame, features: Features) -> pd.DataFrame:
    with progress.listen(None):
        return as_rows(posts["id"], model.predict(posts, features))


def score_here(model: Model, shards: Path, features: Features) -> Iterator[pd.DataFrame]:
    """The first rows at once, and then every few seconds: a quick model should not wait for the store."""
    waiting, due = [], 0.0
    for rows in _batches(model, shards, features):
        waiting.append(rows)
        if time.monotonic() >= due:
            yield pd.concat(waiting)
            waiting, due = [], time.monotonic() + _SECONDS_PER_WRITE
    if waiting:
        yield pd.concat(waiting)


def _batches(model: Model, shards: Path, features: Features) -> Iterator[pd.DataFrame]:
    """Batch by batch, each sized to take a few seconds: progress moves, and a crash loses little."""
    size = _SMALLEST_BATCH
    for shard in sorted(shards.iterdir()):
        posts = pd.read_parquet(shard)
        while len(posts):
            began, batch, posts = time.monotonic(), posts[:size], posts[size:]
            yield score(model, batch, features)
            affordable = len(batch) * _SECONDS_PER_BATCH / (time.monotonic() - began)
            size = max(int(min(affordable, 4 * size)), _SMALLEST_BATCH)
