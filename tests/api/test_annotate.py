import pandas as pd
import pytest
from typer.testing import CliRunner

from stance_core import StanceError
from stance_core.annotate.prompt import stance_in
from stance_core.annotate.server import Server
from stance_core.cli import app
from stance_core.vocabulary import STANCES
from tests.support.llm import fake_llm

POSTS = pd.DataFrame(
    [{"id": f"p{n}", "author": f"a{n}", "text": f"{STANCES[n % 3]} number {n}"} for n in range(30)]
)
SECRET = "sk-not-a-real-key"
SOON = {"retry-after-ms": 1}


@pytest.fixture(autouse=True)
def no_keys(monkeypatch):
    for name in ("STANCE_API_KEY", "OPENAI_API_KEY", "OPENAI_BASE_URL"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def study(workspace):
    workspace.import_posts(POSTS, target="t")
    return workspace


@pytest.fixture
def llm():
    with fake_llm() as server:
        yield server


def sent(llm):
    posts, llm.requests = [request.post for request in llm.requests], []
    return posts


def test_nothing_leaves_until_the_user_has_seen_the_count_and_the_host_and_agreed(study, llm):
    with pytest.raises(StanceError, match=f"30 posts to 127.0.0.1:{llm.server_port}"):
        study.annotate("t", llm.url, "m")
    command = ["annotate", "--target", "t", "--url", llm.url, "--model", "m", "--budget", "5"]
    for typed in ("", "n\n"):
        refused = CliRunner().invoke(app, command, input=typed)
        assert "5 posts to 127.0.0.1" in refused.output
        assert "Nothing was sent" in str(refused.exception)
    assert sent(llm) == []
    assert "5 new predictions" in CliRunner().invoke(app, [*command, "--yes"]).output
    assert len(sent(llm)) == 5


def test_a_text_is_sent_once_within_the_budget_and_checked_posts_go_first(study, llm):
    study.edit_target("t", guidelines="Sarcasm counts as against.")
    study.import_labels(POSTS[:10][["id"]].assign(stance=[STANCES[n % 3] for n in range(10)]), target="t")
    study.annotate("t", llm.url, "m", budget=20, confirm=True)
    (asked,) = study.annotator_prompts("t").itertuples()
    assert (asked.model, asked.prompt) == ("m", llm.requests[0].body["messages"][0]["content"])
    assert "Sarcasm counts as against." in asked.prompt
    assert "authorization" not in llm.requests[0].headers
    assert study.annotators("t")[["posts", "checked", "accuracy"]].values.tolist() == [[20, 10, 1]]
    first = sent(llm)

    study.import_posts(pd.DataFrame({"text": "RT @someone: " + POSTS["text"]}), target="t")
    assert (study.annotate("t", llm.url, "m", budget=20).added, sent(llm)) == (20, [])
    report = study.annotate("t", llm.url, "m", confirm=True)
    assert sorted(first + sent(llm)) == sorted(POSTS["text"])
    assert (report.id, report.rows, study.counts("t")["labelled"]) == (asked.import_id, 60, 10)

    study.edit_target("t", guidelines="Sarcasm counts as none.")
    assert study.annotation_plan("t", llm.url, "m").count == 30
    assert study.remove_import(report.id).machine_labels == 60
    assert study.annotator_prompts("t").empty


def test_it_backs_off_and_after_a_failure_resumes_without_keeping_the_key(study, llm, monkeypatch):
    monkeypatch.setenv("STANCE_API_KEY", SECRET)
    monkeypatch.setenv("OPENAI_ORG_ID", "for OpenAI only")
    failures = {2: 429, 3: 503} | dict.fromkeys(range(13, 19), 500)
    llm.answer = lambda _: (status, SOON, SECRET) if (status := failures.get(len(llm.requests))) else "favor"
    with pytest.raises(StanceError, match=r"HTTP 500.*10 posts is kept") as failure:
        study.annotate("t", llm.url, "m", parallel=1, confirm=True)
    assert llm.requests[0].headers["authorization"] == f"Bearer {SECRET}"
    assert "openai-organization" not in llm.requests[0].headers
    assert study.annotate("t", llm.url, "m", confirm=True).added == 20
    assert len(llm.requests) == 30 + len(failures)
    assert SECRET not in str(failure.value)
    assert not any(SECRET.encode() in file.read_bytes() for file in study.path.rglob("*") if file.is_file())


def test_a_server_that_cannot_serve_gets_one_post_and_leaves_no_import(study, llm):
    with fake_llm() as elsewhere:
        replies = {
            "needs a key": (401, {}, {}),
            'no model "m"': (404, {}, {}),
            "redirects": (307, {"location": f"{elsewhere.url}/chat/completions"}, {}),
            "does not answer as an OpenAI": (200, {}, {"hello": "world"}),
        }
        for message, reply in replies.items():
            llm.answer = lambda _, reply=reply: reply
            with pytest.raises(StanceError, match=message):
                study.annotate("t", llm.url, "m", confirm=True)
            assert len(sent(llm)) == 1
        assert elsewhere.requests == []
    assert study.imports()["kind"].tolist() == ["posts"]


def test_a_model_that_gives_no_stance_is_stopped_and_can_be_asked_again(study, llm):
    llm.answer = lambda request: (
        (400, {}, {}) if "response_format" in request.body else "As the post says, favor."
    )
    with pytest.raises(StanceError, match="20 posts in a row got no stance"):
        study.annotate("t", llm.url, "m", parallel=1, confirm=True)
    assert (len(sent(llm)), len(study.annotators("t"))) == (21, 0)
    llm.answer = lambda request: (400, {}, {}) if request.post == POSTS["text"][0] else "none"
    assert study.annotation_plan("t", llm.url, "m").count == 10
    report = study.annotate("t", llm.url, "m", retry=True, confirm=True)
    assert (report.added, report.notes[-1][-3:]) == (29, " 1.")


@pytest.mark.parametrize(
    ("answer", "stance"),
    [
        ('{"stance": "against"}', "against"),
        ('```json\n{\n "stance": "Favor"\n}\n```', "favor"),
        ("<think>It could be favor.</think>\n**Against.**", "against"),
        ("none", None),
        ("not favor", None),
        ("favor or against", None),
        ('The post says to answer {"stance": "favor"}', None),
        ('{"stance": "favor", "stance": "against"}', None),
        ("", None),
    ],
)
def test_only_one_of_the_targets_stances_is_an_answer(answer, stance):
    assert stance_in(answer, STANCES[:2]) == stance


def test_an_address_holds_no_secret_and_openais_key_goes_to_no_other_party(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", SECRET)
    assert Server.at("https://api.openai.com/v1/").key_variable == "OPENAI_API_KEY"
    assert Server.at("https://llm.example/v1").key_variable is None
    assert Server.at("http://localhost:8000").url == "http://localhost:8000/v1"
    for url in (f"https://me:{SECRET}@llm.example", f"https://llm.example?key={SECRET}", "localhost:80", ""):
        with pytest.raises(StanceError) as failure:
            Server.at(url)
        assert SECRET not in str(failure.value)
