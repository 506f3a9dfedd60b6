"""Simulated posts whose true stances are known, read by a classifier that leans towards `against`."""

import numpy as np
import pandas as pd
from scipy.special import softmax

from stance_core.opinion.dates import Stretch
from stance_core.opinion.estimate import Opinion
from stance_core.opinion.options import Options
from stance_core.opinion.posts import UNKNOWN, VALUE, Posts
from stance_core.store import models, predictions
from stance_core.vocabulary import PROBABILITIES, STANCES

START = pd.Timestamp("2020-03-02")  # a Monday


def simulate(nets, per_day=200, seed=0, classes=3):
    """A table of posts with the given true net on each day, and no label. A NaN is a day with no posts."""
    random = np.random.default_rng(seed)
    day = np.repeat(np.flatnonzero(~np.isnan(nets)), per_day)
    net, none = np.asarray(nets)[day], 0.2 if classes == 3 else 0
    shares = np.column_stack([(1 - none + net) / 2, (1 - none - net) / 2])
    truth = (random.random((len(day), 1)) > shares.cumsum(1)).sum(1)
    scores = 1.6 * np.eye(3)[truth] + random.normal(size=(len(day), 3)) + [0, 0.6, 0]
    scores[:, classes:] = -np.inf
    number = np.arange(len(day))
    table = pd.DataFrame({"key": number, "author": number, "text": number, "truth": truth})
    table[list(PROBABILITIES)] = softmax(scores, axis=1)
    return table.assign(
        created_at=START + pd.to_timedelta(day, unit="D") + pd.Timedelta(hours=12),
        length=random.integers(20, 280, len(day)),
        is_retweet=False,
        label=UNKNOWN,
        design="undeclared",
        arrival=1,
        frame=1,
        predicted=scores.argmax(1),
    )


def labelled(table, rows, design="undeclared"):
    chosen = table.index.isin(rows)
    return table.assign(
        label=table["label"].mask(chosen, table["truth"]), design=table["design"].mask(chosen, design)
    )


def sampled(table, count=400, seed=0, design="undeclared"):
    return labelled(table, table.sample(count, random_state=seed).index, design)


def opinion_of(table, classes=3):
    """Split by the column `group`, if there is one."""
    posts, names = Posts.of(table, "UTC", classes), ("",)
    if "group" in table:
        group, names = pd.factorize(table.set_index("key")["group"][posts.key], sort=True)
        posts = posts.split(group)
    labels = table.loc[table["label"] != UNKNOWN, ["key", "label", "design", "frame"]].assign(import_id=1)
    return Opinion.of(posts, labels, tuple(names))


def series_of(table, classes=3, **options):
    (series,) = opinion_of(table, classes).series(Options(**options))
    return series


def days(first, last):
    """A stretch, counted from the first day."""
    return Stretch.of([START + pd.Timedelta(days=day) for day in (first, last)])


def joined(*tables):
    """One table of posts that share no author and no text, unless it is numbered below 0."""
    table = pd.concat(tables, ignore_index=True)
    return table.assign(
        key=table.index,
        **{name: table[name].where(table[name] < 0, table.index) for name in ("author", "text")},
    )


def true_nets(table):
    return pd.Series(VALUE[table["truth"]]).groupby(table["created_at"].dt.date.to_numpy()).mean().to_numpy()


def store(workspace, table, target="curfew", name="posts.csv", **columns):
    """Import the posts as a file, and store their predictions as a model's."""
    ids = name + table["key"].astype("str")
    rows = pd.DataFrame(
        {
            "id": ids,
            "author": "person" + table["author"].astype("str"),
            "created_at": table["created_at"],
            "text": "post " + ids,
            "stance": np.array([*STANCES, ""])[table["label"]],
        }
    ).assign(**columns)
    rows.attrs["name"] = name
    workspace.import_posts(rows, target=target)
    about = workspace.target(target)
    scored = table.assign(id=ids, parts=None, predicted=np.array([*STANCES, ""])[table["predicted"]])
    with workspace.services.store.write() as db:
        if not models.current(db, about.id):
            options = {"recipe": "lexical", "settings": {}, "seed": 0, "channels": []}
            card = {"recipe": "lexical", "options": options, "training_fingerprint": "", "distilled": None}
            card |= {"classes": STANCES, "labels": 0}
            card |= {"channels": {"text": 1}, "quality": None, "cross_validates": True}
            models.make_current(db, about.id, "simulated", [], card)
        predictions.add(db, about.id, "simulated", scored[scored["predicted"] != ""])
