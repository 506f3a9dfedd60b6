import math

import pandas as pd
import pytest

from stance_core import Workspace
from stance_core.errors import InputError
from stance_core.models.queue import BATCH
from stance_core.store import queue
from tests.support.studies import written


def add_posts(workspace, texts, first=0, **columns):
    ids = [str(first + n) for n in range(len(texts))]
    workspace.import_posts(pd.DataFrame({"id": ids, "text": texts, **columns}), target="t")


def work(workspace, count, stance_of=lambda question: "favor", **who):
    """Answer up to `count` questions, and return them."""
    asked = []
    while len(asked) < count and (question := workspace.next_question("t", **who)):
        workspace.answer("t", question, stance_of(question), who.get("coder", "me"))
        asked.append(question)
    return asked


def stored(workspace):
    return workspace.services.store.query("SELECT post_id, stance, coder, origin FROM labels ORDER BY ALL")


def random_order(workspace):
    return workspace.services.store.query("SELECT post_id FROM queue ORDER BY place")["post_id"].tolist()


def test_a_coders_new_label_replaces_the_old_and_keeps_how_the_post_was_picked(workspace):
    add_posts(workspace, ["one", "two"])
    workspace.label("t", "0", "favor", coder="ana", origin="audit")
    workspace.label("t", "0", "none", coder="ana")
    assert stored(workspace).to_numpy().tolist() == [["0", "none", "ana", "audit"]]


@pytest.mark.parametrize(
    ("wrong", "message"),
    [
        ({"post_id": "9"}, "no post"),
        ({"stance": "yes"}, "no stance"),
        ({"coder": " "}, "coder"),
        ({"origin": "x"}, "origin"),
    ],
)
def test_a_bad_label_is_refused(workspace, wrong, message):
    add_posts(workspace, ["one"])
    with pytest.raises(InputError, match=message):
        workspace.label("t", **{"post_id": "0", "stance": "favor"} | wrong)
    assert stored(workspace).empty


def test_repeated_texts_are_asked_once_and_never_if_a_file_labelled_them(workspace):
    texts = ["Stay home", "RT @a: stay  home", "Stay home https://t.co/x", "Open up", "RT @b: Open up"]
    links = ["https://a.example", "https://b.example"]
    add_posts(workspace, texts + links, stance=["", "", "", "against", "", "", ""])
    asked = [question.text for question in work(workspace, 10)]
    assert len(asked) == 3
    assert set(links) < set(asked)


def test_the_audit_sample_is_the_start_of_the_random_order_whatever_else_was_labelled(workspace):
    add_posts(workspace, ["much repeated"] * 15 + [f"post {n}" for n in range(25)])
    workspace.next_question("t")
    order = random_order(workspace)
    taken = [post_id for post_id in order[:8] if int(post_id) >= 15][:2]
    for post_id in taken:
        workspace.label("t", post_id, "against", origin="queue")

    asked = work(workspace, 8)

    labels = stored(workspace).set_index("post_id")
    reached = order.index(asked[-1].post_id) + 1
    assert reached > 8 + len(taken)
    assert sorted(labels.index[labels["origin"] == "audit"]) == sorted(order[:reached])
    assert labels.loc[taken, "stance"].tolist() == ["against"] * 2
    assert workspace.services.labels.label_tally("t")["answers"] == 8 + len(taken)


def test_undo_walks_back_through_labels_and_skips_even_after_a_restart(workspace):
    add_posts(workspace, [f"post {n % 4}" for n in range(12)] + ["filed"], stance=[""] * 12 + ["none"])
    first, second = work(workspace, 2)
    workspace.skip("t", skipped := workspace.next_question("t"))
    assert workspace.next_question("t").text != skipped.text
    assert workspace.next_question("t", "other") == skipped

    again = Workspace(workspace.path)
    assert again.undo("t", "other") is None
    assert [again.undo("t").text for _ in range(3)] == [skipped.text, second.text, first.text]
    assert again.undo("t") is None
    assert stored(again)["origin"].tolist() == ["file"]


def test_skipped_posts_can_be_brought_back(workspace):
    add_posts(workspace, ["only"])
    workspace.skip("t", workspace.next_question("t"))
    assert workspace.next_question("t") is None
    workspace.services.labels.restore_skipped("t")
    assert workspace.next_question("t").text == "only"


def test_the_queue_reaches_beyond_its_draw_and_into_new_imports(workspace, monkeypatch):
    monkeypatch.setattr(queue, "POOL", 2)
    add_posts(workspace, [f"post {n}" for n in range(7)])
    assert len(work(workspace, 99)) == 7
    add_posts(workspace, ["new", "post 1"], first=7)
    assert [question.text for question in work(workspace, 99)] == ["new"]


def test_disagreements_stay_out_of_training_until_settled(workspace):
    add_posts(workspace, ["a", "b", "c", "d"])
    work(workspace, 4, lambda question: "favor" if question.text in "ab" else "against", coder="ana")
    work(workspace, 9, lambda q: "favor" if q.text == "a" else "against", coder="ben", second_opinion=True)

    expected = {"first": "ana", "second": "ben", "overlap": 4, "agreement": 0.75, "kappa": 0.5}
    assert workspace.agreement("t").to_dict("records") == [expected]
    assert workspace.disagreements("t").to_numpy().tolist() == [["1", "b", "ana: favor, ben: against"]]
    assert workspace.services.models.task("t").labelled["text"].tolist() == ["a", "c", "d"]

    workspace.settle("t", "1", "none", "ana")
    assert workspace.disagreements("t").empty
    assert workspace.services.models.task("t").labelled.loc[1, ["stance", "origin"]].tolist() == [
        "none",
        "audit",
    ]
    assert workspace.agreement("t").to_dict("records") == [expected]


def test_kappa_is_undefined_when_only_one_stance_was_given(workspace):
    add_posts(workspace, ["a"])
    for coder in ("ana", "ben"):
        workspace.label("t", "0", "favor", coder)
    assert math.isnan(workspace.agreement("t")["kappa"].item())


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_labels_export_and_import_without_loss(workspace, tmp_path, suffix):
    texts = ["=a", "b", "b", "c", "d"]
    add_posts(workspace, texts)
    asked = work(workspace, 3, coder="ana")
    work(workspace, 2, lambda question: "none", coder="ben", second_opinion=True)
    workspace.settle("t", workspace.disagreements("t")["id"][0], "against", "ana")
    workspace.export_labels(file := tmp_path / f"labels.{suffix}")

    other = Workspace(tmp_path / "other")
    add_posts(other, texts)
    other.import_labels(file)
    for query in (
        "SELECT * EXCLUDE (target_id, import_id) FROM labels",
        "SELECT post_id, stance, origin FROM agreed_labels",
    ):
        pd.testing.assert_frame_equal(
            *(w.services.store.query(f"{query} ORDER BY ALL") for w in (workspace, other))
        )
    assert other.next_question("t").text not in [question.text for question in asked]
    pd.testing.assert_frame_equal(other.agreement("t"), workspace.agreement("t"))


def test_a_refit_mixes_chosen_posts_with_the_audit_and_leaves_the_model_alone(workspace):
    posts = written(count=200)
    truth = dict(zip(posts["id"], posts["stance"], strict=True))
    workspace.import_posts(posts.assign(stance=posts["stance"].where(posts.index < 60)), target="t")
    model = workspace.services.predictions.train_and_predict("t", recipe="lexical")["id"]

    assert workspace.services.queue.refit_queue("t")["labels"] == 60
    asked = work(workspace, 12, lambda question: truth[question.post_id])

    assert [question.origin for question in asked] == ["audit", "queue", "queue", "queue"] * 3
    assert all(question.guess for question in asked)
    assert workspace.model_card("t")["id"] == model
    assert workspace.counts("t")["scored"] == 200
    workspace.services.queue.refit_queue("t")
    assert (
        workspace.services.labels.learning_curve("t")["n"]
        == 60 + workspace.services.labels.label_tally("t")["audit"]
    )


def test_a_wrong_label_is_doubted_until_it_is_ruled_on(workspace):
    texts = [f"{words} {n}" for n in range(20) for words in ("keep it shut", "open it now")]
    add_posts(workspace, texts, stance=["against", "against"] + ["favor", "against"] * 19)
    workspace.services.queue.refit_queue("t")
    assert workspace.services.labels.suspect_labels("t")[["id", "predicted"]].to_numpy().tolist() == [
        ["0", "favor"]
    ]
    workspace.settle("t", "0", "against")
    assert workspace.services.labels.suspect_labels("t").empty


def test_without_the_language_model_the_queue_falls_back_on_words(workspace, tmp_path):
    workspace.import_posts(written(count=30), target="t")
    workspace.train("t", recipe="lexical")
    gone = f'{{"recipe": "auto", "options": {{"settings": {{"encoder": "{tmp_path}"}}}}}}'
    with workspace.services.store.write() as db:
        db.execute("UPDATE models SET card = ?", [gone])
    fit = workspace.services.queue.refit_queue("t")
    assert fit["recipe"] == "lexical"
    assert "holds no model" in fit["problem"]


def test_a_refit_starts_in_the_background_once_a_batch_is_labelled(workspace):
    add_posts(workspace, [f"post {n}" for n in range(30)], stance=["favor"] * (BATCH - 1) + [""] * 11)
    assert not workspace.services.queue.keep_queue_fresh("t")["running"]
    work(workspace, 1)
    assert workspace.services.queue.keep_queue_fresh("t")["running"]
    workspace.services.jobs.all()[0].process().wait(timeout=120)
    state = workspace.services.queue.keep_queue_fresh("t")
    assert (state["fit"]["labels"], state["running"], state["failure"]) == (BATCH, False, None)


def test_only_random_posts_are_asked_on_request_even_when_the_model_has_picks(workspace):
    posts = written(count=120)
    add_posts(workspace, posts["text"])
    work(workspace, BATCH, lambda question: posts["stance"][int(question.post_id)])
    workspace.services.queue.refit_queue("t")
    assert workspace.next_question("t").origin == "queue"
    asked = work(workspace, 5, only_random=True)
    assert [question.post_id for question in asked] == random_order(workspace)[BATCH : BATCH + 5]
    assert workspace.services.labels.label_tally("t")["audit"] == BATCH + 5
