"""The demo study is large, repeatable, partly labelled and about as untidy as a real one."""

from pathlib import Path

import pandas as pd
import pytest

from stance_core.demo.study import Study, invent_study

FOLDER = Path(__file__).parents[2] / "data" / "demo"


@pytest.fixture(scope="module")
def study() -> Study:
    return invent_study(FOLDER)


@pytest.fixture(scope="module")
def originals(study: Study) -> pd.DataFrame:
    return study.posts[study.posts["retweet_of"] == ""]


def new_york_days(posts: pd.DataFrame) -> pd.Series:
    return pd.to_datetime(posts["created_at"]).dt.tz_convert("America/New_York").dt.strftime("%Y-%m-%d")


def test_thousands_of_posts_by_hundreds_of_authors(study: Study) -> None:
    assert 5500 < len(study.posts) < 6500
    assert study.posts["id"].is_unique
    assert study.posts["author"].nunique() > 450
    assert set(study.posts["target"]) == {"lockdown", "masks", "school closures"}
    assert all(isinstance(value, str) for value in study.posts.to_numpy().ravel())


def test_written_posts_are_distinct(originals: pd.DataFrame) -> None:
    assert len(originals) >= 930
    assert originals["text"].str.casefold().is_unique


def test_written_posts_keep_their_text_and_date_in_new_york(originals: pd.DataFrame) -> None:
    lines = [line for path in FOLDER.glob("*.tsv") for line in path.read_text("utf-8").splitlines()[1:]]
    written = {text: date for date, _, text in (line.split("\t") for line in lines)}
    assert dict(zip(originals["text"], new_york_days(originals), strict=True)) == written


def test_lockdown_has_enough_posts_for_a_daily_curve(study: Study) -> None:
    per_day = new_york_days(study.posts[study.posts["target"] == "lockdown"]).value_counts()
    assert sorted(per_day.index) == list(pd.date_range("2020-03-01", "2020-08-31").strftime("%Y-%m-%d"))
    assert (per_day >= 12).mean() > 0.7


def test_the_seed_decides_the_study(study: Study) -> None:
    again = invent_study(FOLDER)
    assert again.posts.equals(study.posts)
    assert again.edges.equals(study.edges)
    assert not invent_study(FOLDER, seed=1).posts.equals(study.posts)


def test_only_some_originals_are_labelled(study: Study, originals: pd.DataFrame) -> None:
    assert 0.4 < (originals["stance"] != "").mean() < 0.5
    assert (study.posts.drop(originals.index)["stance"] == "").all()
    for _, posts in originals.groupby("target"):
        assert set(posts["stance"]) == {"favor", "against", "none", ""}


def test_retweets_closely_follow_someone_elses_post(study: Study, originals: pd.DataFrame) -> None:
    quoted = originals.assign(text="RT @" + originals["author"] + ": " + originals["text"])
    pairs = study.posts.drop(originals.index).merge(quoted, on="text", how="left", suffixes=("", "_first"))
    delay = pd.to_datetime(pairs["created_at"]) - pd.to_datetime(pairs["created_at_first"])
    assert delay.between(pd.Timedelta(seconds=1), pd.Timedelta(days=3)).all()
    assert (pairs["retweet_of"] == pairs["author_first"]).all()
    assert (pairs["author"] != pairs["author_first"]).all()


@pytest.mark.parametrize("relation", ["follows", "likes"])
def test_ties_mostly_but_not_always_join_like_minds(
    study: Study, originals: pd.DataFrame, relation: str
) -> None:
    sided = originals[originals["stance"].isin(["favor", "against"])]
    side = sided.groupby("author")["stance"].first()
    ties = study.edges[study.edges["relation"] == relation]
    ends = pd.DataFrame({end: ties[end].map(side) for end in ("source", "target")}).dropna()
    assert 0.55 < (ends["source"] == ends["target"]).mean() < 0.85


def test_the_network_has_silent_hubs_and_untied_authors(study: Study) -> None:
    edges, authors = study.edges, set(study.posts["author"])
    assert len(edges) > 3000
    assert not edges.duplicated().any()
    assert (edges["source"] != edges["target"]).all()
    assert edges["target"].value_counts().index[0] not in authors
    assert len(authors - set(edges["source"]) - set(edges["target"])) >= 10
