import json

import pandas as pd
import pytest
from typer.testing import CliRunner

from stance_core import StanceError
from stance_core.cli import app

HEADER = "CountryName,CountryCode,RegionName,RegionCode,Jurisdiction,Date"
LONG = f"""{HEADER},C1M_School closing,C1M_Flag,C1V_School closing,E1_Income support,StringencyIndex_Average
Utopia,UTO,,,NAT_TOTAL,20200315,1,1,9,0,5
Utopia,UTO,Harbour,UT_HA,STATE_TOTAL,20200315,0,,9,0,11.1
Utopia,UTO,Harbour,UT_HA,STATE_TOTAL,20200316,3,1,9,1,46.3
Utopia,UTO,Harbour,UT_HA,STATE_TOTAL,20200317,2,1,9,1,44
Utopia,UTO,Harbour,UT_HA,STATE_TOTAL,20200318,,,9,1,n.a.
Utopia,UTO,Harbour,UT_HA,STATE_TOTAL,20200319,0,,9,1,44
Utopia,UTO,Georgia,UT_GA,STATE_TOTAL,20200315,0,,9,0,1
Georgia,GEO,,,NAT_TOTAL,20200315,0,,9,0,2
"""


@pytest.fixture
def tracker(tmp_path):
    (tmp_path / "oxcgrt.csv").write_text(LONG)
    return tmp_path / "oxcgrt.csv"


def test_levels_are_read_and_their_steps_become_events(workspace, tracker):
    (report,) = workspace.import_levels(tracker, "harbour", ["C1", "E1_Income support", "stringency"])
    assert report.skipped == {"the level is no number": 1}
    assert workspace.levels().groupby("indicator")["level"].agg(list).to_dict() == {
        "Income support": [0, 1, 1, 1, 1],
        "School closing": [0, 3, 2, 0],
        "Stringency index": [11.1, 46.3, 44, 44],
    }
    # A small step of an index makes no event, nor does a change across a day with no data.
    assert workspace.events().astype("str").to_numpy().tolist() == [
        ["2020-03-16", "Income support up from 0 to 1 in Harbour", "other"],
        ["2020-03-16", "School closing up from 0 to 3 in Harbour", "restriction"],
        ["2020-03-16", "Stringency index up from 11 to 46 in Harbour", "restriction"],
        ["2020-03-17", "School closing down from 3 to 2 in Harbour", "easing"],
    ]


def test_importing_again_doubles_nothing_and_a_level_goes_with_its_last_import(workspace, tracker):
    (first,) = workspace.import_levels(tracker, "Harbour")
    levels, events = workspace.levels(), workspace.events()
    assert workspace.import_levels(tracker, "UT_HA", "Stringency index")[0].added == 0
    assert workspace.imports()["kind"].tolist() == ["levels"]
    assert workspace.levels().equals(levels)
    assert workspace.events().equals(events)

    (second,) = workspace.import_levels(tracker, "Harbour", ["stringency", "C1"], events=False)
    assert second.added == 4
    workspace.remove_import(first.id)
    assert len(workspace.levels()) == 8
    assert workspace.events().empty
    workspace.remove_import(second.id)
    assert workspace.levels().empty


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ((), r"4 regions. Choose from: Georgia \(GEO, NAT_TOTAL\); Georgia \(UT_GA.*; Harbour; Utopia"),
        (("Georgia",), "ambiguous"),
        (("Atlantis",), 'no region "Atlantis"'),
        (("Harbour", "C6"), r'no indicator "C6".*C1 \(School closing\)'),
    ],
)
def test_an_open_choice_is_refused_with_the_options(workspace, tracker, choice, message):
    with pytest.raises(StanceError, match=message):
        workspace.import_levels(tracker, *choice)
    assert workspace.imports().empty


def test_other_files_and_other_verbs_say_what_they_expect(workspace, tracker):
    with pytest.raises(StanceError, match="no OxCGRT levels"):
        workspace.import_levels(pd.DataFrame({"text": ["a post"]}))
    with pytest.raises(StanceError, match="stance import levels"):
        workspace.import_events(tracker)


def test_a_time_series_file_is_imported_from_the_command_line(workspace, tmp_path):
    file = tmp_path / "OxCGRT_timeseries_StringencyIndex_v1.csv"
    file.write_text("CountryCode,CountryName,31Mar2020,01Apr2020\nUTO,Utopia,80,60\n")
    result = CliRunner().invoke(app, ["import", "levels", str(file), "--json"])
    assert json.loads(result.stdout)[0]["added"] == 2
    assert workspace.events()[["date", "kind"]].astype("str").to_numpy().tolist() == [
        ["2020-04-01", "easing"]
    ]


def test_the_published_workbook_has_new_yorks_stay_at_home_order(workspace, corpora):
    workspace.import_levels(corpora / "oxcgrt" / "OxCGRTUS_timeseries_all.xlsx", "New York", ["C6"])
    assert workspace.levels().set_index("date")["level"]["2020-03-21":"2020-03-22"].tolist() == [1, 2]
