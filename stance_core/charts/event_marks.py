"""Numbered flags for events above a time axis, and their key beneath it."""

import textwrap

import pandas as pd
import plotly.graph_objects as go

from stance_core.charts.panels import LINE, caption
from stance_core.charts.style import literal, translucent
from stance_core.wording import counted

KIND_COLOURS = {"restriction": "#A8344B", "easing": "#1B7F5C"}
_OTHER = "#667085"
# Red and green look alike to some readers, so this kind has a shape of its own.
_SQUARE = "easing"
_FLAG = 20  # pixels
_NEAR = pd.Timedelta(days=7)
# Flags are spaced, and titles wrapped, for the narrowest chart that a page draws.
_FLAGS_ACROSS, _MOST_ROWS, _TITLE_WIDTH, _MOST_IN_KEY = 34, 6, 66, 60


def near_posts(events: pd.DataFrame, first: pd.Timestamp, last: pd.Timestamp) -> pd.DataFrame:
    """Those within a week, or a tenth of the dates, of the posts."""
    reach = max((last - first) / 10, _NEAR)
    return events[events["date"].between(first - reach, last + reach)]


def mark_events(figure: go.Figure, events: pd.DataFrame, span: tuple[pd.Timestamp, ...]) -> int:
    """Add the flags on the axis `y3`. Returns the pixels that they need."""
    rows = _stagger(events["date"], (span[1] - span[0]) / _FLAGS_ACROSS)
    colours = [KIND_COLOURS.get(kind, _OTHER) for kind in events["kind"]]
    flags = go.Scatter(
        x=events["date"],
        y=rows,
        name="events",
        mode="markers+text",
        text=events.index.astype("str"),
        textfont={"color": "white", "size": 10},
        marker={"size": _FLAG - 2, "color": colours, "opacity": 1, "symbol": events["kind"].map(_symbol)},
        unselected={"marker": {"opacity": 1}, "textfont": {"color": "white"}},
        hovertext=[
            _wrapped(f"{event.date:%d %b %Y}: {event.title}", lines=4) for event in events.itertuples()
        ],
        hovertemplate="%{hovertext}<extra></extra>",
    )
    figure.add_trace(flags.update(yaxis="y3", showlegend=False))
    for kind in [kind for kind in KIND_COLOURS if kind in set(events["kind"])]:
        marker = {"size": 10, "color": KIND_COLOURS[kind], "symbol": _symbol(kind)}
        figure.add_scatter(x=[None], y=[None], name=kind, mode="markers", marker=marker, yaxis="y3")
    stem = {"type": "line", "y0": -0.5, "yref": "y3", "line": {"color": translucent(_OTHER, 0.6), "width": 1}}
    dotted = {"color": translucent(_OTHER, 0.35), "width": 1, "dash": "dot"}
    rule = {"type": "line", "y0": 0, "y1": 1, "yref": "paper", "line": dotted}
    figure.layout.shapes += tuple(
        line | {"x0": date, "x1": date, "layer": "below"}
        for date, row in zip(events["date"], rows, strict=True)
        for line in (stem | {"y1": row}, rule)
    )
    figure.update_layout(yaxis3={"range": [-0.5, max(rows) + 0.5], "visible": False, "fixedrange": True})
    return _FLAG * (max(rows) + 1)


def _symbol(kind: str) -> str:
    return "square" if kind == _SQUARE else "circle"


def _stagger(dates: pd.Series, room: pd.Timedelta) -> list[int]:
    """For each date the lowest row with room for it, else the row that has been free the longest."""
    latest, rows = [dates.iloc[0] - room] * _MOST_ROWS, []
    for date in dates:
        free = [row for row, taken in enumerate(latest) if date - taken >= room]
        rows.append(free[0] if free else latest.index(min(latest)))
        latest[rows[-1]] = date
    return rows


def add_key(figure: go.Figure, events: pd.DataFrame, left_out: int) -> None:
    """List the events beneath all else, and make room for them."""
    if len(events) > _MOST_IN_KEY:
        return
    colours = [KIND_COLOURS.get(kind, _OTHER) for kind in events["kind"]]
    month = "%b" if events["date"].dt.year.nunique() == 1 else "%b %Y"
    entries = [
        f'<span style="color:{colour}">{"■" if event.kind == _SQUARE else "●"}</span> <b>{event.Index}.</b> '
        + _wrapped(f"{event.title} ({event.date.day}\u00a0{event.date:{month}})", lines=2).replace(
            "<br>", "<br>" + "\u2007" * 5
        )
        for event, colour in zip(events.itertuples(), colours, strict=True)
    ]
    if left_out:
        entries.append(f"<i>Not drawn: {counted(left_out, 'event')} outside the dates of these posts</i>")
    half = (len(entries) + 1) // 2
    columns = ["<br>".join(part) for part in (entries[:half], entries[half:]) if part]
    taken = figure.layout.margin.b + 8
    for number, text in enumerate(columns):
        figure.add_annotation(caption(text, 0, "top"), x=number / 2, xshift=25 * number - 50, yshift=-taken)
    height = 16 + LINE * max(text.count("<br>") + 1 for text in columns)
    figure.layout.margin.b += height
    figure.layout.height += height


def _wrapped(text: str, lines: int) -> str:
    return "<br>".join(map(literal, textwrap.wrap(text, _TITLE_WIDTH, max_lines=lines, placeholder=" …")))
