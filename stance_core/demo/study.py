"""Build a study around the demo's written posts, with invented authors, retweets, follows and likes."""

import csv
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray

TARGETS = ("lockdown", "masks", "school closures")
LABELLED_SHARE = 0.45
MEAN_RETWEETS = {"lockdown": 8.0, "masks": 3.5, "school closures": 3.5}
MEAN_TIES = {"follows": 9, "likes": 6}
UNTIED_SHARE = 0.08
STRAY_SHARE = 0.12  # authors whose ties lie in a community picked without regard to their views
OWN_CAMP_ODDS = 6.0  # how much likelier an author is to post or retweet a stance that is their own
OWN_COMMUNITY_ODDS = 4.0

# 13:00 to 24:00 UTC is daytime in New York, so a post keeps its written date in either time zone.
DAY_START, DAY_END = 13 * 3600, 24 * 3600

HANDLE_WORDS = (
    "acorn bagel badger button comet ferry gecko kazoo knish lantern marble muffin noodle "
    "otter pebble pickle pigeon pretzel radish stoop teapot turnip waffle walrus zipper"
)
HANDLES_PER_WORD = 20
BOROUGHS = ("Bronx", "Brooklyn", "Manhattan", "Queens", "Staten Island")


@dataclass(frozen=True)
class Study:
    """The demo's posts and the ties between its accounts. Every column holds text."""

    posts: pd.DataFrame  # id, author, created_at, text, target, stance, retweet_of, borough
    edges: pd.DataFrame  # source, target, relation


@dataclass(frozen=True)
class _Community:
    camp: str
    share: float
    hub: str  # a popular account that never posts
    borough_shares: tuple[float, ...]


_COMMUNITIES = (
    _Community("favor", 0.32, "demo_ward_notes", (0.20, 0.25, 0.20, 0.30, 0.05)),
    _Community("favor", 0.24, "demo_chalkboard", (0.15, 0.40, 0.25, 0.15, 0.05)),
    _Community("against", 0.26, "demo_open_shops", (0.10, 0.25, 0.25, 0.25, 0.15)),
    _Community("against", 0.18, "demo_free_state", (0.10, 0.20, 0.10, 0.20, 0.40)),
)
_NEWS_HUBS = ("demo_city_desk", "demo_train_news")


def invent_study(folder: Path, seed: int = 2020) -> Study:
    """Build the study from the written posts in `folder`. The same seed gives the same study."""
    rng = np.random.default_rng(seed)
    authors = _invent_authors(rng)
    originals = _assign_authors(_read_written(folder), authors, rng)
    retweets = _invent_retweets(originals, authors, rng)
    originals["stance"] = originals["stance"].where(rng.random(len(originals)) < LABELLED_SHARE, "")

    posts = pd.concat([originals, retweets], ignore_index=True)
    posts["created_at"] = posts["date"] + pd.to_timedelta(posts["second"], unit="s")
    posts = posts.sort_values("created_at", kind="stable", ignore_index=True)
    posts["created_at"] = posts["created_at"].dt.strftime("%Y-%m-%dT%H:%M:%SZ")
    posts["id"] = [f"demo-{number:05d}" for number in range(1, len(posts) + 1)]
    posts["borough"] = posts["author"].map(authors["borough"])
    columns = ["id", "author", "created_at", "text", "target", "stance", "retweet_of", "borough"]
    return Study(posts[columns], _invent_edges(authors, rng))


def _read_written(folder: Path) -> pd.DataFrame:
    tables = []
    for target in TARGETS:
        path = folder / f"{target.replace(' ', '_')}.tsv"
        table = pd.read_csv(path, sep="\t", quoting=csv.QUOTE_NONE, parse_dates=["date"])
        tables.append(table.assign(target=target))
    return pd.concat(tables, ignore_index=True)


def _invent_authors(rng: np.random.Generator) -> pd.DataFrame:
    """One row per handle. `camp` decides what an author posts, `community` whom they are tied to."""
    handles = [f"demo_{word}{n:02d}" for word in HANDLE_WORDS.split() for n in range(HANDLES_PER_WORD)]
    size = len(handles)
    home, elsewhere = rng.choice(len(_COMMUNITIES), (2, size), p=[c.share for c in _COMMUNITIES])
    return pd.DataFrame(
        {
            "camp": [_COMMUNITIES[i].camp for i in home],
            "community": np.where(rng.random(size) < STRAY_SHARE, elsewhere, home),
            "borough": [BOROUGHS[_draw(rng, np.array(_COMMUNITIES[i].borough_shares), 1)[0]] for i in home],
            "activity": rng.lognormal(sigma=0.7, size=size),
        },
        index=handles,
    )


def _assign_authors(written: pd.DataFrame, authors: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    weights = _posting_weights(authors)
    chosen = [_draw(rng, weights[stance], 1)[0] for stance in written["stance"]]
    seconds = rng.integers(DAY_START, DAY_END - 3600, len(written))  # leaves an hour for same-day retweets
    return written.assign(author=authors.index[chosen], second=seconds, retweet_of="")


def _invent_retweets(
    originals: pd.DataFrame, authors: pd.DataFrame, rng: np.random.Generator
) -> pd.DataFrame:
    """Retweets come up to two days after their original, and never after the study's last day."""
    reach = rng.lognormal(sigma=0.8, size=len(originals))
    counts = rng.poisson(originals["target"].map(MEAN_RETWEETS) * reach / reach.mean())
    weights, handles = _posting_weights(authors), authors.index.to_numpy()
    chosen = [
        _draw(rng, weights[stance] * (handles != author), count)
        for stance, author, count in zip(originals["stance"], originals["author"], counts, strict=True)
    ]
    copies = originals.loc[originals.index.repeat([len(group) for group in chosen])].reset_index(drop=True)
    delay = pd.to_timedelta(rng.choice(3, len(copies), p=[0.5, 0.3, 0.2]), unit="D")
    date = (copies["date"] + delay).clip(upper=originals["date"].max())
    earliest = np.where(date == copies["date"], copies["second"] + 1, DAY_START)
    return copies.assign(
        author=handles[np.concatenate(chosen)],
        date=date,
        second=rng.integers(earliest, DAY_END),
        text="RT @" + copies["author"] + ": " + copies["text"],
        stance="",
        retweet_of=copies["author"],
    )


def _invent_edges(authors: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """Ties favour an author's own community, then its camp, then anyone. Some authors have none."""
    tied = authors[rng.random(len(authors)) >= UNTIED_SHARE]
    hubs = [*(c.hub for c in _COMMUNITIES), *_NEWS_HUBS]
    accounts = np.array([*tied.index, *hubs])
    popularity = np.concatenate([tied["activity"], np.full(len(hubs), 20.0)])
    communities = np.concatenate([tied["community"], np.arange(len(_COMMUNITIES))])
    camps = np.array([c.camp for c in _COMMUNITIES])[communities]

    tie_weights = []
    for number, community in enumerate(_COMMUNITIES):
        odds = np.where(camps == community.camp, 2.5, 1.0)
        odds[communities == number] *= OWN_COMMUNITY_ODDS
        tie_weights.append(popularity * np.concatenate([odds, np.full(len(_NEWS_HUBS), odds.mean())]))

    rows = [
        (source, str(target), relation)
        for relation, mean in MEAN_TIES.items()
        for source, number in zip(tied.index, tied["community"], strict=True)
        for target in accounts[_draw(rng, tie_weights[number] * (accounts != source), rng.poisson(mean))]
    ]
    return pd.DataFrame(rows, columns=["source", "target", "relation"])


def _posting_weights(authors: pd.DataFrame) -> dict[str, NDArray[np.float64]]:
    """For each stance, the relative probability that each author posts it. `none` ignores camps."""
    return {
        stance: authors["activity"].to_numpy(float) * np.where(authors["camp"] == stance, OWN_CAMP_ODDS, 1.0)
        for stance in ("favor", "against", "none")
    }


def _draw(rng: np.random.Generator, weights: NDArray[np.float64], count: int) -> NDArray[np.int64]:
    """Up to `count` distinct positions, drawn in proportion to `weights`."""
    size = min(count, int(np.count_nonzero(weights)))
    return rng.choice(len(weights), size, replace=False, p=weights / weights.sum())
