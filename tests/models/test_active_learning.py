import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from stance_core.models.active_learning import query_order


@given(
    st.lists(st.tuples(st.text(max_size=12), st.floats(0, 1)), min_size=1, max_size=50), st.lists(st.text())
)
def test_every_post_gets_one_place(posts, labelled):
    texts, favor = zip(*posts, strict=True)
    order = query_order(np.column_stack([favor, 1 - np.array(favor)]), texts, labelled)
    assert sorted(order) == list(range(len(posts)))


def test_doubtful_posts_come_first_and_from_different_themes():
    themes = ["schools must reopen for children", "my bakery is going bankrupt", "nurses lack equipment"]
    texts = [f"{theme} {n}" for theme in themes for n in range(5)]
    probabilities = np.array([[0.5, 0.5]] * 10 + [[0.95, 0.05]] * 5)
    themes_asked = query_order(probabilities, texts, []) // 5
    assert set(themes_asked[:2]) == {0, 1}
    assert set(themes_asked[10:]) == {2}


def test_a_theme_that_is_already_labelled_waits():
    texts = [
        f"{theme} {n}"
        for theme in ("schools must reopen", "bakery going bankrupt", "nurses")
        for n in range(4)
    ]
    even = np.full((12, 2), 0.5)
    for theme in range(3):
        assert query_order(even, texts, texts[4 * theme : 4 * theme + 4])[0] // 4 != theme
