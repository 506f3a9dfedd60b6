import json
import shutil

import igraph
import networkx as nx
import pandas as pd
import pytest

from stance_core import Workspace
from stance_core.errors import InputError, NotReadyError
from stance_core.network import tables
from stance_core.network.names import DIRECT, NO_SUPPORT, SHARED, UNKNOWN
from stance_core.store import models, predictions
from tests.support.networks import camp_edges, camp_posts, edges, two_camps


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """Shared by the tests that only read."""
    return two_camps(Workspace(tmp_path_factory.mktemp("study")))


def groups(workspace, *view):
    return workspace.drawing("all", *view).accounts.set_index("name")["group"].to_dict()


def test_communities_form_through_accounts_that_never_post(study):
    found = (
        study.communities()
        .groupby("community")["author"]
        .agg(lambda names: (set(names.str[:-2]), len(names)))
    )
    assert found.to_dict() == {"Community 1": ({"blue"}, 30), "Community 2": ({"red"}, 20)}


def test_the_order_of_rows_and_repeated_edges_change_nothing(study, workspace):
    workspace.import_edges(camp_edges().sample(frac=1, random_state=0))
    workspace.import_edges(camp_edges().head(60))
    workspace.import_posts(camp_posts()[::-1])
    pd.testing.assert_frame_equal(workspace.communities(), study.communities())
    pd.testing.assert_frame_equal(workspace.drawing().accounts, study.drawing().accounts)


def test_profiles(study):
    blue, red = study.community_profiles("lockdown").itertuples()
    assert (blue.authors, blue.favor, blue.against, red.authors, red.against) == (30, 30, 0, 20, 20)
    assert (blue.words, red.words) == (["#stayhome"], ["#reopen"])
    assert "hub_red0" in red.top_accounts
    assert "hub_red0" not in blue.top_accounts


def test_the_drawing_and_the_map_part_the_camps(study):
    drawing = study.drawing("follows", "stance", "lockdown")
    assert drawing.note().startswith("Circles are all 50 authors with a tie. Squares are the 7 accounts")
    names = drawing.accounts["name"].to_numpy()
    follows = camp_edges().query("relation == 'follows'")[["source", "target"]].to_numpy()
    assert set(map(frozenset, names[drawing.lines])) == set(map(frozenset, follows))
    for placed in (drawing.accounts, study.author_map("follows", "stance", "lockdown")):
        favor, against = (placed["x"][placed["group"] == side] for side in ("favor", "against"))
        assert favor.max() < against.min() or against.max() < favor.min()


def test_a_reduced_drawing_says_so(workspace, monkeypatch):
    monkeypatch.setattr("stance_core.network.reduction.MOST_AUTHORS", 10)
    monkeypatch.setattr("stance_core.network.reduction.MOST_LINES", 25)
    note = two_camps(workspace).drawing("follows").note()
    assert "10 of the 50 authors" in note
    assert "25 of the 40 ties" in note


def test_homophily_tells_the_relations_apart(study):
    rows = study.homophily("lockdown").set_index(["relation", "kind"])
    assert ("follows", DIRECT) not in rows.index
    assert rows.loc[("follows", SHARED), "p"] < 0.01 < rows.loc[("likes", DIRECT), "p"]


def test_homophily_ignores_what_ties_and_retweets_say_of_stance(workspace):
    """The ties give each camp its side, while the text of their own posts cuts across the camps."""
    posts = camp_posts().assign(id=lambda rows: rows.index.astype("str"))
    retweets = posts.assign(id="rt" + posts["id"], text="RT @news: " + posts["text"])
    workspace.import_posts(posts.drop(columns="stance"), retweets)
    workspace.import_edges(camp_edges())
    by_text = ["[0.9, 0.1]" if int(name[-1]) % 2 else "[0.2, 0.8]" for name in posts["author"]]
    scored = posts.assign(predicted=posts["stance"], p_favor=0.5, p_against=0.5, p_none=0.0)
    target = workspace.target("lockdown").id
    with workspace.services.store.write() as db:
        models.make_current(db, target, "m", [], {})
        predictions.add(db, target, "m", scored.assign(parts=[f'{{"text":{p}}}' for p in by_text]))
    assert groups(workspace, "stance", "lockdown")["red01"] == "against"
    follows = workspace.homophily("lockdown").set_index("relation").loc["follows"]
    assert follows["ties"] == 200
    assert follows["agree"] < 0.6


def test_an_authors_stance_and_the_targets_they_support(workspace):
    said = {
        "ann": [("A", "favor"), ("A", "favor"), ("A", "against"), ("B", "favor")],
        "bob": [("A", "favor"), ("A", "against"), ("B", "against")],
        "cat": [("A", "none"), ("A", "none"), ("A", "against"), ("B", "favor")],
        "dan": [("A", "")],
    }
    rows = pd.DataFrame(
        [(name, *post) for name in said for post in said[name]], columns=["author", "target", "stance"]
    )
    workspace.import_posts(rows.assign(text=[f"post {n}" for n in rows.index]))
    workspace.import_edges(edges(("ann", "bob"), ("cat", "dan")))
    assert groups(workspace, "stance", "A") == {
        "ann": "favor",
        "bob": "none",
        "cat": "against",
        "dan": UNKNOWN,
    }
    assert groups(workspace, "support") == {
        "ann": "supports A + B",
        "bob": NO_SUPPORT,
        "cat": "supports B",
        "dan": UNKNOWN,
    }


def test_a_label_recolours_without_redoing_the_work_and_an_edge_redoes_it(workspace, monkeypatch):
    workspace.import_posts(
        pd.DataFrame({"id": ["1", "2"], "author": ["ann", "bob"], "text": ["x", "y"]}), target="A"
    )
    workspace.import_edges(edges(("ann", "bob")))
    assert groups(workspace, "stance", "A")["ann"] == UNKNOWN
    workspace.import_labels(pd.DataFrame({"id": ["1"], "stance": ["favor"]}), target="A")
    with monkeypatch.context() as patch:
        patch.delattr(tables, "lay_out")
        patch.delattr(tables, "find_communities")
        assert groups(workspace, "stance", "A")["ann"] == "favor"
    workspace.import_edges(edges(("ann", "news")))
    assert "news" in groups(workspace)
    assert len(list((workspace.path / "cache").glob("graphs/network-*"))) == 1
    shutil.rmtree(workspace.path / "cache")
    assert "news" in groups(workspace)


def test_an_erased_author_leaves_no_trace_even_in_work_begun_before(workspace):
    two_camps(workspace).prepare_network()
    begun = tables.NetworkTables(workspace.services.store, workspace.services.models.features())
    assert "red07" in begun.accounts["account"].tolist()
    workspace.remove_author("red07")
    with pytest.raises(NotReadyError, match="changed"):
        begun.drawn("all")
    assert list((workspace.path / "cache").rglob("*.parquet")) == []
    assert "red07" not in workspace.network_html()


def test_edges_alone_with_isolated_pairs_dead_ends_loops_and_repeats(workspace):
    workspace.import_edges(edges(("a", "b"), ("a", "b"), ("b", "c"), ("x", "y"), ("z", "z")))
    workspace.import_edges(edges(("a", "x"), relation="likes"))
    workspace.import_edges(edges(("a", "a"), relation="replies"))
    assert list(workspace.services.network.relations()) == ["follows", "likes"]
    workspace.prepare_network()
    assert sorted(workspace.communities()["author"]) == list("abcxy")
    assert len(workspace.drawing().lines) == 4
    assert workspace.author_map("likes")["name"].tolist() == ["a"]
    assert workspace.author_map().notna().all(axis=None)
    assert workspace.community_profiles()["authors"].sum() == 5
    assert set(groups(workspace, "support").values()) == {UNKNOWN}


def test_a_relation_that_reaches_no_author_is_empty(workspace):
    two_camps(workspace).import_edges(edges(("101", "102"), relation="quotes"))
    assert workspace.drawing("quotes", "support").accounts.empty
    assert workspace.author_map("quotes").empty


def test_refusals_name_the_cause(study, workspace, tmp_path):
    assert workspace.communities().empty
    with pytest.raises(NotReadyError, match="no edges yet"):
        workspace.drawing()
    with pytest.raises(InputError, match="all, follows, likes"):
        study.drawing("quotes")
    with pytest.raises(InputError, match="stance with a target"):
        study.drawing("all", "stance")
    with pytest.raises(InputError, match=r"\.gexf or \.graphml"):
        study.export_graph(tmp_path / "graph.csv")


def test_looking_up_an_account(study):
    hub = study.account(" @HUB_Red0", "lockdown")
    assert (hub.name, hub.community, hub.stances) == ("hub_red0", "Community 2", {"lockdown": UNKNOWN})
    assert hub.ties[["direction", "stance"]].value_counts().loc["in", "against"] == len(hub.ties) == 20
    assert study.account("blue03").posts["label"].tolist() == ["favor", "favor"]
    with pytest.raises(InputError, match="Similar names: hub_red0"):
        study.account("hub_r")


def test_authors_keyed_by_id_go_by_their_handle(workspace):
    posts = {"author_id": ["11", "12"], "username": ["Ann", "Bob"], "text": ["one", "two"]}
    workspace.import_posts(pd.DataFrame(posts))
    workspace.import_edges(edges(("11", "12")))
    assert list(groups(workspace)) == ["Ann", "Bob"]
    assert workspace.account("@ann").account == workspace.account("11").account == "11"


@pytest.mark.parametrize(("suffix", "read"), [("gexf", nx.read_gexf), ("graphml", nx.read_graphml)])
def test_exports_use_the_pseudonyms_of_posts(study, tmp_path, suffix, read):
    out = tmp_path / f"graph.{suffix}"
    assert study.export_graph(out) == 225
    assert not any(name in out.read_text() for name in ("blue", "red0", "hub_", "news"))
    graph = read(out)
    assert list(graph) == sorted(graph)
    assert (len(graph), graph.number_of_edges()) == (57, 225)
    study.export_posts(tmp_path / "posts.parquet")
    for post in pd.read_parquet(tmp_path / "posts.parquet").itertuples():
        node = graph.nodes[post.author]
        assert node["stance on lockdown"] == post.stance
        assert node["community"] == ("Community 1" if post.stance == "favor" else "Community 2")


@pytest.mark.parametrize("suffix", ["gexf", "graphml"])
def test_an_export_with_real_names_imports_as_it_was(workspace, tmp_path, suffix):
    odd = edges(('R&D <"x">', "ñandú 😀"), ("NA", 'R&D <"x">')).assign(weight=[2.5, 1234567])
    workspace.import_edges(pd.concat([odd, odd.assign(relation="likes")]))
    workspace.export_graph(tmp_path / f"graph.{suffix}", real_authors=True)
    again = Workspace(tmp_path / "again")
    again.import_edges(tmp_path / f"graph.{suffix}")
    query = "SELECT source, target, relation, weight FROM edges ORDER BY ALL"
    pd.testing.assert_frame_equal(again.services.store.query(query), workspace.services.store.query(query))


def test_a_control_character_does_not_break_the_xml(workspace, tmp_path):
    workspace.import_edges(edges(("a\x07b", "c")))
    workspace.export_graph(tmp_path / "graph.graphml", real_authors=True)
    assert list(nx.read_graphml(tmp_path / "graph.graphml")) == [r"a\x07b", "c"]


def test_commands(study, stance, tmp_path):
    listed = stance("communities", "--target", "lockdown", "--json", "--workspace", study.path)
    assert [(row["authors"], row["against"]) for row in json.loads(listed.stdout)] == [(30, 0), (20, 20)]
    assert "#reopen" in stance("communities", "--workspace", study.path).stdout
    out = tmp_path / "likes.graphml"
    wrote = stance("export", "graph", "--out", out, "--relation", "likes", "--workspace", study.path)
    assert "25 edges" in wrote.stdout
    assert "pseudonyms" in wrote.stdout
    graph = igraph.Graph.Read_GraphML(str(out))
    assert (graph.vcount(), set(graph.es["relation"])) == (50, {"likes"})


def test_a_drawing_can_keep_to_the_authors_of_one_target(workspace):
    two_camps(workspace)
    posts = camp_posts().query("author < 'blue10'")
    workspace.import_posts(posts.assign(target="masks", text="masks: " + posts["text"]))
    assert workspace.services.network.share_posting("masks") == 10 / 50
    for about, authors in (("masks", 10), (None, 50)):
        drawn = workspace.drawing("follows", "stance", "masks", about).accounts.query("is_author")
        assert (len(drawn), (drawn["group"] == "favor").sum()) == (authors, 10)
        assert len(workspace.author_map(about=about)) == authors


def test_what_outlasts_a_label_still_follows_imports_targets_and_erasures(workspace):
    def seen():
        reached = workspace.coverage()["authors"].max()
        return (
            reached,
            workspace.services.network.relations()["follows"],
            workspace.services.network.share_posting("t"),
            workspace.services.opinions.timeline_files("t"),
        )

    two_camps(workspace).add_target("t", keywords="stayhome")
    assert seen() == (50, 200, 0.6, ["DataFrame"])
    workspace.edit_target("t", keywords="reopen")
    assert seen() == (50, 200, 0.4, ["DataFrame"])
    workspace.remove_author("blue00")
    assert seen()[:2] == (49, 196)
    (report,) = workspace.import_edges(edges(("red00", "red01")))
    assert seen()[1] == 197
    workspace.remove_import(report.id)
    assert seen()[1] == 196
