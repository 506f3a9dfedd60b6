import numpy as np
import pytest

from stance_core.features.keywords import distinctive_words


def chatter(count, seed, extra=""):
    rng = np.random.default_rng(seed)
    return [f"the {extra} " + " ".join(f"w{n}" for n in rng.zipf(1.2, 12) % 3000) for _ in range(count)]


def test_finds_what_is_planted_and_not_what_everyone_says():
    texts = (
        chatter(30, 1, "#ReOpen https://t.co/x @someone 2020") + chatter(20, 2, "Barbers") + chatter(50, 3)
    )
    found = distinctive_words(texts, chatter(500, 4), top=20)
    assert found["word"][found["beyond_chance"]].tolist()[:2] == ["#reopen", "barbers"]
    assert found.loc[0, ["texts", "share", "others_share"]].tolist() == [30, 0.3, 0]
    assert not found["word"].str.contains("the|someone|2020|co").any()


def test_two_samples_of_the_same_talk_seldom_differ_beyond_chance():
    draws = [distinctive_words(chatter(100, seed), chatter(400, 100 + seed)) for seed in range(20)]
    assert sum(len(found) for found in draws) > 10
    assert sum(found["beyond_chance"].any() for found in draws) <= 2


def test_a_repeated_text_counts_once():
    copies = [f"RT @user{n}: sign the petition https://t.co/{n}" for n in range(80)]
    assert "petition" not in distinctive_words(chatter(40, 1) + copies, chatter(200, 2), 50)["word"].tolist()


def test_words_of_other_scripts_stay_whole():
    assert distinctive_words(chatter(20, 1, "तालाबंदी"), chatter(200, 2), 1)["word"].tolist() == ["तालाबंदी"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(("texts", "others"), [([], []), ([], ["a word"]), (chatter(9, 1), []), ([""], [""])])
def test_nothing_to_compare_gives_no_rows(texts, others):
    found = distinctive_words(texts, others)
    assert found.empty
    assert "word" in found
