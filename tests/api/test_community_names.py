from itertools import permutations

import pandas as pd
import pytest

from stance_core import StanceError


def add_clique(workspace, prefix, size, text):
    authors = [f"{prefix}{n}" for n in range(size)]
    posts = pd.DataFrame({"author": authors, "text": [f"{text} word{prefix}{n}" for n in range(size)]})
    workspace.import_posts(posts, target="curfew")
    ties = pd.DataFrame(permutations(authors, 2), columns=["source", "target"])
    workspace.import_edges(ties, relation="follows")


@pytest.fixture
def study(workspace):
    add_clique(workspace, "a", 30, "the nurses thank a1 #a2")
    add_clique(workspace, "b", 25, "reopen shops")
    return workspace


def test_names_come_from_words_and_never_from_an_account(study):
    names = study.community_names()
    assert names == {
        "Community 1": "Community 1 (nurses, thank)",
        "Community 2": "Community 2 (reopen, shops)",
    }
    assert set(study.communities()["community"]) == set(names)
    assert study.community_profiles()["name"].tolist() == list(names.values())


def test_a_given_name_follows_its_authors_when_communities_are_renumbered(study):
    study.rename_community("Community 2", "  Shop  owners ")
    assert "Shop owners" in study.network_html()
    add_clique(study, "c", 40, "schools matter")
    assert study.community_names()["Community 3"] == "Shop owners"
    assert study.community_names()["Community 2"] == "Community 2 (nurses, thank)"
    study.rename_community("Community 3", "")
    assert study.community_names()["Community 3"] == "Community 3 (reopen, shops)"


def test_a_name_must_be_short_and_its_own(study):
    study.rename_community("Community 1", "Nurses")
    for community, name, message in (
        ("Community 2", "Nurses", "taken"),
        ("Community 2", "Community 5", "taken"),
        ("Community 2", "x" * 81, "at most 80"),
        ("Community 7", "Others", "Choose from"),
    ):
        with pytest.raises(StanceError, match=message):
            study.rename_community(community, name)
    assert study.community_names()["Community 1"] == "Nurses"
