import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from stance_core.evaluation.splits import Split, keyed
from stance_core.models.task import Source

CLASSES = ("favor", "against")
SPELLINGS = ("{}", "RT @a: {}", "{} https://example.org/1", "{}  ")

row = st.tuples(
    st.none() | st.integers(0, 60).map(str),
    st.integers(0, 80),
    st.sampled_from(SPELLINGS),
    st.sampled_from(CLASSES),
    st.sampled_from(["file", "file", "audit", "queue"]),
)
tables = st.lists(row, min_size=15, max_size=60).map(
    lambda rows: keyed(
        pd.DataFrame(
            [
                (author, spelling.format(f"post {n}"), n, stance, origin)
                for author, n, spelling, stance, origin in rows
            ],
            columns=["author", "text", "meaning", "stance", "origin"],
        ).astype({"author": "str"})
    )
)


@given(tables, tables, tables, st.integers(0, 9))
def test_nothing_learned_from_shares_an_author_or_a_text_with_the_test_set(own, other, unlabelled, seed):
    split = Split.draw(own, "tolls", CLASSES, seed)
    task = split.task(split.sample_source(Source("trams", other), 20), 5, unlabelled)

    for posts in (split.pool, task.sources[0].labelled, task.unlabelled):
        assert not set(posts["author"].dropna()) & set(split.test["author"])
        assert not set(posts["text"].str.extract(r"post (\d+)")[0].astype(int)) & set(split.test["meaning"])
    assert "queue" not in set(split.test["origin"])
    assert len(split.test) <= 0.3 * len(own)


@given(tables, st.integers(0, 9))
def test_more_shots_include_fewer_and_a_seed_repeats(own, seed):
    few, more = (Split.draw(own, "tolls", CLASSES, seed).task(None, shots) for shots in (3, 6))
    pd.testing.assert_frame_equal(few.labelled, more.labelled.head(3))
    assert "stance" not in few.unlabelled
