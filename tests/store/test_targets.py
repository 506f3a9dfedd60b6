from dataclasses import replace

import pytest

from stance_core.errors import InputError
from stance_core.store import targets
from tests.support.tables import table


def chosen(workspace, texts, **fields):
    with workspace.services.store.write() as db:
        db.raw.executemany(
            "INSERT INTO posts (id, text, text_key) VALUES ($1, $1, 0)", [[text] for text in texts]
        )
        targets.update(db, replace(targets.create(db, "t"), **fields))
        targets.refresh_posts(db)
    return set(workspace.services.store.query("SELECT post_id FROM target_posts")["post_id"])


def test_every_keyword_group_must_match_as_whole_words(workspace):
    wanted = {"NYC: stay-at-home!", "#StayAtHome in new york", "Lockdowns in nyc's parks"}
    others = {"NYC is lovely", "lockdown in Rome", "NYCFC lockdown"}
    groups = (("New York", "NYC"), ("stay at home", "lockdown*"))
    assert chosen(workspace, wanted | others, keywords=groups) == wanted


def test_keywords_are_text_in_any_script(workspace):
    wanted = {"c++ (beta) is out", "it's '; DROP TABLE posts", "我支持封城措施", "Straße zu"}
    keywords = (("c++ (beta)", "'; drop table", "封城", "straße"),)
    assert chosen(workspace, wanted | {"ccc beta"}, keywords=keywords) == wanted


def test_names_ignore_case_and_hyphens_and_typos_get_a_hint(workspace):
    with workspace.services.store.write() as db:
        targets.create(db, "stay at home orders")
        with pytest.raises(InputError, match="already a target"):
            targets.create(db, "Stay-at-home Orders")
    assert workspace.target("STAY-AT-HOME orders").name == "stay at home orders"
    with pytest.raises(InputError, match='Did you mean "stay at home orders"'):
        workspace.target("stay at home order")


def test_a_failed_change_leaves_nothing(workspace):
    before = workspace.services.store.versions("targets")
    with pytest.raises(InputError), workspace.services.store.write() as db:
        targets.create(db, "masks")
        targets.create(db, " ")
    assert workspace.targets() == []
    assert workspace.services.store.versions("targets") == before


def test_quotation_marks_and_kinds_of_apostrophe_do_not_matter(workspace):
    wanted = {"Stay at home", "I don’t care", "I don't care", "dont"}
    assert chosen(workspace, wanted | {"done"}, keywords=(('"stay at home"', "don't"),)) == wanted


@pytest.mark.parametrize("imported_under", ["t", None])
def test_first_keywords_narrow_a_target_and_clearing_them_widens_it_again(workspace, imported_under):
    workspace.add_target("t")
    workspace.import_posts(table("text", "masks work", "nice day"), target=imported_under)
    sizes = []
    for changes in (
        {"keywords": "masks"},
        {"keywords": ""},
        {"keywords": "masks", "takes_imported": True, "takes_unassigned": True},
    ):
        workspace.edit_target("t", **changes)
        sizes.append(workspace.counts("t")["posts"])
    assert sizes == [1, 2, 2]
