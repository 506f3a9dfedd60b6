from functools import partial

import pandas as pd
import pytest

from stance_core.errors import InputError
from stance_core.store import timeline


def posts(*rows, columns="id text"):
    return pd.DataFrame([row.split("|") for row in rows], columns=columns.split())


def stored(workspace, columns="id, text"):
    table = workspace.services.store.query(f"SELECT {columns} FROM posts ORDER BY ALL")
    return ["|".join(map(str, row)) for row in table.itertuples(index=False)]


def labels(workspace):
    table = workspace.services.store.query(
        """SELECT text, name, stance FROM agreed_labels JOIN posts ON posts.id = post_id
           JOIN targets ON targets.id = target_id ORDER BY ALL"""
    )
    return ["|".join(row) for row in table.itertuples(index=False)]


def test_the_same_file_twice_adds_nothing(workspace):
    file = posts("kit|RT @lee: a|favor", "kit|b|", columns="author text stance")
    workspace.import_posts(file, target="masks")
    before = workspace.contents()
    (again,) = workspace.import_posts(file, target="masks")
    assert (again.added, len(workspace.imports()), workspace.contents()) == (0, 1, before)


def test_a_file_brings_back_the_labels_of_a_removed_target(workspace):
    file = posts("a|masks|favor", columns="text target stance")
    workspace.import_posts(file)
    workspace.remove_target("masks")
    workspace.import_posts(file)
    assert (len(stored(workspace)), labels(workspace)) == (1, ["a|masks|favor"])


def test_several_files_go_in_together_or_not_at_all(workspace):
    labelled_with_no_target = posts("b|favor", columns="text stance")
    with pytest.raises(InputError, match="--target"):
        workspace.import_posts(posts("a|masks", columns="text target"), labelled_with_no_target)
    assert (stored(workspace), workspace.targets(), len(workspace.imports())) == ([], [], 0)


def test_different_posts_that_share_an_id_are_all_kept_with_their_own_labels(workspace):
    columns = "id text stance"
    first, second = (
        posts("1|a|favor", "1|b|against", columns=columns),
        posts("1|c|none", "1|b|against", columns=columns),
    )
    reports = workspace.import_posts(first, second, target="masks")
    assert [report.added for report in reports] == [2, 1]
    assert labels(workspace) == ["a|masks|favor", "b|masks|against", "c|masks|none"]
    assert len(set(stored(workspace, "id"))) == 3
    assert workspace.import_posts(posts("1|c", "1|a"))[0].added == 0


def test_the_same_words_by_two_authors_under_one_short_id_are_two_posts(workspace):
    workspace.import_posts(
        *(posts(f"1|{author}|I agree", columns="id author text") for author in ("kit", "lee"))
    )
    assert stored(workspace, "author") == ["kit", "lee"]


def test_ids_rounded_by_a_spreadsheet_merge_neither_posts_nor_authors(workspace):
    (report,) = workspace.import_posts(posts(*["1.29E+18|1.1E+18|RT @a: b"] * 2, columns="id author text"))
    assert (report.added, workspace.contents()["authors"]) == (2, 0)
    assert "spreadsheet" in str(report)
    with pytest.raises(InputError, match="spreadsheet"):
        workspace.import_edges(posts("1.1E+18|2", columns="source target"))


def test_one_post_under_several_targets_keeps_each_label(workspace):
    workspace.import_posts(posts("a|masks|favor", "a|schools|against", columns="text target stance"))
    assert (len(stored(workspace)), labels(workspace)) == (1, ["a|masks|favor", "a|schools|against"])


def test_a_later_file_fills_in_a_missing_author(workspace):
    workspace.import_posts(posts("1|R&amp;D"), posts("1|kit|R&D ", columns="id author text"))
    assert stored(workspace, "author, text") == ["kit|R&D"]


def test_labels_that_disagree_are_reported(workspace):
    (report,) = workspace.import_posts(
        posts("1|a|favor", "1|a|against", columns="id text stance"), target="masks"
    )
    assert "disagree" in str(report)
    assert labels(workspace) == []


@pytest.mark.parametrize(("rows", "two_classes"), [(49, False), (50, True)])
def test_fifty_labels_with_no_none_make_two_classes_until_one_comes(workspace, rows, two_classes):
    file = posts(*(f"post {n}|{('favor', 'against')[n % 2]}" for n in range(rows)), columns="text stance")
    workspace.import_posts(file, target="masks")
    assert workspace.target("masks").two_classes is two_classes
    workspace.import_posts(posts("weather|none", columns="text stance"), target="masks")
    assert not workspace.target("masks").two_classes


def test_skipped_rows_keep_their_numbers_and_reasons(workspace, tmp_path):
    (tmp_path / "a.csv").write_text("id,text\n1,a\n\n2,\n3,yes, please\n")
    (report,) = workspace.import_posts(tmp_path / "a.csv")
    skipped = workspace.skipped_rows(report.id)
    assert skipped[["row", "content"]].to_numpy().tolist() == [[4, "2 | "], [5, "3 | yes |  please"]]
    assert (report.rows, report.kept, skipped["reason"][0]) == (3, 1, "no text")


def test_coverage_and_edges_keyed_another_way(workspace):
    workspace.import_posts(posts("kit|a", "lee|b", "mo|c", "ned|d", columns="author text"))
    workspace.import_edges(posts("kit|x", "kit|x", "y|lee", columns="source target"))
    (report,) = workspace.import_edges(posts("1|2", columns="source target"), relation="likes")
    assert "0 of the posts' 4 authors (0%). Posts and edges must name accounts in the same way" in str(report)
    assert workspace.coverage().to_numpy().tolist() == [["follows", 2, 2, 0.5], ["likes", 1, 0, 0.0]]


def test_events_are_unique_by_day_and_title_and_keep_their_written_day(workspace):
    workspace.import_events(
        posts("22 March 2020|Pause", "2020-03-22|Pause", "soon|Parks", columns="Date Event")
    )
    workspace.import_events(
        posts("2020-03-22T23:00:00-04:00|Pause", "2020-03-23|Pause", columns="date title")
    )
    assert workspace.services.store.query("SELECT day(date) AS day FROM events ORDER BY 1")[
        "day"
    ].tolist() == [22, 23]


def test_labels_find_their_posts_and_an_ambiguous_id_is_not_guessed(workspace):
    workspace.import_posts(posts("1|a", "1|b", "2|c"))
    (report,) = workspace.import_labels(posts("1|pro", "2|con", "9|pro", columns="id stance"), target="masks")
    assert report.skipped == {"no post has this id": 1, "several posts have this id: add a text column": 1}
    workspace.import_labels(posts("1|b|none", columns="id text stance"), target="masks")
    assert labels(workspace) == ["b|masks|none", "c|masks|against"]
    assert workspace.services.targets.target_table()["posts"].tolist() == [2]


def test_authors_attributes_reach_earlier_and_later_posts_until_they_are_removed(workspace):
    workspace.import_posts(posts("11|a|Queens", columns="author text borough"))
    (report,) = workspace.import_authors(
        posts("11|Kit|Green", "12|Lee|Blue", columns="twitter_id twitter_name party")
    )
    workspace.import_posts(posts("lee|b", columns="author text"))
    by_party = partial(workspace.services.store.fetch, timeline.by_column, "author's party")
    assert sorted(by_party()["value"]) == ["Blue", "Green"]
    workspace.remove_import(report.id)
    assert by_party().empty
    assert stored(workspace, "text, coalesce(extra->>'borough', '')") == ["a|Queens", "b|"]


def test_targets_choose_their_posts(workspace):
    spanish = (
        "El confinamiento (lockdown) es una medida necesaria para proteger a todos los vecinos de la ciudad"
    )
    workspace.import_posts(
        posts("1|End the LOCKDOWNS in NYC", "2|lockdown again", "3|nice weather", f"4|{spanish}")
    )
    workspace.add_target("everything")
    workspace.add_target("lockdown", keywords=["lockdown*, stay home"])
    workspace.add_target("local", keywords=[["lockdown*"], ["nyc"]])
    workspace.add_target("english", languages="en")
    workspace.import_posts(posts(f"5|{spanish} de Madrid"))
    assert workspace.services.targets.target_table()["posts"].tolist() == [5, 4, 1, 3]
    assert workspace.services.targets.keyword_matches(["lockdown*", "nyc"]) == (
        1,
        ["End the LOCKDOWNS in NYC"],
    )

    assert workspace.edit_target("local", name="city", keywords=["weather"]).name == "city"
    workspace.remove_target("lockdown")
    assert workspace.services.targets.target_table()["name"].tolist() == ["everything", "city", "english"]
    with pytest.raises(InputError, match="already a target"):
        workspace.edit_target("city", name="English")


@pytest.mark.parametrize(
    ("content", "kind"),
    [
        ("id,author,text,target,stance\n1,a,b,c,favor\n", "posts"),
        ("date,text\n2020-04-01,b\n", "posts"),
        ("id,when,msg\n1,2,hello\n", "posts"),
        ("id,target,stance\n1,c,favor\n", "labels"),
        ("source,target,relation,weight\na,b,likes,1\n", "edges"),
        ("1 2\n2 3\n", "edges"),
        ("user,date,msg,id,label\nkit,2020-04-01,hello,1,0\n", "posts"),
        ("twitter_id,twitter_name,party\n1,kit,Green\n", "authors"),
        ("date,title,kind\n2020-04-01,Pause,other\n", "events"),
    ],
)
def test_a_preview_tells_what_a_file_holds_and_stores_nothing(workspace, tmp_path, content, kind):
    (tmp_path / "file").write_text(content)
    assert workspace.services.imports.preview(tmp_path / "file").kind == kind
    assert workspace.imports().empty
