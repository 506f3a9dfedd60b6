import textwrap
from collections.abc import Sequence

import pandas as pd
import plotly.graph_objects as go

from stance_core.charts.opinion import MEASURES, with_periods
from stance_core.charts.panels import add_notes
from stance_core.charts.style import ACCENT, GREY, STANCE_COLOURS, error_bars, literal, styled

_AXIS = 52  # pixels


def whole_period_chart(timeline: pd.DataFrame, measure: str, notes: Sequence[str]) -> go.Figure:
    """A timeline of one period: a dot and interval per series. `customdata` is as in `opinion_chart`."""
    rows = with_periods(timeline).dropna(subset="posts")
    numbers = pd.factorize(with_periods(timeline)["series"])[0][timeline["posts"].notna()]
    shown = {
        f"{stance}_share": colour
        for stance, colour in STANCE_COLOURS.items()
        if rows[f"{stance}_share"].any()
    }
    dots = shown if measure == "shares" else {measure: ACCENT}
    form = {"net": "+.2f", "shares": ".0%", "score": "+,"}[measure]
    figure = go.Figure()
    for place, (column, colour) in enumerate(dots.items()):
        name, values = column.removesuffix("_share"), rows[column].astype(float)
        low, high = rows.get(f"{name}_low", values), rows.get(f"{name}_high", values)
        figure.add_scatter(
            x=values,
            y=pd.RangeIndex(len(rows)) + 0.22 * (place - (len(dots) - 1) / 2),
            error_x=error_bars(values, low, high, colour),
            name=name,
            mode="markers",
            marker={"color": colour, "size": 10},
            customdata=list(zip(rows["date"].dt.strftime("%Y-%m-%d"), numbers.tolist(), strict=True)),
            text=[f" ({a:{form}} to {b:{form}})" if a < b else "" for a, b in zip(low, high, strict=True)],
            hovertemplate=f"{name} %{{x:{form}}}%{{text}}<extra></extra>",
        )
    labels = [
        f"{literal(textwrap.shorten(name, 45, placeholder='…') or 'All')} · {posts:,} posts"
        for name, posts in rows[["series", "posts"]].to_numpy()
    ]
    figure.update_yaxes(tickvals=list(range(len(rows))), ticktext=labels, range=[len(rows) - 0.5, -0.5])
    figure.update_yaxes(zeroline=False, fixedrange=True, automargin=True)
    figure.update_xaxes(title=MEASURES[measure], tickformat=form, rangemode="tozero", fixedrange=True)
    figure.update_xaxes(zeroline=True, zerolinecolor=GREY, title_standoff=6)
    bottom = _AXIS + add_notes(figure, notes, _AXIS, width=70)
    return styled(figure, 30 + (24 + 10 * len(dots)) * len(rows) + bottom).update_layout(margin_b=bottom)
