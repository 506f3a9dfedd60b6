"""Panels stacked on one time axis, with notes beneath it."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count

import pandas as pd
import plotly.graph_objects as go

from stance_core.charts.style import literal, styled

LINE, AXIS = 16, 42  # the pixels of a line of small text, and of the time axis's labels
_GAP, _HEADING, _NOTE_WIDTH = 14, 26, 98


@dataclass(frozen=True)
class Panel:
    traces: Sequence[go.Scatter | go.Bar]
    height: int
    axis: Mapping[str, object]
    heading: str = ""


def stack(
    figure: go.Figure,
    panels: Sequence[Panel],
    span: tuple[pd.Timestamp, pd.Timestamp],
    flags: int | None,
    notes: Sequence[str],
) -> None:
    """The first panel takes the axis `y`, and the one of bars `y2`. `flags` is the height of `y3`."""
    gaps = [_HEADING if panel.heading else _GAP if number else 0 for number, panel in enumerate(panels)]
    plot = (flags or 0) + sum(gaps) + sum(panel.height for panel in panels)
    top, spare, in_legend = plot - (flags or 0), count(4), set[str]()
    axes: dict[str, object] = {"yaxis3": {"domain": [top / plot, 1]}} if flags else {}
    for number, (panel, gap) in enumerate(zip(panels, gaps, strict=True)):
        name = "" if not number else "2" if isinstance(panel.traces[0], go.Bar) else str(next(spare))
        top -= gap + panel.height
        domain = [top / plot, (top + panel.height) / plot]
        axes[f"yaxis{name}"] = {**panel.axis, "domain": domain, "fixedrange": True, "anchor": "x"}
        for trace in panel.traces:
            trace.update(
                yaxis=f"y{name}", showlegend=trace.showlegend is None and trace.name not in in_legend
            )
            in_legend.add(trace.name)
        if panel.heading:
            figure.add_annotation(caption(panel.heading, y=domain[1], yanchor="bottom"))
    figure.add_traces([trace for panel in panels for trace in panel.traces])

    bottom = AXIS + add_notes(figure, notes, AXIS)
    styled(figure, 34 + plot + bottom).update_layout(
        axes,
        margin={"l": 60, "t": 34, "b": bottom, "autoexpand": False},
        barmode="stack",
        hovermode="closest",
        hoverdistance=60,
        selectdirection="h",
        legend={"traceorder": "normal", "itemclick": False, "itemdoubleclick": False},
        xaxis={
            "type": "date",
            "range": span,
            "anchor": f"y{name}",
            "showgrid": False,
            "ticklabelstandoff": 5,
        },
    )


def add_notes(figure: go.Figure, notes: Sequence[str], offset: int, width: int = _NOTE_WIDTH) -> int:
    """Small print `offset` pixels under the plot. Returns its height."""
    lines = textwrap.wrap(" ".join(notes), width)
    text = "<br>".join(map(literal, lines))
    figure.add_annotation(caption(text, y=0, yanchor="top"), yshift=-offset, font_size=11, opacity=0.8)
    return LINE * len(lines) + 6


def caption(text: str, y: float, yanchor: str) -> dict[str, object]:
    """An annotation at the left edge of the plot."""
    place = {"x": 0, "y": y, "xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": yanchor}
    return place | {"text": text, "align": "left", "showarrow": False, "font": {"size": 12}}
