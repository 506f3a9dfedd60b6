"""Small invented studies, and a real small model to read them."""

from functools import cache

import pandas as pd

from stance_core.demo.study import invent_study
from stance_core.locations import DATA

SMALL_NLI = "MoritzLaurer/deberta-v3-xsmall-zeroshot-v1.1-all-33"
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


@cache
def demo():
    return invent_study(DATA / "demo")


def written(target="lockdown", count=None):
    """The demo's original posts on one target, all labelled, in a fixed random order."""
    file = DATA / "demo" / f"{target.replace(' ', '_')}.tsv"
    labels = pd.read_csv(file, sep="\t", quoting=3)[["text", "stance"]]
    posts = demo().posts[["id", "author", "created_at", "text"]].merge(labels, on="text")
    return posts.sample(frac=1, random_state=0).iloc[:count].reset_index(drop=True)
