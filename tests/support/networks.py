"""A small study with two camps, whose ties and words are known."""

import numpy as np
import pandas as pd

CAMPS = {"blue": ("favor", "#stayhome"), "red": ("against", "#reopen")}
SIZES = {"blue": 30, "red": 20}


def camp_posts():
    rows = [
        (
            f"{camp}{n:02d}",
            f"the plan {tag} says word{camp}{n}x{post}",
            stance,
            "lockdown",
            f"2020-04-{n + 1:02d}",
        )
        for camp, (stance, tag) in CAMPS.items()
        for n in range(SIZES[camp])
        for post in range(2)
    ]
    return pd.DataFrame(rows, columns=["author", "text", "stance", "target", "created_at"])


def camp_edges():
    """No author follows another: each follows the news and their camp's three hubs. Likes are random."""
    rng, authors = np.random.default_rng(0), camp_posts()["author"].unique().tolist()
    rows = [(author, "news", "follows") for author in authors]
    rows += [(author, f"hub_{author[:-2]}{n}", "follows") for author in authors for n in range(3)]
    rows += [(*pair, "likes") for pair in rng.permutation(authors).reshape(-1, 2).tolist()]
    return pd.DataFrame(rows, columns=["source", "target", "relation"])


def two_camps(workspace):
    workspace.import_posts(camp_posts())
    workspace.import_edges(camp_edges())
    return workspace


def edges(*pairs, relation="follows"):
    return pd.DataFrame(pairs, columns=["source", "target"]).assign(relation=relation)
