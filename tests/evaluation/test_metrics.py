import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from stance_core.evaluation.metrics import macro_f1, quality
from stance_core.vocabulary import STANCES

stances = st.sampled_from(STANCES)


@given(st.lists(st.tuples(stances, stances), min_size=1))
def test_macro_f1_is_scikit_learns(pairs):
    truth, predicted = zip(*pairs, strict=True)
    assert macro_f1(truth, predicted, STANCES) == pytest.approx(f1_score(truth, predicted, average="macro"))


def test_repeating_each_post_does_not_narrow_the_interval():
    truth, predicted = np.random.default_rng(0).choice(STANCES, (2, 60))
    once = quality(truth, predicted, STANCES, np.arange(60))
    tenfold = quality(np.tile(truth, 10), np.tile(predicted, 10), STANCES, np.tile(np.arange(60), 10))
    assert once["macro_f1_low"] < once["macro_f1"] < once["macro_f1_high"]
    assert tenfold["macro_f1_low"] == pytest.approx(once["macro_f1_low"])
