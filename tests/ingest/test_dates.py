import pandas as pd
import pytest

from stance_core.errors import InputError
from stance_core.ingest import read_posts


def times(*written, **hints):
    posts = read_posts(pd.DataFrame({"date": written, "text": "a"}), **hints)
    return posts["created_at"].astype("str").fillna("").tolist()


@pytest.mark.parametrize(
    "written",
    [
        "2020-04-13T18:05:00Z",
        "2020-04-13T18:05:00.000Z",
        "2020-04-13 23:35:00+05:30",
        "2020-04-13 14:05:00 -0400",
        "2020-04-13 13:05:00 CDT",
        "2020-04-13 18:05:00.0",
        "2020/04/13 18:05",
        "Mon Apr 13 18:05:00 +0000 2020",
        "Mon, 13 Apr 2020 18:05:00 GMT",
        "13-Apr-2020 06:05PM",
        "April 13, 2020 at 6:05 p.m.",
        "4/13/20 6:05 PM",
        "13.04.2020 18:05",
        "13-04-2020 18.05",
        "13/04/2020 18h05",
        "2020-04-13T18.05.00Z",
        "20200413T180500Z",
        "6:05 PM · Apr 13, 2020",
        "Apr 13, 2020 · 6:05 PM UTC",
        "2020-04-13 20:05 Europe/Paris",
        "Mon Apr 13 2020 21:05:00 GMT+0300 (Turkey Standard Time)",
        "1586801100",
        "1586801100000",
        "43934.7534722222",
    ],
)
def test_spellings_of_one_moment(written):
    assert times(written) == ["2020-04-13 18:05:00"]


def test_an_order_that_no_row_settles_is_a_question():
    with pytest.raises(InputError, match=r'"03/04/2020" \(row 1\) day first or month first'):
        times("03/04/2020", "05/04/2020")
    assert times("03/04/2020", day_first=True) == ["2020-04-03 12:00:00"]
    assert times("03/04/2020", day_first=False) == ["2020-03-04 12:00:00"]


def test_a_row_far_below_settles_the_order(write):
    file = write("date,text\n" + "03/04/2020,a\n" * 500 + "25/04/2020,b\n")
    assert read_posts(file)["created_at"][0].month == 4


def test_rows_that_disagree_on_the_order_are_refused():
    with pytest.raises(InputError, match="day first, but"):
        times("25/04/2020", "04/25/2020")


def test_times_with_no_zone_follow_daylight_saving_in_the_named_one():
    read = times("2020-03-01 12:00", "2020-04-01 12:00", "2020-04-01 12:00Z", time_zone="america/new_york")
    assert read == ["2020-03-01 17:00:00", "2020-04-01 16:00:00", "2020-04-01 12:00:00"]


def test_an_abbreviation_with_several_meanings_is_not_guessed():
    with pytest.raises(InputError, match="--time-zone"):
        times("2020-04-01 12:00:00 IST")
    table = pd.DataFrame({"created_at": ["2020-04-01 12:00:00 CST"], "timezone": "+0800", "tweet": "a"})
    assert read_posts(table)["created_at"][0].hour == 4


def test_a_date_and_a_time_in_two_columns_are_joined():
    table = pd.DataFrame({"Date": ["2020-04-01"], "Time": "7:15 PM", "text": "a"})
    assert read_posts(table)["created_at"][0] == pd.Timestamp("2020-04-01 19:15")


def test_missing_parts_are_never_filled_in():
    assert times("1 April 2020", "April 2020", "1 April", "2020-02-30") == ["2020-04-01 12:00:00", "", "", ""]
    with pytest.raises(InputError, match="not a whole date"):
        times("yesterday")


def test_a_column_may_give_each_rows_zone():
    zones = ["Europe/Istanbul", "-0400", "UTC", ""]
    table = pd.DataFrame({"date": "2020-04-01 12:00", "timezone": zones, "text": "a"})
    assert read_posts(table)["created_at"].dt.hour.tolist() == [9, 16, 12, 12]
    assert set(read_posts(table, time_zone="Asia/Tokyo")["created_at"].dt.hour) == {3}


def test_a_long_series_keeps_its_early_dates():
    assert "" not in times(*(f"{year}-04-01" for year in (1950, 1951, 1980, 2020, 2021)))


def test_the_times_in_x_ids_are_offered(workspace):
    table = pd.DataFrame({"tweet_id": ["1245141398623596545"], "text": "a"})
    assert "--column created_at=tweet_id" in str(workspace.import_posts(table)[0])
    (post,) = read_posts(table, columns={"created_at": "tweet_id"}).itertuples()
    assert (post.id, str(post.created_at)[:19]) == ("1245141398623596545", "2020-04-01 00:10:17")
    assert "encode" not in str(workspace.import_posts(table.assign(tweet_id="1.24514E+18"))[0])
