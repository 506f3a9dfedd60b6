"""Opinion over time: events above, volume beneath."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from stance_core.charts.event_marks import mark_events
from stance_core.charts.style import GREY, SERIES_COLOURS, STANCE_COLOURS, literal, styled, translucent
from stance_core.opinion.groups import OTHERS
from stance_core.vocabulary import STANCES

MEASURES = {"net": "Net share (favor − against)", "score": "Score (favor − against)"}
_LINE_HEIGHT, _VOLUME_HEIGHT = 270, 70
_MOST_GAPS = 40
_NEAR = pd.Timedelta(days=7)  # events further than this, or a tenth of the dates, from any post are left out


def opinion_chart(
    timeline: pd.DataFrame,
    events: pd.DataFrame | None = None,
    changes: pd.DataFrame | None = None,
    measure: str = "net",
    notice: str = "",
    targets: Sequence[str] = (),
) -> go.Figure:
    """`timeline`, `events` and `changes` as `Workspace` returns them. A selected point's x is its date.

    `notice` is written into the figure, so that it stays with a downloaded image. Where several `targets` are
    each split, a group has one colour and a target one dash.
    """
    rows = timeline if "series" in timeline else timeline.assign(series="")
    groups = [(str(name), part) for name, part in rows.groupby("series", sort=False)]
    dates = rows["date"].drop_duplicates().sort_values()
    step = dates.diff().min() if len(dates) > 1 else pd.Timedelta(days=1)
    figure = go.Figure()
    opacity = 0.22 if len(groups) < 3 else 0.1
    styles = _line_styles([name for name, _ in groups], targets)
    for (name, part), (colour, dash) in zip(groups, styles, strict=True):
        if measure == "net":
            figure.add_trace(_band(part, step, colour, opacity).update(legendgroup=name))
        figure.add_trace(_line(part, measure, name, colour).update(line_dash=dash))
        if name:
            figure.add_trace(_bars(part["date"], part["posts"], colour, name).update(showlegend=False))
        else:
            present = [stance for stance in STANCES if part[stance].any()]
            figure.add_traces([_bars(part["date"], part[s], STANCE_COLOURS[s], s) for s in present])
    if changes is not None and len(changes):
        figure.add_trace(_changes(changes, rows, measure))

    first, last = dates.iloc[0], dates.iloc[-1]
    far = 0
    if events is not None:
        reach = max((last - first) / 10, _NEAR)
        near = events["date"].between(first - reach, last + reach)
        events, far = events[near], int((~near).sum())
        first, last = (min([first, *events["date"]]), max([last, *events["date"]]))
    padding = max(step, (last - first) / 50)
    span = (first - padding, last + padding)
    above, below = mark_events(figure, events, span, far) if events is not None and len(events) else (0, 0)
    _shade_gaps(figure, rows, step, span)
    _lay_out(figure, MEASURES[measure], span, above, below, legend_rows=1 + len(groups) // 4)
    if notice:
        place = {"x": 1, "y": 0, "xref": "paper", "yref": "y domain", "xanchor": "right", "yanchor": "bottom"}
        figure.add_annotation(place, text=literal(notice), showarrow=False, font_size=11, opacity=0.8)
    return figure


def _line_styles(names: list[str], targets: Sequence[str]) -> list[tuple[str, str]]:
    """Each series' colour and dash."""
    owners = [max((t for t in targets if name.startswith(f"{t}: ")), key=len, default="") for name in names]
    groups = [name.removeprefix(f"{owner}: ") for name, owner in zip(names, owners, strict=True)]
    colours = dict(zip(dict.fromkeys(groups), cycle(SERIES_COLOURS))) | {OTHERS: GREY}
    dashes = dict(zip(dict.fromkeys(owners), cycle(("solid", "dash", "dot", "dashdot"))))
    return [(colours[group], dashes[owner]) for group, owner in zip(groups, owners, strict=True)]


def _line(rows: pd.DataFrame, measure: str, name: str, colour: str) -> go.Scatter:
    details = [
        f"net {row.net:+.2f}"
        + (f" ({row.net_low:+.2f} to {row.net_high:+.2f})" if row.net_low < row.net_high else "")
        + f", score {row.score:+,}<br>{row.posts:,} posts: {row.favor:,} favor, {row.against:,} against"
        if pd.notna(row.posts)
        else ""
        for row in rows.itertuples()
    ]
    return go.Scatter(
        x=rows["date"],
        y=rows[measure].astype(float),
        name=literal(name if len(name) <= 40 else f"{name[:39]}…") or measure,
        legendgroup=name,
        mode="lines+markers",
        line={"color": colour, "width": 2},
        marker={"size": 5 if len(rows) < 100 else 3.5},
        unselected={"marker": {"opacity": 1}},
        text=details,
        hovertemplate="%{text}" + ("" if name else "<extra></extra>"),
    )


def _band(rows: pd.DataFrame, step: pd.Timedelta, colour: str, opacity: float) -> go.Scatter:
    """A closed outline per unbroken run, widened a little so that a lone period shows too."""
    x, y = [], []
    known = rows["net_low"].notna()
    for _, run in rows[known].groupby((~known).cumsum()):
        dates = [run["date"].iloc[0] - step * 0.4, *run["date"], run["date"].iloc[-1] + step * 0.4]
        low, high = (np.pad(run[edge], 1, mode="edge") for edge in ("net_low", "net_high"))
        x += [*dates, *dates[::-1], None]
        y += [*high, *low[::-1], None]
    band = go.Scatter(x=x, y=y, mode="none", fill="toself", fillcolor=translucent(colour, opacity))
    return band.update(name="90% interval", showlegend=False, hoverinfo="skip")


def _bars(dates: pd.Series, posts: pd.Series, colour: str, name: str) -> go.Bar:
    bars = go.Bar(x=dates, y=posts.astype(float), marker={"color": colour, "line_width": 0}, yaxis="y2")
    return bars.update(name=literal(name), legendgroup=name, hoverinfo="skip", unselected_marker_opacity=1)


def _changes(changes: pd.DataFrame, rows: pd.DataFrame, measure: str) -> go.Scatter:
    """On the line, at the period that holds each change."""
    marks = pd.merge_asof(
        changes.assign(series=changes.get("series", ""))
        .astype(rows.dtypes[["series", "date"]])
        .sort_values("date"),
        rows.assign(period=rows["date"]).sort_values("date"),
        on="date",
        by="series",
    )
    return go.Scatter(
        x=marks["period"],
        y=marks[measure].astype(float),
        name="change point",
        mode="markers",
        marker={"symbol": "diamond-open", "size": 14, "color": "#D6336C", "line_width": 2.5},
        text=[f"{mark.date:%d %b}: {mark.before:+.2f} to {mark.after:+.2f}" for mark in marks.itertuples()],
        hovertemplate="Change point, %{text}<extra></extra>",
    )


def _shade_gaps(
    figure: go.Figure, rows: pd.DataFrame, step: pd.Timedelta, span: tuple[pd.Timestamp, ...]
) -> None:
    seen = rows.loc[rows["posts"].notna(), "date"].drop_duplicates().sort_values()
    gaps = pd.DataFrame(
        {"start": seen.shift() + step / 2, "end": seen - step / 2, "size": seen.diff() - step}
    )
    for gap in gaps[gaps["size"] > pd.Timedelta(0)].nlargest(_MOST_GAPS, "size").itertuples():
        label = {
            "text": "no posts" if gap.size > (span[1] - span[0]) / 14 else "",
            "font": {"color": GREY, "size": 11},
            "textposition": "bottom center",
        }
        shade = {"fillcolor": translucent(GREY, 0.13), "line_width": 0, "layer": "below", "label": label}
        figure.add_shape(type="rect", x0=gap.start, x1=gap.end, y0=0, y1=1, yref="y domain", **shade)


def _lay_out(
    figure: go.Figure, title: str, span: tuple[pd.Timestamp, ...], above: int, below: int, legend_rows: int
) -> None:
    """`above` and `below` are the pixels that the events' flags and their key take."""
    plot = above + _LINE_HEIGHT + 12 + _VOLUME_HEIGHT
    top, bottom = 12 + 22 * legend_rows, 40 + below
    styled(figure, top + plot + bottom).update_layout(
        margin={"l": 60, "t": top, "b": bottom},
        barmode="stack",
        bargap=0.1,
        hovermode="x unified",
        hoversubplots="single",
        legend={"traceorder": "normal"},
        xaxis={
            "type": "date",
            "range": span,
            "anchor": "y2",
            "hoverformat": "%a %-d %b %Y",
            "showgrid": False,
            "ticklabelstandoff": 5,
        },
        yaxis={
            "domain": [(_VOLUME_HEIGHT + 12) / plot, 1 - above / plot],
            "title": title,
            "fixedrange": True,
        },
        yaxis2={"domain": [0, _VOLUME_HEIGHT / plot], "title": "Posts", "fixedrange": True, "nticks": 3},
    )
    figure.layout.yaxis.update(rangemode="tozero", zeroline=True, zerolinecolor=GREY)
    if above:
        figure.update_layout(yaxis3={"domain": [1 - above / plot, 1]})
