import igraph
import pytest

from stance_core.errors import InputError
from stance_core.ingest import read_edges


def edges(file, **hints):
    return [" ".join(map(str, edge)) for edge in read_edges(file, **hints).itertuples(index=False)]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("source,target\n1,2\n", "1 2 follows 1.0"),
        ("followee;follower\n2;1\n", "1 2 follows 1.0"),
        ("user_id\tliked\tcount\n1\t2\t3\n", "1 2 likes 3.0"),
        ("From;To;Relation;Weight\n@kit;lee;Retweet;2,5\n", "kit lee retweets 2.5"),
        ("# Directed graph, 2 nodes\n# FromNodeId\tToNodeId\n1\t2\n", "1 2 follows 1.0"),
        ("1 2 1585742400\n", "1 2 follows 1.0"),
        ("1 2 RT\n", "1 2 retweets 1.0"),
        ("% a comment\n1 2 4\n", "1 2 follows 4.0"),
        ("Source,Target,Type,Id,Weight\n1,2,Directed,0,2\n", "1 2 follows 2.0"),
        ("source,target,type\nNA,null,reply\n", "NA null replies 1.0"),
    ],
)
def test_edge_tables(write, content, expected):
    assert edges(write(content, "ties")) == [expected]


def test_a_list_of_names_with_no_header_keeps_its_first_edge(write):
    assert edges(write("kit lee\nlee mo\n", "retweets.txt")) == [
        "kit lee retweets 1.0",
        "lee mo retweets 1.0",
    ]
    with pytest.raises(InputError, match="no source column"):
        read_edges(write("kit,lee\nmo,ned\n"))
    assert len(read_edges(write("kit,lee\nmo,ned\n"), no_header=True)) == 2


def test_undirected_edges_run_both_ways(write):
    file = write("Source,Target,Type\na,b,Undirected\n")
    assert edges(file, relation="mentions") == ["a b mentions 1.0", "b a mentions 1.0"]


def test_relation_does_not_overwrite_the_files_own(write):
    with pytest.raises(InputError, match="holds likes"):
        read_edges(write("source,target,relation\na,b,likes\n"), "follows")


def test_graphml_as_igraph_writes_it(tmp_path):
    graph = igraph.Graph.TupleList(
        [("kit", "lee", 2.0, "likes")], directed=True, edge_attrs=["weight", "relation"]
    )
    graph.write_graphml(str(tmp_path / "g"))
    assert edges(tmp_path / "g") == ["kit lee likes 2.0"]


def test_gexf(write):
    file = write(
        """<gexf xmlns="http://gexf.net/1.3"><graph defaultedgetype="directed">
        <attributes class="edge"><attribute id="0" title="relation"/></attributes>
        <nodes><node id="a"/><node id="b"/></nodes><edges><edge source="a" target="b" weight="3">
        <attvalues><attvalue for="0" value="quotes"/></attvalues></edge></edges></graph></gexf>"""
    )
    assert edges(file) == ["a b quotes 3.0"]
