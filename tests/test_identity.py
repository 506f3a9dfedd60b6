import pytest

from stance_core.identity import text_keys


@pytest.mark.parametrize(
    "copy",
    [
        "RT @ann: Tolls & fees hurt the café https://t.co/bbb",
        "TOLLS &amp; fees\nhurt the cafe\u0301",
        '<p>Tolls &amp;amp; fees</p><p>hurt the café <a href="https://a.example">https://a.example</a></p>',
        "Tolls\u00a0& fees hurt the café pic.twitter.com/abc",
    ],
)
def test_copies_share_a_key(copy):
    assert len(set(text_keys(["Tolls & fees hurt the café https://t.co/aaa", copy]))) == 1


def test_other_words_mentions_and_bare_links_do_not():
    texts = ["@ann is wrong", "@bob is wrong", "@bob is right", "https://t.co/a", "https://t.co/A"]
    assert len(set(text_keys(texts))) == len(texts)


def test_keys_are_those_that_workspaces_have_stored():
    assert text_keys(["Tolls hurt"]).tolist() == [7371017556731215097]
