"""Results as tables of text, the same on the page and in the report."""

from collections.abc import Sequence

import pandas as pd

from stance_core.opinion.dates import Stretch
from stance_core.opinion.phrases import signed
from stance_core.opinion.results import Comparison
from stance_core.vocabulary import STANCES


def estimate(value: float | None, low: float | None, high: float | None) -> str:
    """As in "+0.20 (+0.11 to +0.29)"."""
    if value is None or pd.isna(value):
        return ""
    has_interval = low is not None and high is not None and low < high
    return f"{signed(value)} ({signed(low or 0)} to {signed(high or 0)})" if has_interval else signed(value)


def share(row: pd.Series, stance: str) -> str:
    value, low, high = (row[f"{stance}_{part}"] for part in ("share", "low", "high"))
    return f"{value:.0%} ({100 * low:.0f}–{high:.0%})" if low < high else f"{value:.0%}"


def dates(first: pd.Timestamp, last: pd.Timestamp) -> str:
    return Stretch.of((first.date(), last.date())).in_words()


def events_table(effects: pd.DataFrame) -> pd.DataFrame:
    """From `event_effects`. An event is named once, however many series there are."""
    effects = effects.sort_values("event", kind="stable")
    is_first = ~effects["event"].duplicated()
    is_clear = effects["finding"].str.endswith("after")
    form = "%b" if effects["date"].dt.year.nunique() == 1 else "%b %Y"
    columns = {
        "No.": effects["event"].astype("str").where(is_first),
        "Date": effects["date"].map(lambda date: f"{date.day} {date:{form}}").where(is_first),
        "Event": effects["title"].where(is_first),
        **_before_and_after(effects),
        "Measured": effects["finding"],
        "Stands out": effects["stands_out"].map({True: "yes", False: "no"}).where(is_clear),
    }
    table = pd.DataFrame(columns).astype("str").fillna("")
    return table if is_clear.any() else table.drop(columns="Stands out")


def turning_points_table(points: pd.DataFrame) -> pd.DataFrame:
    """From `change_points`."""
    days = {
        "Turning point": [dates(point.date, point.date) for point in points.itertuples()],
        "Range of the date (90%)": [dates(point.date_low, point.date_high) for point in points.itertuples()],
    }
    return pd.DataFrame(days | _before_and_after(points), points.index)


def trends_table(trends: pd.DataFrame) -> pd.DataFrame:
    """From `trend`."""
    columns = {
        "Dates": [
            dates(row.date, row.last_date) if pd.notna(row.date) else "" for row in trends.itertuples()
        ],
        "Over these dates (90% interval)": _estimates(trends, "change"),
        "Per week": [
            f"{slope:+.3f}".replace("-", "−") if pd.notna(slope) else "" for slope in trends["per_week"]
        ],
        "Trend": trends["finding"],
    }
    return pd.DataFrame(_series(trends) | columns, trends.index)


def shares_table(timeline: pd.DataFrame) -> pd.DataFrame:
    """From a `timeline` by month, or of one period."""
    rows = timeline.dropna(subset="posts")
    columns = {
        "Posts": rows["posts"].map("{:,}".format),
        **{
            stance.title(): [share(row, stance) for _, row in rows.iterrows()]
            for stance in STANCES
            if rows[f"{stance}_share"].any()
        },
        "Net opinion": _estimates(rows, "net"),
    }
    return pd.DataFrame(_series(rows) | columns, rows.index)


def comparison_table(comparison: Comparison) -> pd.DataFrame:
    c = comparison
    a, b = (
        Stretch.of(name).in_words() if c["kind"] == "periods" else name for name in (c["name_a"], c["name_b"])
    )
    rows = [
        (f"A: {a}", f"{c['posts_a']:,}", estimate(c["a"], c["a_low"], c["a_high"])),
        (f"B: {b}", f"{c['posts_b']:,}", estimate(c["b"], c["b_low"], c["b_high"])),
        ("B minus A", "", estimate(c["change"], c["change_low"], c["change_high"])),
    ]
    measure = "Change in net opinion" if c["kind"] == "changes" else "Net opinion"
    return pd.DataFrame(rows, columns=["Compared", "Posts", f"{measure} (90% interval)"])


def turnover_table(comparison: Comparison) -> pd.DataFrame:
    """Empty unless enough authors posted in both periods."""
    t = comparison["turnover"]
    if not t or t["same_people"] is None:
        return pd.DataFrame()
    rows = {
        f"Change among the {t['authors_both']:,} authors who posted in both": (
            t["same_people"],
            t["same_people_low"],
            t["same_people_high"],
        ),
        "Part of the whole change that is theirs": (
            t["from_same_people"],
            t["from_same_people_low"],
            t["from_same_people_high"],
        ),
        "Part that comes from who posted": (
            t["from_turnover"],
            t["from_turnover_low"],
            t["from_turnover_high"],
        ),
    }
    cells = [(name, estimate(*numbers)) for name, numbers in rows.items()]
    return pd.DataFrame(cells, columns=["The same people, or new ones?", "Net opinion (90% interval)"])


def _series(rows: pd.DataFrame) -> dict[str, Sequence[str]]:
    return {"Series": rows["series"].tolist()} if "series" in rows else {}


def _estimates(rows: pd.DataFrame, name: str) -> list[str]:
    return [estimate(*numbers) for numbers in rows[[name, f"{name}_low", f"{name}_high"]].to_numpy(float)]


def _before_and_after(rows: pd.DataFrame) -> dict[str, Sequence[str]]:
    nets = {name.title(): [estimate(net, None, None) for net in rows[name]] for name in ("before", "after")}
    return _series(rows) | nets | {"Change (90% interval)": _estimates(rows, "change")}
