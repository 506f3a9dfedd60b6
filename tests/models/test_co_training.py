import numpy as np
import pandas as pd
import torch

from stance_core.features.source import Features
from stance_core.models.distillation.co_training import CoTraining
from stance_core.models.distillation.loop import Generations
from stance_core.models.neural import training
from stance_core.models.neural.dense import DenseChannel
from stance_core.models.recipes.lexical import Lexical
from stance_core.models.task import Task
from tests.support import camps

CLASSES = ("favor", "against")


def teacher_and_student(labelled, pool, features):
    task = Task("tolls", CLASSES, labelled, unlabelled=pool.drop(columns="stance"))
    models = Generations(CoTraining(Lexical()), task, features)
    return models[0], models[1]


def accuracy(model, posts, features):
    return np.mean(model.predict(posts, features).stances == posts["stance"])


def test_the_network_teaches_the_text_words_that_no_label_holds(tmp_path):
    posts = camps.posts(200, telling=0).head(200)
    features = Features(tmp_path, camps.edges(posts))
    later = posts[30:].assign(
        text=posts["text"] + posts["stance"].map({"favor": " #yimby", "against": " #zonk"})
    )
    strangers = later[120:].assign(author=None)
    teacher, student = teacher_and_student(posts[:30], later[:120], features)
    assert accuracy(teacher, strangers, features) < 0.7
    assert accuracy(student, strangers, features) > accuracy(teacher, strangers, features) + 0.1


def test_the_text_teaches_the_network_a_community_that_no_label_reaches(tmp_path):
    posts = camps.posts(200, telling=1).head(200)
    near, far = camps.edges(posts[:30]), camps.edges(posts[30:])
    features = Features(tmp_path, pd.concat([near, far.assign(target="far " + far["target"])]))
    teacher, student = teacher_and_student(posts[:30], posts[30:150], features)

    def by_friends(model):
        said = model.predict(posts[150:], features).parts["friends"].argmax(1)
        return np.mean(np.array(CLASSES)[said] == posts["stance"][150:])

    assert by_friends(teacher) < 0.8 < 0.95 < by_friends(student)


def test_a_sentiment_teacher_says_none_between_its_thresholds():
    torch.manual_seed(0)
    vectors = {"input": np.random.default_rng(0).normal(0, 20, (500, 4))}
    weights = DenseChannel("", 2, None, hidden=8).build(vectors, 0.0).state_dict()
    moods = DenseChannel("", 2, None, 8, weights={name: weight.numpy() for name, weight in weights.items()})
    positive = training.probabilities(moods.network(vectors), vectors)[:, 0]
    said = training.probabilities(moods.with_neutral_band(0.6).network(vectors), vectors).argmax(1)
    assert said.tolist() == np.select([positive > 0.6, positive < 0.4], [0, 1], 2).tolist()
    assert 2 in said
