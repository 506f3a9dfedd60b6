import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn.kernel_ridge import KernelRidge
from sklearn.utils.class_weight import compute_sample_weight

from stance_core.models import ridge
from stance_core.models.folds import assign_folds
from stance_core.models.fusion import fit_fusion

ABSTAIN = [np.nan, np.nan]


@pytest.mark.parametrize("gram_rows", [0, 1000])
@pytest.mark.parametrize("container", [np.asarray, sparse.csr_array])
def test_ridge_and_its_folds_match_scikit_learn(container, gram_rows, monkeypatch):
    monkeypatch.setattr(ridge, "_GRAM_ROWS", gram_rows)
    random = np.random.default_rng(0)
    truth, folds = random.choice(3, 90, p=[0.6, 0.3, 0.1]), np.arange(90) % 3
    rows = container((random.random((90, 40)) < 0.2 + 0.3 * np.eye(3, 40)[truth]).astype(np.float32))
    prepared = ridge.Ridge(rows)
    head, held_out = prepared.fit(truth, 3, 0.7, folds)

    def reference(used):
        kernel = prepared.rows @ prepared.rows.T
        kernel = (kernel.toarray() if sparse.issparse(kernel) else kernel) + 1
        weights = compute_sample_weight("balanced", truth[used])
        model = KernelRidge(0.7, kernel="precomputed")
        return model.fit(kernel[used][:, used], np.eye(3)[truth[used]] - 1 / 3, weights).predict(
            kernel[:, used]
        )

    np.testing.assert_allclose(head(rows), reference(folds >= 0), atol=0.01)
    np.testing.assert_allclose(held_out[folds == 1], reference(folds != 1)[folds == 1], atol=0.01)


@given(
    st.lists(
        st.tuples(
            st.sampled_from([None, *"abcdefgh"]), st.integers(0, 20), st.sampled_from(["favor", "none"])
        ),
        min_size=1,
    ),
    st.integers(0, 9),
)
def test_an_author_and_a_text_each_stay_in_one_fold(rows, seed):
    posts = pd.DataFrame(rows, columns=["author", "said", "stance"])
    posts["text"] = [f"{'RT @x: ' * (n % 2)}post {said}" for n, said in enumerate(posts["said"])]
    posts["fold"] = assign_folds(posts, seed)
    for key in ("author", "said"):
        assert (posts.groupby(key)["fold"].nunique() == 1).all()


def test_folds_share_out_each_class():
    posts = pd.DataFrame(
        {"author": None, "text": map(str, range(100)), "stance": ["favor"] * 90 + ["none"] * 10}
    )
    assert pd.crosstab(assign_folds(posts, 0), posts["stance"]).to_numpy().tolist() == [[18, 2]] * 5


def test_a_vote_ignores_abstainers_and_a_tie_goes_to_the_summed_probability():
    parts = {
        "text": np.array([[0.99, 0.01], [0.6, 0.4]]),
        "friends": np.array([[0.45, 0.55], [0.1, 0.9]]),
        "likes": np.array([[0.45, 0.55], ABSTAIN]),
    }
    for method, expected in (("vote", [1, 1]), ("mean", [0, 1])):
        assert fit_fusion(method, parts, np.zeros(0, int))(parts).argmax(1).tolist() == expected


def test_learned_fusion_weighs_a_telling_channel_and_drops_a_useless_one():
    random = np.random.default_rng(0)
    truth = random.integers(2, size=400)

    def channel(signal):
        favor = 1 / (1 + np.exp(signal * (2 * truth - 1) + random.normal(size=400)))
        return np.column_stack([favor, 1 - favor])

    weights = fit_fusion(
        "learned", {"text": channel(1), "friends": channel(1), "likes": channel(0)}, truth
    ).weights
    assert weights["friends"] > 0.5
    assert weights["likes"] == 0
