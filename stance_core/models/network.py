"""The network channels of `auto` and `lexical`."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import softmax

from stance_core.features.source import Features
from stance_core.models.channel import Channel, Learned
from stance_core.models.folds import FOLDS
from stance_core.models.ridge import Matrix, Ridge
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

    def heads_of(posts: pd.DataFrame, in_fold: np.ndarray, prior: WeightPrior) -> Iterator[Head]:
        theirs = accounts.get_indexer(posts["author"])
        theirs, truth, in_fold = (values[theirs >= 0] for values in (theirs, task.codes(posts), in_fold))
        if len(np.unique(truth)) < 2:
            return
        # An author's tenth post says less about their ties than the first did.
        importance = np.bincount(theirs)[theirs] ** -0.5
        for view, vectors in views.items():
            ridge = Ridge(vectors[theirs].astype(np.float32), rescale=False)
            fitted = ridge.cross_fit(
                truth, classes, _PENALTY[view], in_fold, vectors[rows[known]], importance
            )
            yield Head(view, *fitted, prior)

    heads = list(heads_of(task.labelled, np.eye(FOLDS, dtype=bool)[task.folds], _OWN))
    for source in task.usable_sources:
        heads += heads_of(source.labelled, task.shared_folds(source.labelled), _SOURCE)

    held_out, by_fold = np.full((len(rows), classes), np.nan), np.full((FOLDS, len(rows), classes), np.nan)
    merged, held_out[known], by_fold[:, known] = stack(heads, task.truth[known], task.folds[known])
    probabilities = softmax(logits(merged, views), axis=1).astype(np.float32)
    return Learned(AccountChannel(accounts, probabilities), held_out, by_fold)


def _unit_rows(ties: sparse.csr_array) -> Matrix:
    return (sparse.diags_array(((ties**2).sum(1) + 1e-12) ** -0.5) @ ties).tocsr()
