"""The network channels of `auto` and `lexical`."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax

from stance_core.features.source import Features
from stance_core.models.channel import Channel, Learned
from stance_core.models.ridge import Linear, Matrix, Ridge
from stance_core.models.stacking import Head, WeightPrior, logits, stack
from stance_core.models.task import Task
from stance_core.vocabulary import NETWORK_CHANNELS

_PENALTY = {"position": 3.0, "ties": 2.0}
_OWN = WeightPrior(1.5, 1.5)
_SOURCE = WeightPrior(0.0, 1.0, may_be_negative=True)


@dataclass(frozen=True)
class AccountChannel(Channel):
    """Probabilities for every account that had edges at training time. Any other author abstains."""

    accounts: pd.Index
    probabilities: np.ndarray

    def predict(self, posts: pd.DataFrame, features: Features) -> np.ndarray:
        rows = self.accounts.get_indexer(posts["author"])
        return np.where(rows[:, None] >= 0, self.probabilities[rows], np.nan)


def learn_network(name: str, task: Task, features: Features, method: str) -> Learned | None:
    """From an author's graph embedding and row of ties. `None` if no label reaches the graph."""
    relation, end = NETWORK_CHANNELS[name]
    graph = features.graph(relation)
    accounts, classes = graph.accounts[end], len(task.classes)
    rows = accounts.get_indexer(task.labelled["author"])
    known = rows >= 0
    if len(np.unique(task.truth[known])) < 2:
        return None
    views = {"position": features.embedding(relation, method)[end], "ties": _unit_rows(graph.ties_from(end))}

    def fit(
        view: str, rows: np.ndarray, truth: np.ndarray, folds: np.ndarray | None
    ) -> tuple[Linear, np.ndarray]:
        # An author's tenth post says less about their ties than the first did.
        importance = np.bincount(rows)[rows] ** -0.5
        ridge = Ridge(views[view][rows].astype(np.float32), rescale=False)
        return ridge.fit(truth, classes, _PENALTY[view], folds, importance)

    heads = [
        Head(view, *fit(view, rows[known], task.truth[known], task.folds[known]), _OWN) for view in views
    ]
    for source in task.usable_sources:
        theirs, truth = accounts.get_indexer(source.labelled["author"]), task.codes(source.labelled)
        if len(np.unique(truth[theirs >= 0])) > 1:
            for view in views:
                linear, _ = fit(view, theirs[theirs >= 0], truth[theirs >= 0], None)
                heads.append(Head(view, linear, linear(views[view][rows[known]]), _SOURCE))

    held_out = np.full((len(rows), classes), np.nan)
    merged, held_out[known] = stack(heads, task.truth[known], task.folds[known])
    probabilities = softmax(logits(merged, views), axis=1).astype(np.float32)
    return Learned(AccountChannel(accounts, probabilities), held_out)


def _unit_rows(ties: sparse.csr_array) -> Matrix:
    return (sparse.diags_array(((ties**2).sum(1) + 1e-12) ** -0.5) @ ties).tocsr()
