"""Scoring on a Ray cluster, with the same code as on one machine."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

from stance_core.errors import NotReadyError
from stance_core.features.source import Features
from stance_core.models.model import Model
from stance_core.models.scoring import score

_BATCH = 1024


class Scorer:
    """One per worker, so that its encoder is loaded once."""

    def __init__(self, model: Model) -> None:
        self.model = model

    def __call__(self, posts: pd.DataFrame) -> pd.DataFrame:
        with TemporaryDirectory() as cache:  # Nothing of the posts stays on a worker.
            return score(self.model, posts, Features(Path(cache)))


def score_on_ray(model: Model, shards: Path) -> Iterator[pd.DataFrame]:
    """Shards are read on this node, so no shared disk is needed. Ray redoes the work of a worker that dies.

    It joins a running cluster and never starts one: a new head node asks cloud metadata services where it is.
    """
    try:
        import ray
    except ImportError:
        raise NotReadyError(
            'Ray is not installed. In the project folder, run: pip install ".[ray]"'
        ) from None
    try:
        ray.init(address="auto", ignore_reinit_error=True, log_to_driver=False)
    except ConnectionError:
        raise NotReadyError(
            "No Ray cluster is running here. Run this on one of its nodes, after `ray start`, "
            "or set RAY_ADDRESS."
        ) from None
    context = ray.data.DataContext.get_current()
    context.enable_progress_bars = False
    resources = ray.cluster_resources()
    files = sorted(map(str, shards.iterdir()))
    posts = ray.data.from_items(files, override_num_blocks=len(files)).map_batches(
        lambda batch: pd.read_parquet(batch["item"][0]),
        batch_size=1,
        compute=ray.data.TaskPoolStrategy(size=1),
        num_cpus=0,  # The scorers hold every core.
        label_selector={"ray.io/node-id": ray.get_runtime_context().get_node_id()},
    )
    scored = posts.map_batches(
        Scorer,
        fn_constructor_args=[model],
        batch_size=_BATCH,
        batch_format="pandas",
        compute=ray.data.ActorPoolStrategy(size=int(resources.get("GPU") or resources["CPU"])),
        num_cpus=1,
        num_gpus=1 if resources.get("GPU") else None,
    )
    yield from scored.iter_batches(batch_size=None, batch_format="pandas", prefetch_batches=0)
