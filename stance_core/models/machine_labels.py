"""A target's machine labels, as the models read them."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from stance_core.identity import text_keys

# Coverage counts as unequal if it differs by this much, at this level of significance.
_TOLERATED_GAP, _SIGNIFICANCE = 0.1, 0.01


@dataclass(frozen=True, eq=False)
class MachineLabels:
    ids: pd.Index
    keys: np.ndarray
    """Each post's `post_keys`."""
    answers: np.ndarray
    """Posts by annotators by classes: probabilities, which are all 0 where an annotator gave none."""
    usable: np.ndarray
    """The posts for which the machine channel may speak. See `even_coverage`."""
    taught: pd.DataFrame = field(repr=False)
    """A random sample of the posts, with the annotators' likeliest `stance`: what the student learns from."""

    @classmethod
    def of(cls, rows: pd.DataFrame, sample: pd.DataFrame, classes: tuple[str, ...]) -> "MachineLabels":
        """From `store.machine_labels.current` and `sample`."""
        (post, ids), (annotator, names) = pd.factorize(rows["id"]), pd.factorize(rows["annotator"], sort=True)
        given = rows[[f"p_{stance}" for stance in classes]].to_numpy(np.float32)
        answers = np.zeros((len(ids), len(names), len(classes)), np.float32)
        answers[post, annotator] = given / given.sum(1, keepdims=True)
        keys = np.zeros(len(ids), np.uint64)
        keys[post] = _keys(rows["id"], rows["text_key"].to_numpy())

        support = answers[ids.get_indexer(sample["id"])].sum(1)
        is_clear = (support == support.max(1, keepdims=True)).sum(1) == 1
        taught = sample.assign(stance=np.array(classes)[support.argmax(1)])[is_clear]
        return cls(ids, keys, answers, np.ones(len(ids), bool), taught.reset_index(drop=True))

    def even_coverage(
        self, labelled: pd.Series, is_random: np.ndarray, posts: int, corrects: bool
    ) -> np.ndarray:
        """Which posts to use, so that the same share of people's random sample and of the rest is covered.

        People's labels measure the model's errors only if their posts are predicted as the others are. So
        where one side has clearly more machine labels, a random part of those is set aside. The rest
        lose theirs only if the sample is large enough that it `corrects` the timeline.
        """
        is_labelled, everything = self.ids.isin(labelled), np.ones(len(self.ids), bool)
        if not is_random.any() or posts <= len(labelled):
            return everything
        covered = labelled[is_random].isin(self.ids)
        of_sample, of_rest = covered.mean(), (~is_labelled).sum() / (posts - len(labelled))
        chance = binomtest(int(covered.sum()), len(covered), of_rest).pvalue
        if abs(of_sample - of_rest) < _TOLERATED_GAP * max(of_sample, of_rest) or chance > _SIGNIFICANCE:
            return everything
        is_drawn = self.keys / 2.0**64 < min(of_sample, of_rest) / max(of_sample, of_rest)
        if of_sample > of_rest:
            return is_drawn | ~is_labelled
        return is_drawn | is_labelled if corrects else everything


def post_keys(posts: pd.DataFrame) -> np.ndarray:
    """A hash of each post's id and text. The id alone could be that of another file's post."""
    return _keys(posts["id"], text_keys(posts["text"].tolist()))


def _keys(ids: pd.Series, texts: np.ndarray) -> np.ndarray:
    return pd.util.hash_array(ids.to_numpy(object), categorize=False) ^ texts
