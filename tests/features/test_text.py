from itertools import pairwise

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from stance_core.errors import EncoderError
from stance_core.features import cache, hub, nli
from stance_core.features.cleaning import core, for_encoder
from stance_core.features.language import detect
from stance_core.features.words import bag_of_words, column_of
from tests.support.studies import SMALL_ENCODER, SMALL_NLI, written

HYPOTHESES = [hypothesis.format("the lockdown") for hypothesis in nli.HYPOTHESES]


class Lengths:
    """An encoder that remembers what it was asked."""

    def __init__(self, width=1):
        self.asked, self.width = [], width

    def __call__(self, texts):
        self.asked += texts
        return np.array([[len(text)] * self.width for text in texts])


@pytest.fixture(scope="module")
def reader():
    return nli.encoder(hub.locate(SMALL_NLI))


def test_equal_texts_and_retweets_are_encoded_once(tmp_path):
    encode = Lengths()
    texts = ["stay home", "open", "RT @a: stay home https://example.com/x"]
    assert cache.vectors(tmp_path, "space", texts, encode).ravel().tolist() == [9, 4, 9]
    assert cache.vectors(tmp_path, "space", ["new", "open"], encode).ravel().tolist() == [3, 4]
    assert sorted(encode.asked) == ["new", "open", "stay home"]


def test_another_space_and_a_forgotten_text_are_encoded_again(tmp_path):
    cache.vectors(tmp_path, "one", ["a", "b"], Lengths())
    cache.forget(tmp_path, ["a"])
    for space, expected in (("one", ["a"]), ("two", ["a", "b"])):
        cache.vectors(tmp_path, space, ["a", "b"], encode := Lengths())
        assert sorted(encode.asked) == expected


def test_the_cache_stays_within_its_limit_and_still_answers(tmp_path, monkeypatch):
    monkeypatch.setenv("STANCE_CACHE_GB", "0.002")
    texts = ["x" * (n + 1) for n in range(2000)]
    assert cache.vectors(tmp_path, "space", texts, Lengths(2000))[:, 0].tolist() == list(range(1, 2001))
    assert (tmp_path / "text.sqlite").stat().st_size < 4e6  # 8 MB went through it


def test_an_interrupted_encoding_keeps_what_it_finished(tmp_path):
    first, texts = Lengths(), [f"post {n}" for n in range(600)]

    def crash_later(chunk):
        if first.asked:
            raise KeyboardInterrupt
        return first(chunk)

    with pytest.raises(KeyboardInterrupt):
        cache.vectors(tmp_path, "space", texts, crash_later)
    cache.vectors(tmp_path, "space", texts, second := Lengths())
    assert first.asked
    assert sorted(first.asked + second.asked) == sorted(texts)


def test_cleaning():
    assert (
        for_encoder("RT @a: @b @c #StayHomeNYC &amp; rest https://example.com/1")
        == "@c #Stay Home NYC & rest"
    )
    assert core("RT @a: RT @b: Open up") == "Open up"


@given(st.lists(st.text(), min_size=1, max_size=5))
def test_a_texts_words_do_not_depend_on_its_neighbours(texts):
    together = bag_of_words(texts)
    assert (together[[len(texts) - 1]] != bag_of_words(texts[-1:])).nnz == 0
    assert all(length == 0 or abs(length - 1) < 1e-4 for length in (together**2).sum(1))


def test_languages():
    texts = ["Estoy harto de la cuarentena", "lol ok #Cuarentena", "Ich bin gegen diese Masken", ""]
    assert detect(texts) == ["es", "en", "de", "en"]


@torch.inference_mode()
def test_the_shared_pass_is_exact_for_the_first_hypothesis(monkeypatch):
    monkeypatch.setenv("STANCE_PRECISION", "fp32")
    reader = nli.encoder.__wrapped__(hub.locate(SMALL_NLI))
    texts = ["Stay home, please.", "", "End it now. " * 40]
    posts, asked = (
        reader.tokenizer(part, add_special_tokens=False).input_ids for part in (texts, HYPOTHESES)
    )
    shared, usual = reader.shared(posts, asked), reader.pairwise(texts, HYPOTHESES)
    for row in (0, 2):
        torch.testing.assert_close(shared.logits[row, 0], usual.logits[row, 0], atol=1e-3, rtol=0)
        torch.testing.assert_close(shared.hypotheses[row, 0], usual.hypotheses[row, 0], atol=1e-3, rtol=0)
        torch.testing.assert_close(shared.post[row], usual.post[row], atol=1e-3, rtol=0)
    assert shared.logits.isfinite().all()


def test_a_post_reads_the_same_in_any_batch(reader):
    texts = written(count=40)["text"].tolist()
    together = reader.encode(texts, HYPOTHESES)
    alone = np.concatenate([reader.encode([text], HYPOTHESES) for text in texts])
    assert np.abs(together - alone)[:, :2].max() < 0.3  # log-odds, which span about -8 to 8


def test_the_reading_knows_favor_from_against(tmp_path):
    texts = ["I fully support the lockdown, it saves lives.", "I am against the lockdown, end it now."]
    reading = nli.read(tmp_path, hub.locate(SMALL_NLI), "the lockdown", texts)
    assert reading.entailment.argmax(1).tolist() == [0, 1]


def test_a_local_folder_with_a_plain_encoder_gives_states_and_no_opinion(tmp_path):
    folder = hub.locate(SMALL_ENCODER).folder()
    reading = nli.read(tmp_path, hub.locate(str(folder)), "x", ["masks work", "masks do work", "tax law"])
    assert not reading.entailment.any()
    near, far = (np.linalg.norm(reading.states[0] - other) for other in reading.states[1:])
    assert near < far


def test_a_folder_with_no_model_is_refused(tmp_path):
    with pytest.raises(EncoderError, match="holds no model"):
        hub.locate(str(tmp_path))


@pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="int8 is for x86 processors")
def test_int8_stays_close_to_full_precision_in_any_batch(monkeypatch):
    texts, readers = written(count=16)["text"].tolist(), {}
    for arithmetic in ("fp32", "int8"):
        monkeypatch.setenv("STANCE_PRECISION", arithmetic)
        readers[arithmetic] = nli.encoder.__wrapped__(hub.locate(SMALL_NLI))
    exact, rounded = (reader.encode(texts, HYPOTHESES)[:, :2] for reader in readers.values())
    alone = np.concatenate([readers["int8"].encode([text], HYPOTHESES)[:, :2] for text in texts])
    assert 0 < np.abs(rounded - exact).mean() < 0.2
    assert np.abs(rounded - alone).mean() < 0.1


@given(st.lists(st.text("abñ漢1", min_size=1, max_size=6), min_size=2, max_size=8))
def test_a_pair_of_words_sets_the_column_that_stored_models_know_it_by(words):
    columns = set(bag_of_words([" ".join(words)]).indices)
    assert {column_of(" ".join(pair)) for pair in pairwise(words)} <= columns
