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


def gexf(*nodes):
    listed = "".join(f'<node id="{node}" label="{label}"/>' for node, label in nodes)
    edge = f'<edge source="{nodes[0][0]}" target="{nodes[1][0]}"/>'
    return f"<gexf><graph><nodes>{listed}</nodes><edges>{edge}</edges></graph></gexf>"


def test_gexf_is_undirected_by_default_and_numbered_nodes_go_by_their_labels(write):
    assert edges(write(gexf((0, "kit"), (1, "lee")))) == ["kit lee follows 1.0", "lee kit follows 1.0"]
    assert edges(write(gexf((0, "Kit"), (1, "Kit"))))[0] == "0 1 follows 1.0"


def test_the_label_of_a_node_with_an_id_of_its_own_is_its_handle(write, workspace):
    workspace.import_posts(write("author,text\nkit,a\n72,b\n"))
    (report,) = workspace.import_edges(write(gexf((71, "kit"), (72, "lee"))))
    assert "2 of the posts' 2" in str(report)


def test_graphmls_defaults(write):
    file = write(
        """<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
        <key id="a" for="edge" attr.name="relation"><default>likes</default></key>
        <key id="b" for="node" attr.name="weight"><default>9</default></key>
        <graph edgedefault="directed"><edge source="a" target="b"/>
        <edge source="b" target="c"><data key="a">quotes</data></edge></graph></graphml>"""
    )
    assert edges(file) == ["a b likes 1.0", "b c quotes 1.0"]


@pytest.mark.parametrize(
    "content", ["*Vertices 2\n1 a\n2 b\n*Arcs\n1 2\n", "digraph g {\n1 -> 2\n2 -> 1\n}\n"]
)
def test_other_graph_formats_are_refused_by_name(write, content):
    with pytest.raises(InputError, match="graph is not read"):
        read_edges(write(content))


def test_a_weight_that_may_be_thousands_is_settled_by_the_others(write):
    def weights(separator, *written):
        rows = [("source", "target", "weight"), *(("a", "b", f'"{weight}"') for weight in written)]
        return read_edges(write("\n".join(map(separator.join, rows))))["weight"].tolist()

    assert weights(",", "1.200", "1,300") == [1.2, 1300]
    assert weights(";", "1.200", "0.5") == [1.2, 0.5]
    assert weights("\t", "1,200", "1.300,5") == [1.2, 1300.5]
    with pytest.raises(InputError, match="above a thousand"):
        weights(";", "1.200", "3")
