import csv
import hashlib
import io
import zipfile

import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stance_core import Workspace
from stance_core.errors import InputError, WorkspaceError
from stance_core.ingest import read_posts
from stance_core.locations import new_workspace
from stance_core.store import uploads
from stance_core.store.connection import set_setting
from tests.support.tables import on_disk

AWKWARD = [
    "=1+1",
    "@kit hi",
    "'=x",
    "-",
    "+1",
    " pad ",
    "a\rb\r\nc\n",
    '"q", ;\t',
    "<r>&x</r>",
    "_x000D_ \\n 😷",
]
FORMATS = ["csv", "jsonl", "parquet", "xlsx"]
STUDY = pd.DataFrame(
    {
        "id": [str(1245141398623596545 + n) for n in range(10)],
        "author": ["NA", "null", "=kit", None, "007"] * 2,
        "created_at": ["2020-04-01T00:00:00Z"] * 8 + ["2020-04-02T10:11:12.5Z", None],
        "text": AWKWARD,
        "target": ["masks"] * 8 + ["=schools", None],
        "stance": ["favor", "against", "none"] * 3 + [None],
    }
)


def rows(workspace):
    return workspace.services.store.query(
        """SELECT p.id, author, created_at, text, name, stance FROM posts p
           LEFT JOIN agreed_labels ON post_id = p.id LEFT JOIN targets t ON t.id = target_id ORDER BY ALL"""
    )


def labelled(author, target, count=12):
    words = {"favor": "great good love", "against": "awful bad hate"}
    stances = list(words) * (count // 2)
    texts = [f"{words[stance]} {target} {author} {n}" for n, stance in enumerate(stances)]
    return pd.DataFrame(
        {"author": [f"{author}{n}" for n in range(count)], "text": texts, "target": target, "stance": stances}
    )


@pytest.mark.parametrize("ending", FORMATS)
def test_export_then_import_gives_the_same_study(workspace, tmp_path, ending):
    workspace.import_posts(STUDY)
    assert workspace.export_posts(tmp_path / f"out.{ending}", real_authors=True) == 10
    other = Workspace(tmp_path / "other")
    other.import_posts(tmp_path / f"out.{ending}")
    pd.testing.assert_frame_equal(rows(other), rows(workspace))
    assert rows(other)["text"].tolist() == AWKWARD


@settings(max_examples=6, suppress_health_check=list(HealthCheck))
@given(
    texts=st.lists(
        st.text(st.sampled_from("'=@- \t\r\n\",;aé\\\x85") | st.characters(codec="utf-8")).filter(str.strip),
        min_size=1,
    )
)
def test_any_text_survives_export(tmp_path_factory, texts):
    folder = tmp_path_factory.mktemp("export")
    workspace = Workspace(folder)
    workspace.import_posts(pd.DataFrame({"text": texts}))
    for ending in ("csv", "jsonl"):
        workspace.export_posts(folder / f"out.{ending}", real_authors=True)
        assert read_posts(folder / f"out.{ending}")["text"].tolist() == texts


def test_exports_have_the_promised_columns_pseudonyms_and_no_formula(workspace, tmp_path):
    workspace.import_posts(STUDY)
    workspace.export_posts(tmp_path / "out.csv", "masks")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *lines = csv.reader(file)
    assert (
        " ".join(header[:10]) == "id author created_at text target stance predicted p_favor p_against p_none"
    )
    assert not any(cell.startswith(tuple("=+-@")) for line in lines for cell in line)
    authors = [line[1] for line in lines]
    assert (len(lines), authors[3], authors[0]) == (8, "", authors[5])
    assert len(set(authors) - set(STUDY["author"])) == 5
    assert workspace.import_posts(tmp_path / "out.csv")[0].added == 0

    workspace.export_posts(tmp_path / "out.xlsx")
    assert b"<f>" not in zipfile.ZipFile(tmp_path / "out.xlsx").read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize("ending", FORMATS)
def test_labels_travel_with_their_coders_and_origins(workspace, tmp_path, ending):
    other = Workspace(tmp_path / "other")
    for each in (workspace, other):
        each.import_posts(pd.DataFrame({"id": "1", "text": ["a", "=b"]}), target="masks")
    for post in rows(workspace)["id"]:
        workspace.label("masks", post, "favor", coder="kit", origin="audit")
        workspace.label("masks", post, "none", coder="-lee", origin="review")
    workspace.export_labels(tmp_path / f"labels.{ending}")
    other.import_labels(tmp_path / f"labels.{ending}")
    query = "SELECT post_id, stance, coder, origin, labelled_at FROM labels ORDER BY ALL"
    pd.testing.assert_frame_equal(other.services.store.query(query), workspace.services.store.query(query))
    assert workspace.import_labels(tmp_path / f"labels.{ending}")[0].added == 0


def test_a_post_in_two_imports_survives_the_removal_of_one(workspace):
    first, second = workspace.import_posts(STUDY[:4], STUDY[2:6])
    workspace.remove_import(first.id)
    assert rows(workspace)["text"].tolist() == AWKWARD[2:6]
    assert rows(workspace)["stance"].notna().all()
    workspace.remove_import(second.id)
    assert not any(workspace.contents().values())
    assert [target.name for target in workspace.targets()] == ["masks"]
    assert workspace.import_posts(STUDY[:4])[0].id > second.id


def test_removing_an_import_erases_its_text_and_the_models_that_learned_from_it(workspace):
    secret = hashlib.sha256(b"only here").hexdigest()[:20]
    source, _, _ = workspace.import_posts(
        labelled(secret, "masks"), labelled("a", "schools"), labelled("b", "parks")
    )
    workspace.train("schools", sources=["masks"], recipe="lexical")
    workspace.train("parks", sources=[], recipe="lexical")
    workspace.predict("schools")
    uploads.keep(workspace.path, "batch", [("a.csv", io.BytesIO(secret.encode()))])
    assert on_disk(workspace, secret)

    assert workspace.remove_import(source.id).models == ["schools"]
    assert on_disk(workspace, secret) == []
    assert len(list((workspace.path / "models").iterdir())) == 1
    assert workspace.services.store.query(
        "SELECT 1 FROM predictions JOIN targets ON id = target_id WHERE name = 'schools'"
    ).empty


@pytest.mark.parametrize("handles", ["username", "Screen Name", "user.screen_name"])
def test_removing_an_author_takes_their_retweeted_words_and_their_edges(workspace, handles):
    table = pd.DataFrame(
        [
            ["11", "Kit", "my own qzxv words"],
            ["12", "lee", "RT @kit: my own qzxv"],
            ["12", "lee", "hello"],
            ["11", "Kit", ""],
        ],
        columns=["user_id", handles, "text"],
    )
    workspace.import_posts(table)
    workspace.import_edges(pd.DataFrame({"source": ["11", "12", "12"], "target": ["13", "11", "13"]}))
    workspace.remove_author("@kit")
    assert (rows(workspace)["text"].tolist(), workspace.contents()["edges"]) == (["hello"], 1)
    assert on_disk(workspace, "qzxv") == []
    assert workspace.skipped_rows(workspace.imports()["id"][0]).empty
    with pytest.raises(InputError, match="No author"):
        workspace.remove_author("ned")


def test_a_workspace_is_not_made_over_the_users_own_models(tmp_path):
    (tmp_path / "project" / "models" / "mine").mkdir(parents=True)
    with pytest.raises(WorkspaceError, match="Choose another folder"):
        Workspace(tmp_path / "project")


def test_a_backup_restores_with_its_model_but_never_over_data(workspace, tmp_path):
    workspace.import_posts(labelled("a", "masks"))
    workspace.train("masks", recipe="lexical")
    workspace.backup(tmp_path / "backup.zip")
    restored = Workspace.restore(tmp_path / "backup.zip", tmp_path / "it's [new]")
    restored.import_posts(pd.DataFrame({"text": ["love it"]}), target="masks")
    restored.predict("masks")
    assert len(restored.services.store.query("SELECT 1 FROM predictions")) == 13
    with pytest.raises(InputError, match="already holds"):
        Workspace.restore(tmp_path / "backup.zip", restored.path)


def test_a_backup_from_a_newer_release_or_no_backup_at_all_leaves_nothing(workspace, tmp_path):
    with workspace.services.store.write() as db:
        set_setting(db, "format", "99")
    workspace.backup(tmp_path / "newer.zip")
    with zipfile.ZipFile(tmp_path / "junk.zip", "w") as archive:
        archive.writestr("workspace.duckdb", "junk")
        archive.writestr("models/../../escaped", "junk")
    for name in ("newer.zip", "junk.zip"):
        with pytest.raises(InputError, match=name):
            Workspace.restore(tmp_path / name, tmp_path / "restored")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["junk.zip", "newer.zip", "workspace"]


def test_deleting_a_workspace_leaves_the_users_own_files(workspace):
    workspace.import_posts(STUDY)
    (workspace.path / "thesis.txt").write_text("mine")
    workspace.delete()
    assert [path.name for path in workspace.path.iterdir()] == ["thesis.txt"]


@pytest.mark.parametrize("name", ["../up", "/tmp/up", "a/../../up", "..", "C:\\up", ".hidden", "", "a\0"])
def test_no_typed_or_uploaded_name_leads_outside(workspace, name):
    with pytest.raises(InputError):
        new_workspace(name)
    (kept,) = uploads.keep(workspace.path, name, [(name, io.BytesIO(b"a"))])
    assert kept.resolve().parents[1] == workspace.path / "uploads"


def test_removing_the_import_that_made_a_target_does_not_ask_to_train_it_again(workspace):
    (report,) = workspace.import_posts(
        pd.DataFrame({"text": ["yes", "no"], "stance": ["favor", "against"]}), target="t"
    )
    workspace.train("t", recipe="lexical")
    assert workspace.remove_import(report.id).models == []
