"""An invented study with two camps, which show in whom authors follow and a little in their words."""

import numpy as np
import pandas as pd

TARGETS = ("tolls", "trams")
_FILLER = ("the", "city", "council", "will", "meet", "again", "today", "about", "this", "plan", "river")


def posts(count=120, telling=0.5, seed=0):
    """Even authors favor and odd ones oppose. A share `telling` of the posts says so."""
    random, rows = np.random.default_rng(seed), []
    for target in TARGETS:
        for number in range(count):
            verdict = ("great", "awful")[number % 2] if random.random() < telling else "news"
            words = [*random.choice(_FILLER, random.integers(4, 9)), verdict]
            rows.append(
                {
                    "id": f"{target}{number}",
                    "author": f"{target}-author{number}",
                    "text": " ".join(words),
                    "target": target,
                    "stance": ("favor", "against")[number % 2],
                }
            )
    return pd.DataFrame(rows)


def edges(study, seed=0):
    """Authors follow their own camp's leaders, and like any of them."""
    random, rows = np.random.default_rng(seed), []
    for author, stance in study[["author", "stance"]].to_numpy():
        rows += [(author, f"{stance}-leader{n}", "follows") for n in random.choice(6, 3, replace=False)]
        rows += [(author, f"star{n}", "likes") for n in random.choice(6, 2, replace=False)]
    return pd.DataFrame(rows, columns=["source", "target", "relation"])


def fill(workspace, with_edges=True, **options):
    study = posts(**options)
    workspace.import_posts(study)
    if with_edges:
        workspace.import_edges(edges(study))
    return workspace
