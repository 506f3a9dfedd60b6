"""A target's machine labels, as the models read them."""

from dataclasses import dataclass, field, replace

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
    """Posts by annotators: the answers that the machine channel may use. See `evenly_covering`."""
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
        return cls(ids, keys, answers, answers.sum(2) > 0, taught.reset_index(drop=True))

    def evenly_covering(
        self, labelled: pd.Series, is_random: np.ndarray, posts: int, corrects: bool
    ) -> "MachineLabels":
        """With each annotator used on the same share of people's random sample as of the other posts.

        People's labels measure the model's errors only if their posts are predicted as the others are. So
        where one side has clearly more of an annotator's answers, a random part of those is set aside. The
        other posts lose theirs only if the sample is large enough that it `corrects` the timeline.
        """
        size, others = int(is_random.sum()), posts - len(labelled)
        if not size or others <= 0:
            return self
        is_labelled, in_sample = self.ids.isin(labelled), self.ids.isin(labelled[is_random])
        usable, draw = self.answers.sum(2) > 0, self.keys / 2.0**64
        for answered in usable.T:
            covered, of_others = int(answered[in_sample].sum()), answered[~is_labelled].sum() / others
            less, more = sorted([covered / size, of_others])
            if (
                less >= (1 - _TOLERATED_GAP) * more
                or binomtest(covered, size, of_others).pvalue > _SIGNIFICANCE
            ):
                continue
            if of_others < more:
                answered[is_labelled & (draw >= less / more)] = False
            elif corrects:
                answered[~is_labelled & (draw >= less / more)] = False
        return replace(self, usable=usable)


def post_keys(posts: pd.DataFrame) -> np.ndarray:
    """A hash of each post's id and text. The id alone could be that of another file's post."""
    return _keys(posts["id"], text_keys(posts["text"].tolist()))


def _keys(ids: pd.Series, texts: np.ndarray) -> np.ndarray:
    return pd.util.hash_array(ids.to_numpy(object), categorize=False) ^ texts
