"""Opinion over time: a panel per series on one time axis, with events above and posts and policy beneath."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from stance_core.charts.event_marks import add_key, mark_events, near_posts
from stance_core.charts.panels import Panel, stack
from stance_core.charts.style import (
    ACCENT,
    GREY,
    STANCE_COLOURS,
    literal,
    translucent,
)
from stance_core.charts.tables import dates, share
from stance_core.opinion.phrases import with_interval
from stance_core.vocabulary import STANCES

MEASURES = {
    "net": "Net (favor − against)",
    "shares": "Share of posts",
    "score": "Score (favor − against)",
}
_HALF_DAY = pd.Timedelta(hours=12)  # A day is drawn at its date, and reaches this far to each side.
_MOST_GAPS = 40
_TURN_COLOUR, _POLICY_COLOUR = "#D6336C", "#667085"


def opinion_chart(
    timeline: pd.DataFrame,
    measure: str,
    events: pd.DataFrame,
    changes: pd.DataFrame,
    levels: pd.DataFrame,
    notes: Sequence[str],
    key: bool = True,
) -> go.Figure:
    """The tables are as `Workspace` returns them. A point's `customdata` is its first date and series number.

    `notes` are written into the figure, so that they stay with a downloaded image.
    """
    rows = with_periods(timeline)
    series = list(rows.groupby("series", sort=False))
    first, last = rows["date"].min(), rows["last_date"].max()
    drawn = near_posts(events, first, last)
    first, last = min([first, *drawn["date"]]), max([last, *drawn["date"]])
    padding = max(_HALF_DAY * 2, (last - first) / 50)
    span = first - padding, last + padding

    height = max(min(230, 340 // len(series)), 58)
    scale = _scale(rows, measure)
    panels = []
    for number, (name, part) in enumerate(series):
        traces = _curves(part, number, measure)
        turns = changes[changes["series"] == name] if "series" in changes else changes
        traces += _turning_points(turns) if len(turns) else []
        heading = f"<b>{literal(name)}</b> · {part['posts'].sum():,} posts" if name else ""
        panels.append(Panel(traces, height, scale if name else scale | {"title": MEASURES[measure]}, heading))
    panels.append(Panel(_volume(rows), 46, {"title": "Posts", "nticks": 3}))
    panels += _policy(levels[levels["date"].between(*span)])

    figure = go.Figure()
    flags = mark_events(figure, drawn, span) if len(drawn) else None
    notes = [f"{MEASURES[measure]}.", *notes] if series[0][0] else notes
    stack(figure, panels, span, flags, notes)
    _shade_gaps(figure, rows, span)
    if key and len(drawn):
        add_key(figure, drawn, len(events) - len(drawn))
    return figure


def with_periods(timeline: pd.DataFrame) -> pd.DataFrame:
    """With the columns that only some timelines have, and with each period's `middle`."""
    rows = timeline.assign(
        series=timeline.get("series", ""), last_date=timeline.get("last_date", timeline["date"])
    )
    return rows.assign(middle=rows["date"] + (rows["last_date"] - rows["date"]) / 2)


def shade_stretches(figure: go.Figure, stretches: Sequence[str]) -> go.Figure:
    """A copy with these stretches of dates marked A and B."""
    marked, edge = go.Figure(figure), {"color": translucent(ACCENT, 0.6), "width": 1}
    for letter, stretch in zip("AB", stretches, strict=False):
        first, last = map(pd.Timestamp, stretch.split(".."))
        label = {"text": f"<b>{letter}</b>", "textposition": "top center", "font": {"color": ACCENT}}
        marked.layout.shapes += (_shade(marked, first, last, ACCENT) | {"label": label, "line": edge},)
    return marked


def _scale(rows: pd.DataFrame, measure: str) -> dict[str, object]:
    """The same for every panel, so that they can be compared."""
    if measure == "shares":
        return {"range": [0, 1], "tickformat": ".0%", "nticks": 5}
    values = rows[["net", "net_low", "net_high"] if measure == "net" else ["score"]].astype(float)
    low, high = min(values.min().min(), 0), max(values.max().max(), 0)
    margin = (high - low) * 0.06 or 1
    return {"range": [low - margin, high + margin], "zeroline": True, "zerolinecolor": GREY}


def _curves(rows: pd.DataFrame, number: int, measure: str) -> list[go.Scatter]:
    details = [_details(row, measure) if pd.notna(row.posts) else "" for _, row in rows.iterrows()]

    def line(column: str, colour: str) -> go.Scatter:
        return go.Scatter(
            x=rows["middle"],
            y=rows[column].astype(float),
            name=column,
            showlegend=False,
            mode="lines+markers",
            line={"color": colour, "width": 2},
            marker={"size": 5 if len(rows) < 100 else 3.5},
            unselected={"marker": {"opacity": 1}},
            customdata=[[date, number] for date in rows["date"].dt.strftime("%Y-%m-%d")],
            text=details,
            hovertemplate="%{text}<extra></extra>",
        )

    if measure == "score":
        return [line("score", ACCENT)]
    if measure == "net":
        return [_band(rows, "net", ACCENT), line("net", ACCENT)]
    colours = {stance: STANCE_COLOURS[stance] for stance in STANCES if rows[f"{stance}_share"].any()}
    bands = [_band(rows, stance, colour) for stance, colour in colours.items()]
    return bands + [line(f"{stance}_share", colour) for stance, colour in colours.items()]


def _details(row: pd.Series, measure: str) -> str:
    if measure == "shares":
        estimates = [f"{stance} {share(row, stance)}" for stance in STANCES]
    else:
        net = f"net {with_interval(row['net'], row['net_low'], row['net_high'])}"
        estimates = [net if measure == "net" else f"score {row['score']:+,}"]
    if "smooth" in row and measure != "score":
        days = (row["last_date"] - row["date"]).days
        unit = "days" if not days else "weeks" if days == 6 else "months"
        estimates.append(f"<i>smoothed over {row['smooth']} {unit}</i>")
    period = dates(row["date"], row["last_date"])
    counts = f"{row['posts']:,} posts: {row['favor']:,} favor, {row['against']:,} against"
    return "<br>".join([f"<b>{period}</b>", *estimates, counts])


def _band(rows: pd.DataFrame, name: str, colour: str) -> go.Scatter:
    """A closed outline per unbroken run of periods, from the start of its first to the end of its last."""
    x, y = [], []
    known = rows[f"{name}_low"].notna()
    for _, run in rows[known].groupby((~known).cumsum()):
        days = [run["date"].iloc[0] - _HALF_DAY, *run["middle"], run["last_date"].iloc[-1] + _HALF_DAY]
        low, high = (np.pad(run[f"{name}_{edge}"], 1, mode="edge") for edge in ("low", "high"))
        x += [*days, *days[::-1], None]
        y += [*high, *low[::-1], None]
    band = go.Scatter(x=x, y=y, mode="none", fill="toself", fillcolor=translucent(colour, 0.2))
    return band.update(name="90% interval", showlegend=False, hoverinfo="skip")


def _turning_points(changes: pd.DataFrame) -> list[go.Scatter]:
    """Between the two levels, where the first day at the new one begins. The bar is the range of the date."""
    level = (changes["before"] + changes["after"]) / 2
    ends = zip(changes["date_low"] - _HALF_DAY, changes["date_high"] - _HALF_DAY, strict=True)
    ranges = go.Scatter(
        x=[x for low, high in ends for x in (low, high, None)], y=level.repeat(3), mode="lines"
    )
    ranges.update(line={"color": _TURN_COLOUR, "width": 3}, showlegend=False, hoverinfo="skip")
    marks = go.Scatter(
        x=changes["date"] - _HALF_DAY,
        y=level,
        name="turning point",
        mode="markers",
        marker={"symbol": "diamond", "size": 11, "color": _TURN_COLOUR},
        unselected={"marker": {"opacity": 1}},
        text=[
            f"<b>Turning point</b><br>{dates(turn.date_low, turn.date_high)}"
            f"<br>from {turn.before:+.2f} to {turn.after:+.2f}"
            for turn in changes.itertuples()
        ],
        hovertemplate="%{text}<extra></extra>",
    )
    return [ranges, marks]


def _volume(rows: pd.DataFrame) -> list[go.Bar]:
    totals = rows.groupby(["date", "last_date", "middle"], as_index=False)[list(STANCES)].sum()
    widths = (totals["last_date"] - totals["date"] + 2 * _HALF_DAY) / pd.Timedelta(milliseconds=1)
    return [
        go.Bar(x=totals["middle"], y=totals[stance].astype(float), width=0.9 * widths, name=stance).update(
            marker={"color": colour, "line_width": 0}, hoverinfo="skip", unselected_marker_opacity=1
        )
        for stance, colour in STANCE_COLOURS.items()
        if totals[stance].any()
    ]


def _policy(levels: pd.DataFrame) -> list[Panel]:
    """A step line per region and indicator, broken where the level is not known."""
    panels = []
    for (region, indicator), days in levels.groupby(["region", "indicator"]):
        level = days.set_index("date")["level"].asfreq("D")
        steps = go.Scatter(
            x=level.index, y=level, line={"shape": "hvh", "color": _POLICY_COLOUR, "width": 1.5}
        )
        steps.update(mode="lines", name="policy level", showlegend=False)
        steps.update(hovertemplate="%{x|%-d %B %Y}: %{y}<extra></extra>")
        top = 100 if indicator.endswith("index") else max(level.max(), 1)
        scale = {"range": [-0.08 * top, 1.08 * top], "tickvals": [0, top], "zeroline": False}
        panels.append(Panel([steps], 32, scale, f"Policy in {literal(region)}: {literal(indicator)}"))
    return panels


def _shade_gaps(figure: go.Figure, rows: pd.DataFrame, span: tuple[pd.Timestamp, pd.Timestamp]) -> None:
    seen = rows[rows["posts"].notna()].drop_duplicates("date").sort_values("date")
    gaps = pd.DataFrame(
        {"first": seen["last_date"].shift() + 2 * _HALF_DAY, "last": seen["date"] - 2 * _HALF_DAY}
    )
    gaps["size"] = gaps["last"] - gaps["first"] + 2 * _HALF_DAY
    label = {"text": "no posts", "font": {"color": GREY, "size": 11}, "textposition": "middle center"}
    figure.layout.shapes += tuple(
        _shade(figure, first, last, GREY) | ({"label": label} if size > (span[1] - span[0]) / 14 else {})
        for first, last, size in gaps[gaps["size"] > pd.Timedelta(0)].nlargest(_MOST_GAPS, "size").to_numpy()
    )


def _shade(figure: go.Figure, first: pd.Timestamp, last: pd.Timestamp, colour: str) -> dict[str, object]:
    """Whole days, over the panels of opinion."""
    bottom, top = figure.layout.yaxis2.domain[1], figure.layout.yaxis.domain[1]
    place = {"x0": first - _HALF_DAY, "x1": last + _HALF_DAY, "y0": bottom, "y1": top, "yref": "paper"}
    return place | {
        "type": "rect",
        "fillcolor": translucent(colour, 0.13),
        "line": {"width": 0},
        "layer": "below",
    }
