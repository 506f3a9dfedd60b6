from tests.support.tables import stored, table


def test_ids_handles_and_letter_case_name_one_account_until_the_file_that_joins_them_goes(workspace):
    workspace.import_posts(table("author text", "Kit|one", "LEE|hello @KIT"), target="t")
    workspace.import_edges(table("source target", "kit|lee", "11|Lee"))
    (joining,) = workspace.import_posts(table("user_id username text", "11|kit|two"), target="t")
    assert stored(workspace, "SELECT author FROM posts") == [["11"], ["11"], ["LEE"]]
    assert stored(workspace, "FROM edges") == [["11", "LEE", "follows", 2], ["LEE", "11", "mentions", 1]]
    assert {workspace.account(name).account for name in ("@KIT", "11")} == {"11"}

    workspace.remove_import(joining.id)
    assert stored(workspace, "SELECT author FROM posts") == [["Kit"], ["LEE"]]
    assert stored(workspace, "SELECT source FROM edges") == [["11"], ["Kit"], ["LEE"]]


def test_two_ids_that_have_had_one_handle_stay_apart(workspace):
    workspace.import_posts(table("user_id username text", "11|kit|one", "12|Kit|two"))
    assert workspace.contents()["authors"] == 2


def test_an_authors_file_joins_ids_to_handles(workspace):
    workspace.import_posts(table("author text", "kit|one"))
    workspace.import_edges(table("source target", "11|12"))
    workspace.import_authors(table("twitter_id twitter_name party", "11|Kit|Green", "12|Lee|Blue"))
    assert workspace.coverage()["share"].tolist() == [1.0]
    assert workspace.account("kit").ties["account"].tolist() == ["Lee"]
