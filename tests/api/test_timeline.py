import base64
import re

import numpy as np
import pandas as pd
import pytest

from stance_core.errors import InputError, NotReadyError
from stance_core.locations import DATA
from stance_core.opinion.randomness import ELSEWHERE
from stance_core.opinion.sample import SEEN
from stance_core.opinion.series import COLUMNS, SHARES
from tests.support.opinions import labelled, sampled, simulate, store
from tests.support.studies import demo, written

NETS = np.array([0.3] * 7 + [np.nan] * 2 + [-0.3] * 7)


@pytest.fixture
def study(workspace):
    table = sampled(simulate(NETS, per_day=60), 200)
    store(workspace, table, region=np.where(table["key"] % 3, "north", "<b>south</b>"))
    return workspace


def test_the_command_writes_the_promised_columns_with_empty_gaps(study, stance, tmp_path):
    result = stance("timeline", "--target", "curfew", "--out", tmp_path / "out.csv")
    lines = (tmp_path / "out.csv").read_text().splitlines()
    assert lines[0].startswith("date,posts,favor,against,none,score,net,net_low,net_high,favor_share,")
    assert lines[8] == "2020-03-09" + "," * 17
    table = pd.read_csv(tmp_path / "out.csv").dropna()
    assert len(table) == 14
    assert table.eval("posts == 60 == favor + against + none and score == favor - against").all()
    assert table.eval("net_low < net < net_high").all()
    assert "200 random labels" in result.stderr


def test_days_are_cut_in_the_time_zone_across_a_change_of_clocks(workspace):
    times = ["2020-03-08T04:59Z", "2020-03-08T05:00Z", "2020-03-09T03:59Z", "2020-03-09T04:00Z", None]
    posts = pd.DataFrame({"created_at": times, "text": list("abcde"), "stance": "favor"})
    workspace.import_posts(posts, target="curfew")
    assert workspace.timeline("curfew")["posts"].tolist() == [2, 2]
    workspace.set_time_zone("America/New_York")
    assert workspace.timeline("curfew")["posts"].tolist() == [1, 2, 1]
    assert workspace.posts_on("curfew", "2020-03-08")["text"].tolist() == ["b", "c"]
    assert workspace.timeline_basis("curfew").cautions == ["1 post has no date."]


def test_labels_from_another_collection_give_no_interval_and_can_be_filtered_out(workspace):
    summer = simulate(np.r_[[np.nan] * 100, np.zeros(5)], per_day=40)
    store(workspace, labelled(summer, summer.index), name="train.csv")
    store(workspace, simulate(np.zeros(5), per_day=30), name="city.csv")
    basis = workspace.timeline_basis("curfew")
    assert (basis.set_aside, basis.labels_needed) == ({ELSEWHERE: 200}, 50)
    city = workspace.timeline("curfew", files="city.csv")
    assert city["posts"].tolist() == [30] * 5
    assert city["net_low"].isna().all()
    by_file = workspace.timeline("curfew", split="file").groupby("series")["posts"].sum()
    assert by_file.to_dict() == {"city.csv": 150, "train.csv": 200}


def test_predictions_that_saw_their_labels_give_no_interval(study):
    with study.services.store.write() as db:
        db.execute("""UPDATE models SET card = json_merge_patch(card, '{"cross_validates": false}')""")
    assert study.timeline_basis("curfew").set_aside == {SEEN: 200}


def test_splits_and_targets_become_series(study):
    store(study, simulate(NETS, per_day=5), target="masks", name="masks.csv")
    assert study.services.opinions.timeline_splits() == ["file", "region"]
    assert tuple(study.timeline("curfew")) == (*COLUMNS, *SHARES)
    both = study.timeline(["curfew", "masks"], split="region").groupby("series")["posts"].sum()
    assert both.to_dict() == {"curfew: north": 560, "curfew: <b>south</b>": 280, "masks: Not given": 70}
    assert set(study.timeline("curfew", split="region", groups="north")["series"]) == {"north", "All others"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"split": "age"}, "Choose from: file, region"),
        ({"files": "nope.csv"}, "Found: posts.csv"),
        ({"split": "region", "groups": "west"}, "The largest: north"),
        ({"smooth": 4}, "odd number"),
        ({"start": "soon"}, "such as 2020-03-22"),
        ({"start": "2020-04-01", "end": "2020-03-01"}, "after the end"),
    ],
)
def test_a_wrong_option_says_what_would_do(study, options, message):
    with pytest.raises(InputError, match=message):
        study.timeline("curfew", **options)


def test_with_nothing_scored_the_message_says_what_to_do(workspace):
    workspace.import_posts(written(count=20).drop(columns="stance"), target="lockdown")
    with pytest.raises(NotReadyError, match="stance train"):
        workspace.timeline("lockdown")


def test_with_no_dated_post_or_none_in_the_dates_nothing_is_claimed(study):
    study.import_posts(pd.DataFrame({"text": ["no date"], "stance": ["favor"]}), target="masks")
    assert (study.timeline_basis("masks").posts, study.timeline_basis("masks").undated) == (0, 1)
    with pytest.raises(NotReadyError, match="no post with a date"):
        study.findings("masks")
    verbs = (study.timeline, study.change_points, study.trend, study.findings, study.post_estimates)
    assert [len(verb("curfew", start="2021-01-01")) for verb in verbs] == [0] * 5


def test_a_partial_timeline_says_so_in_the_figure(workspace):
    table = simulate(NETS, per_day=10)
    store(workspace, table.assign(predicted=table["predicted"].where(table["key"] % 2 == 0, -1)))
    assert "Partial" in workspace.timeline_chart("curfew").layout.annotations[-1].text


def test_a_timeline_of_labels_alone_says_so_in_its_table_and_its_file(workspace):
    posts = pd.DataFrame({"created_at": "2020-03-01", "text": list("abcd"), "stance": ["favor", "", "", ""]})
    workspace.import_posts(posts, target="curfew")
    assert workspace.timeline("curfew")[["posts", "scored_share"]].to_numpy().tolist() == [[1, 0.25]]
    assert (
        workspace.services.reports.timeline_csv("curfew").splitlines()[0].endswith(b"none_high,scored_share")
    )


def test_a_day_shows_its_most_repeated_posts_and_its_words(workspace):
    usual = [f"an ordinary day number {n} word{'x' * n}" for n in range(40)]
    special = [f"#curfew tonight word{'y' * n}" for n in range(12)]
    texts = [*usual, *special, *[f"RT @fan{n}: {special[5]}" for n in range(3)]]
    dates = ["2020-03-01"] * 40 + ["2020-03-02"] * 15
    workspace.import_posts(
        pd.DataFrame({"created_at": dates, "text": texts, "stance": "favor"}), target="curfew"
    )
    posts = workspace.posts_on("curfew", "2020-03-02", limit=3)
    assert posts[["text", "posts", "stance_posts"]].iloc[0].tolist() == [special[5], 4, 15]
    assert len(posts) == 3
    assert set(workspace.words_on("curfew", "2020-03-02")["word"]) == {"#curfew", "tonight"}


def test_edited_events_are_kept_apart_from_their_import(workspace):
    (report,) = workspace.import_events(DATA / "events.csv")
    events = workspace.events()
    events.loc[1, "title"] = "Renamed"
    added = pd.DataFrame({"date": ["2020-01-05", None], "title": [" New ", None]})
    workspace.set_events(pd.concat([events.drop(2), added]))
    assert len(workspace.events()) == 23
    with pytest.raises(InputError, match='"Undated" lacks one'):
        workspace.set_events(pd.DataFrame({"date": [None], "title": ["Undated"]}))
    workspace.remove_import(report.id)
    assert workspace.events()[["title", "kind"]].to_numpy().tolist() == [
        ["New", "other"],
        ["Renamed", "restriction"],
    ]
    workspace.set_events(pd.DataFrame())
    assert workspace.events().empty


def test_the_report_names_no_author_even_when_split_by_handle(workspace):
    table = simulate(NETS, per_day=10).assign(author=lambda t: t["key"] % 3)
    store(workspace, table, nickname="nick" + table["author"].astype("str"), praises="person1")
    for split in ("nickname", "praises"):
        page = workspace.services.reports.report_html("curfew", split=split)
        data = base64.b64decode(re.search(r"text/csv;base64,([^\"]+)", page)[1]).decode()
        assert "anon-" in data
        assert not re.search(r"(person|nick)\d", page + data)


def test_the_report_draws_offline_and_keeps_text_as_text(study, browser, stance, tmp_path):
    study.set_events(pd.DataFrame({"date": ["2020-03-11"], "title": ["<img src=x> & $1$"]}))
    stance("report", "--target", "curfew", "--split", "region", "--out", tmp_path / "report.html")
    with browser.new_context(offline=True) as context:
        page, requests = context.new_page(), []
        page.on("request", lambda request: requests.append(request.url))
        page.goto((tmp_path / "report.html").as_uri())
        page.locator(".js-plotly-plot .legend").first.wait_for()
        assert requests == [(tmp_path / "report.html").as_uri()]
        assert page.locator("img").count() == 0
        assert "<b>south</b>" in page.locator(".js-plotly-plot").nth(1).text_content()
        assert "<img src=x> & $1$" in page.locator("table").first.text_content()
        assert "Bayesian multinomial regression" in page.inner_text("body")
        assert "synthetic" not in page.inner_text("body").lower()
        with page.expect_download() as download:
            page.get_by_role("button", name="PNG").first.click()
        assert download.value.path().read_bytes().startswith(b"\x89PNG")


def test_watching_scores_only_new_posts_and_survives_a_bad_file(workspace, tmp_path):
    posts, folder = written(count=90), tmp_path / "inbox"
    folder.mkdir()
    workspace.import_posts(posts[:60], target="lockdown")
    workspace.services.predictions.train_and_predict("lockdown", recipe="lexical")
    lines = workspace.watch(folder, every=0.01, target="lockdown")

    (folder / "bad.csv").write_text("a,b\n1,2\n")
    assert next(lines).startswith("Not imported. bad.csv")
    posts[50:70].drop(columns="stance").to_csv(folder / "new.csv", index=False)
    posts[70:].drop(columns="stance").to_csv(folder / "later.csv.part", index=False)
    assert "10 new posts" in next(lines)
    assert next(lines) == 'Scored 10 new posts of "lockdown".'
    posts[50:75].drop(columns="stance").to_csv(folder / "new.csv", index=False)
    assert [next(lines), next(lines)][1] == 'Scored 5 new posts of "lockdown".'
    assert workspace.timeline("lockdown")["posts"].sum() == 75

    (folder / "bad.csv").unlink()
    workspace.remove_import(workspace.imports()["id"].max())
    assert not [
        line for line in workspace.watch(folder, 0.01, once=True, target="lockdown") if "new.csv" in line
    ]


def test_watching_once_from_the_command_line(stance, workspace, tmp_path):
    (tmp_path / "inbox").mkdir()
    written(count=20).to_csv(tmp_path / "inbox" / "a.csv", index=False)
    stance("watch", tmp_path / "inbox", "--target", "lockdown", "--once", "--every", 0.05)
    assert workspace.counts("lockdown")["posts"] == 20


def test_event_tables_say_when_scoring_is_partial(workspace):
    table = simulate(NETS, per_day=60)
    store(workspace, table.assign(predicted=table["predicted"].mask(table.index % 4 == 0, -1)))
    workspace.set_events(pd.DataFrame({"date": ["2020-03-10"], "title": ["Curfew"]}))
    assert workspace.event_effects("curfew")["scored_share"].tolist() == [0.75]
    assert b"scored_share" in workspace.services.reports.effects_csv("curfew", changes=True)


def test_the_finding_is_said_in_words_and_far_events_leave_the_chart_to_the_posts(study, stance):
    study.set_events(pd.DataFrame({"date": ["2020-03-10", "2020-06-01"], "title": ["Curfew", "Summer"]}))
    said = stance("events", "--target", "curfew").stderr
    assert "Of the 1 event that can be compared, net opinion is lower after event 1." in said
    layout = study.timeline_chart("curfew").layout
    assert layout.xaxis.range[1] < pd.Timestamp("2020-03-20")
    assert any("Not drawn: 1 event" in note.text for note in layout.annotations)


def test_random_labels_keep_their_interval_though_the_whole_model_is_surer(workspace):
    workspace.import_posts(demo().posts.drop(columns="retweet_of"))
    workspace.import_edges(demo().edges)
    workspace.services.predictions.train_and_predict("lockdown", sources="masks", recipe="lexical")
    assert workspace.timeline_basis("lockdown").method == "calibrated"
