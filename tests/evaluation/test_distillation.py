from dataclasses import dataclass

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score

from stance_core.evaluation.agreement import agreement
from stance_core.evaluation.distillation import best_iteration, distill
from stance_core.models.channel import Channel
from stance_core.models.distillation.loop import STEP, DistillationStrategy
from stance_core.models.fusion import Fusion
from stance_core.models.model import Model
from stance_core.models.task import Task
from stance_core.vocabulary import STANCES

CLASSES = STANCES[:2]


@dataclass(frozen=True)
class Memory(Channel):
    """Says `against` of the texts that it was told are, and `favor` of all others."""

    against: frozenset

    def predict(self, posts, features):
        return np.eye(2)[posts["text"].isin(self.against).astype(int)]


class ByHeart(DistillationStrategy):
    """Remembers the labels it sees. Its nth student is also told the nth of `lessons`."""

    most_iterations = 4

    def __init__(self, *lessons):
        self.lessons, self.automatic = lessons, set()

    def first_teacher(self, task, features):
        return self._model(task, ())

    def student(self, teachers, automatic, task, features):
        self.automatic.add((len(teachers), len(automatic.stances)))
        return self._model(task, self.lessons[len(teachers) - 1])

    def _model(self, task, lesson):
        known = task.labelled["text"][task.labelled["stance"] == "against"]
        return Model(
            CLASSES,
            {"text": Memory(frozenset([*known, *lesson]))},
            Fusion("mean", {"text": 1.0}, np.zeros(1), np.ones(1)),
        )


def task(origin="audit"):
    def posts(name, count):
        return pd.DataFrame({"author": None, "text": [f"{name} {n}" for n in range(count)]})

    labelled = posts("own", 40).assign(stance=CLASSES * 20, origin=origin)
    return Task("t", CLASSES, labelled, unlabelled=posts("other", 4 * STEP))


AGAINST = [f"own {n}" for n in range(1, 40, 2)]


def test_no_held_out_prediction_comes_from_a_model_that_saw_its_label():
    outcome = distill(ByHeart([], []), task(), None)
    assert outcome.kept == 0
    assert set(outcome.trained.held_out.stances) == {"favor"}
    assert outcome.trained.model.predict(task().labelled, None).stances.tolist() == list(CLASSES * 20)


def test_the_loop_takes_new_posts_each_round_and_stops_after_its_best_student():
    strategy = ByHeart(AGAINST[:10], AGAINST, AGAINST[:5], AGAINST)
    outcome = distill(strategy, task(), None)
    assert (outcome.kept, len(outcome.scores)) == (2, 4)
    assert strategy.automatic == {(1, STEP), (2, 2 * STEP), (3, 3 * STEP)}
    assert outcome.trained.held_out.stances.tolist() == list(CLASSES * 20)


def test_a_gain_in_one_fold_does_not_choose_that_folds_iteration():
    outcome = distill(ByHeart(AGAINST[:1], AGAINST[:1]), task(), None)
    assert outcome.kept == 1
    assert set(outcome.trained.held_out.stances) == {"favor"}


def test_chosen_labels_do_not_validate_so_the_loop_runs_until_its_labels_settle():
    others = [f"other {n}" for n in range(100)]
    outcome = distill(ByHeart(others, others[:99], [], []), task(origin="queue"), None)
    assert (outcome.kept, outcome.scores, outcome.changed) == (2, [], [100 / STEP, 1 / STEP])


@given(st.lists(st.integers(0, 5), min_size=1), st.integers(1, 3))
def test_the_kept_iteration_beats_all_before_it_and_is_not_beaten_within_the_patience(scores, patience):
    kept, ended = best_iteration(scores, patience)
    assert all(score < scores[kept] for score in scores[:kept])
    assert max(scores[kept : kept + patience + 1]) == scores[kept]
    assert ended == (kept + patience < len(scores))


@given(st.lists(st.tuples(st.sampled_from(STANCES), st.sampled_from(STANCES))))
def test_kappa_from_counts_equals_kappa_from_the_answers(pairs):
    first, second = zip(*pairs, ("favor", "none"), strict=True)
    answers = pd.DataFrame({"first": "a", "second": "b", "first_stance": first, "second_stance": second})
    (row,) = agreement(answers.value_counts().reset_index(name="texts")).itertuples()
    assert (row.overlap, row.agreement) == (len(first), np.mean(np.array(first) == second))
    assert np.isclose(row.kappa, cohen_kappa_score(first, second))
