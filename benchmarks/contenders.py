"""Each way of doing one of `peers`' jobs. Run one at a time, in a new process, so that it starts cold."""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import corpora
from benchmarks.corpora import TWO_CLASSES
from benchmarks.harness import CACHE, peak_gb, timed
from stance_core.evaluation.metrics import macro_f1
from stance_core.features import hub, nli
from stance_core.features.cleaning import for_encoder
from stance_core.features.source import Features
from stance_core.models.model import train
from stance_core.models.recipes import get_recipe
from stance_core.models.scoring import score
from stance_core.models.task import Task
from stance_core.vocabulary import STANCES

Result = dict[str, float]
Contender = Callable[[Path, Path], Result]

LOCKDOWN = "stay at home orders"


def result(truth: pd.Series, predicted: Any, seconds: float) -> Result:
    return {"macro-F1": macro_f1(truth, predicted, TWO_CLASSES), "seconds": seconds}


# Reading posts with no labels. The time leaves out loading the model.


def unlabelled_test(folder: Path) -> corpora.ByTarget:
    return {name: rows.sample(200, random_state=0) for name, rows in corpora.pstance(folder, "test").items()}


def zero_shot_pipeline() -> Callable[[str, list[str]], list[str]]:
    """Three labels, fp32, in batches of 32 sorted by length. The better of favor and against wins."""
    from transformers import pipeline

    classify = pipeline("zero-shot-classification", hub.locate(nli.DEFAULT_ENCODER).folder(), dtype="float32")

    def predict(topic: str, texts: list[str]) -> list[str]:
        labels = [f"supports {topic}", f"opposes {topic}", f"is neutral about {topic}"]
        ordered = sorted(texts, key=len)
        answers = classify(ordered, labels, hypothesis_template="The author of this tweet {}.", batch_size=32)
        ranks = {text: answer["labels"].index for text, answer in zip(ordered, answers, strict=True)}
        return ["favor" if ranks[text](labels[0]) < ranks[text](labels[1]) else "against" for text in texts]

    return predict


def on_each_target(folder: Path, predict: Callable[[str, list[str]], Any]) -> Result:
    tests = unlabelled_test(folder)
    runs = [
        result(rows["stance"], *timed(predict, name, rows["text"].tolist())) for name, rows in tests.items()
    ]
    return {
        "macro-F1": float(np.mean([run["macro-F1"] for run in runs])),
        "seconds": sum(run["seconds"] for run in runs),
        "posts": sum(map(len, tests.values())),
    }


def pipeline_unlabelled(folder: Path, scratch: Path) -> Result:
    return on_each_target(folder, zero_shot_pipeline())


def auto_unlabelled(folder: Path, scratch: Path) -> Result:
    nli.encoder(hub.locate(nli.DEFAULT_ENCODER))
    features = Features(scratch)

    def predict(topic: str, texts: list[str]) -> np.ndarray:
        posts = pd.DataFrame({"text": texts, "author": None})
        model = train(get_recipe("auto"), Task(topic, TWO_CLASSES, unlabelled=posts), features).model
        return model.predict(posts, features).stances

    return on_each_target(folder, predict)


# Scoring a large collection of distinct texts.


def collection(folder: Path) -> pd.DataFrame:
    posts = pd.read_parquet(folder / "new_york" / "all.parquet").sample(frac=1, random_state=0)
    return posts[~posts["text"].map(for_encoder).duplicated()]


def pipeline_collection(folder: Path, scratch: Path) -> Result:
    texts = collection(folder)["text"].head(200).tolist()
    return {"seconds": timed(zero_shot_pipeline(), LOCKDOWN, texts)[1], "posts": len(texts)}


def ours_collection(recipe: str, count: int, folder: Path, scratch: Path) -> Result:
    """Training is left out of the time, and is on other posts. The rate does not depend on `lessons`."""
    posts = collection(folder)
    task = Task(
        LOCKDOWN, STANCES, corpora.covid(folder, "train")[LOCKDOWN].head(400), unlabelled=posts.tail(2000)
    )
    model = train(get_recipe(recipe), task, Features(CACHE)).model
    model.predict(posts[count : count + 50], Features(scratch))  # Loads its encoder.
    batches = [posts[start : min(start + 5000, count)] for start in range(0, count, 5000)]
    return {
        "seconds": sum(timed(score, model, batch, Features(scratch))[1] for batch in batches),
        "posts": count,
    }


# From 100 labels to a trained model. The time runs from the start of the process.


def few_labels(folder: Path) -> tuple[pd.DataFrame, pd.DataFrame]:
    return corpora.pstance(folder, "train")["Joe Biden"].head(100), corpora.pstance(folder, "test")[
        "Joe Biden"
    ]


def since_start() -> float:
    return time.time() - float(sys.argv[3])


def ours_few_labels(recipe: str, settings: dict[str, object], folder: Path, scratch: Path) -> Result:
    labelled, test = few_labels(folder)
    model = train(
        get_recipe(recipe, settings), Task("Joe Biden", TWO_CLASSES, labelled), Features(scratch)
    ).model
    seconds = since_start()
    return result(test["stance"], model.predict(test, Features(CACHE)).stances, seconds)


def setfit_few_labels(folder: Path, scratch: Path) -> Result:
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    labelled, test = few_labels(folder)
    model = SetFitModel.from_pretrained("sentence-transformers/all-MiniLM-L6-v2")
    examples = Dataset.from_dict({"text": labelled["text"].tolist(), "label": labelled["stance"].tolist()})
    arguments = TrainingArguments(output_dir=str(scratch), report_to="none", save_strategy="no")
    Trainer(model, arguments, train_dataset=examples).train()
    seconds = since_start()
    return result(test["stance"], model.predict(test["text"].tolist()), seconds)


# Embedding a graph, imports and compilation included.


def graph(method: str, folder: Path, scratch: Path) -> Result:
    features, rows = Features(scratch, corpora.edges(folder, "timme")), corpora.timme(folder)
    features.graph("follows")
    _, seconds = timed(features.embedding, "follows", method)
    trained = train(
        get_recipe("lexical", {"graph": method}), Task("", TWO_CLASSES, rows), features, ["friends"]
    )
    assert trained.held_out
    return result(rows["stance"], trained.held_out.stances, seconds)


CONTENDERS: dict[str, Contender] = {
    "pipeline, no labels": pipeline_unlabelled,
    "auto, no labels": auto_unlabelled,
    "pipeline, collection": pipeline_collection,
    "auto, collection": partial(ours_collection, "auto", 600),
    "fast, collection": partial(ours_collection, "fast", 15_000),
    "lexical, collection": partial(ours_collection, "lexical", 15_000),
    "SetFit": setfit_few_labels,
    "RoBERTa": partial(ours_few_labels, "roberta", {"epochs": 10, "batch_size": 16}),
    "auto, 100 labels": partial(ours_few_labels, "auto", {}),
    "PecanPy": partial(graph, "node2vec"),
    "spectral": partial(graph, "spectral"),
}

if __name__ == "__main__":
    with TemporaryDirectory() as empty:
        measured = CONTENDERS[sys.argv[1]](Path(sys.argv[2]), Path(empty))
    print(json.dumps(measured | {"peak GB": peak_gb()}))
